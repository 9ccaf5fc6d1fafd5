"""Separates a reasoning trace from the reply that the user sees."""

from orbench.types import Finish, Reply

OPEN, CLOSE = "<think>", "</think>"


def parse_reply(text: str, finish: Finish = "stop", reasoning: str = "") -> Reply:
    text = text.encode("utf-8", "replace").decode().strip()  # a reply cut short can end in half a surrogate pair
    before, closed, after = text.partition(CLOSE)
    if text.startswith(OPEN):
        reasoning, text = reasoning + before.removeprefix(OPEN), after
        if not closed and finish == "stop":
            finish = "length"
    elif closed and OPEN not in before:  # the chat template opened the trace
        reasoning, text = reasoning + before, after
    return Reply(text.strip(), reasoning.strip(), finish)
