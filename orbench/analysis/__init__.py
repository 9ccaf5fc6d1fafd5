"""From a run to rates, reports and plots."""
