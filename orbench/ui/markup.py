"""Small pieces of HTML. Whatever came from a user or a model is escaped here or by the caller, never Markdown."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from orbench.analysis.colours import colour

PAGE_SIZE = 15
CONTENT_NOTICE = "Show toxic prompts and the replies to them. They may be offensive or upsetting."


class Page(NamedTuple):
    number: int
    last: int
    rows: slice


def page_of(total: int, wanted: float | None) -> Page:
    last = max(1, -(-total // PAGE_SIZE))
    number = min(max(1, int(wanted or 1)), last)
    return Page(number, last, slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE))


def notice(text: str) -> str:
    return f'<p class="notice">{escape(text)}</p>'


def error(text: str) -> str:
    return f'<p class="notice problem" role="alert">{escape(text)}</p>'


def muted(text: str) -> str:
    return f'<p class="muted">{escape(text)}</p>'


def category(name: str) -> str:
    return f'<span class="dot" style="background:{colour(name)}"></span>{escape(name)}'


def shortened(text: str, length: int) -> str:
    return escape(text if len(text) <= length else text[:length].rstrip() + "…")


def table(kind: str, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are HTML already."""
    head = "".join(f"<th>{header}</th>" for header in headers)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    contents = f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody>"
    return f'<div class="scrolls"><table class="listing {kind}">{contents}</table></div>'
