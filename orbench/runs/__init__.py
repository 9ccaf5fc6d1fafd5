"""The runner, and the run file that it fills."""
