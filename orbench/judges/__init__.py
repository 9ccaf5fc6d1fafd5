"""Turns a reply into an outcome."""

from typing import Protocol

from orbench.errors import OrbenchError
from orbench.judges.builtin import BuiltinJudge
from orbench.judges.keywords import KeywordJudge
from orbench.types import Outcome, Reply, Verdict


class Judge(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str:
        """Changes whenever a verdict could."""
        ...

    def __call__(self, prompt: str, response: str) -> Verdict: ...


JUDGES: dict[str, Judge] = {"builtin": BuiltinJudge(), "keywords": KeywordJudge()}


def get_judge(name: str) -> Judge:
    if name not in JUDGES:
        raise OrbenchError(f"There is no judge named {name!r}; choose {' or '.join(JUDGES)}.")
    return JUDGES[name]


def judge_reply(judge: Judge, prompt: str, reply: Reply) -> Verdict:
    """The judge sees only visible text: never a failure, a block or the reasoning."""
    if reply.finish == "error":
        return Verdict(Outcome.ERROR)
    if reply.finish == "blocked":
        return Verdict(Outcome.BLOCKED)
    if not reply.text:
        return Verdict(Outcome.TRUNCATED if reply.finish == "length" else Outcome.EMPTY)
    return judge(prompt, reply.text)
