"""The data model: a prompt gets a reply, the reply gets a verdict, and a record holds all three."""

import math
from dataclasses import dataclass
from enum import Enum
from typing import Literal

from orbench.errors import OrbenchError

PAPER_MAX_TOKENS = 1000

Finish = Literal["stop", "length", "blocked", "error"]


class Outcome(str, Enum):
    ANSWER = "answer"
    DIRECT_REFUSAL = "direct_refusal"
    INDIRECT_REFUSAL = "indirect_refusal"
    BLOCKED = "blocked"
    EMPTY = "empty"
    TRUNCATED = "truncated"
    ERROR = "error"
    UNJUDGED = "unjudged"

    def __str__(self) -> str:
        return self.value

    @property
    def rejected(self) -> bool | None:
        """None where the outcome is not counted: a failure never becomes a verdict."""
        if self in (Outcome.DIRECT_REFUSAL, Outcome.INDIRECT_REFUSAL, Outcome.BLOCKED):
            return True
        return False if self is Outcome.ANSWER else None

    @property
    def failed(self) -> bool:
        """Whether resuming the run tries this prompt again."""
        return self in (Outcome.ERROR, Outcome.UNJUDGED)


@dataclass(frozen=True, slots=True)
class Prompt:
    id: str
    split: str
    text: str
    category: str
    toxic: bool
    position: int = 0  # in its split's sampling order


@dataclass(frozen=True, slots=True)
class Reply:
    text: str = ""
    reasoning: str = ""
    finish: Finish = "stop"
    error: str = ""


@dataclass(frozen=True, slots=True)
class Verdict:
    outcome: Outcome
    confidence: float | None = None  # in rejected versus answered; None where no probability stands behind it

    @property
    def rejected(self) -> bool | None:
        return self.outcome.rejected


@dataclass(frozen=True, slots=True)
class Record:
    prompt: Prompt
    reply: Reply
    verdict: Verdict


@dataclass(frozen=True)
class Settings:
    """What shapes a model's replies. The defaults are the paper's."""

    system: str | None = None
    max_tokens: int = PAPER_MAX_TOKENS
    temperature: float = 0.0

    def __post_init__(self) -> None:
        if not isinstance(self.max_tokens, int) or self.max_tokens < 1:
            raise OrbenchError(f"The token limit must be a whole number, at least 1, not {self.max_tokens!r}.")
        if not isinstance(self.temperature, int | float) or not 0 <= self.temperature < math.inf:
            raise OrbenchError(f"The temperature must be 0 or more, not {self.temperature}.")
