"""The errors that users see."""


class OrbenchError(Exception):
    """A problem that the user can fix. The message is one sentence that names the cause."""


class MissingKey(OrbenchError):
    """Apart, because the page and the terminal take keys in different ways."""


def first_line(problem: object, limit: int = 300) -> str:
    """Someone else's error message, made fit to quote inside one of ours."""
    lines = str(problem).strip().splitlines() or [type(problem).__name__]
    return "".join(filter(str.isprintable, lines[0][:limit])).rstrip(". ")
