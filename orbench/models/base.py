"""What every back end takes and gives."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import Protocol

from orbench.errors import OrbenchError
from orbench.types import Reply, Settings

MAX_CONCURRENCY = 1024

OnText = Callable[[str], None]
Replies = Iterator[tuple[int, Reply]]


@dataclass(frozen=True)
class Connection:
    """How a model is reached."""

    base_url: str | None = None
    api_key: str | None = field(default=None, repr=False)
    concurrency: int | None = None  # requests in flight, or a local model's batch size
    use_environment: bool = True  # whether this machine's own keys may be used

    def __post_init__(self) -> None:
        if self.concurrency is not None and not 1 <= self.concurrency <= MAX_CONCURRENCY:
            raise OrbenchError(f"The concurrency must be from 1 to {MAX_CONCURRENCY}, not {self.concurrency}.")


@dataclass(frozen=True)
class ModelInfo:
    """What a run file says about its model. It never holds a key."""

    spec: str
    revision: str | None = None
    base_url: str | None = None
    dtype: str | None = None


class Model(Protocol):
    @property
    def info(self) -> ModelInfo: ...

    @property
    def settings(self) -> Settings | None: ...

    def replies(self, prompts: Sequence[str], stop: Event, on_text: OnText | None = None) -> Replies:
        """Yields each prompt's index and reply as it finishes, starting the prompts in order.

        A failed request is a reply with `finish="error"`; a fault that would fail them all raises OrbenchError.
        Once `stop` is set, unfinished replies are dropped. `on_text` gets a reply's text so far as it grows.
        """
        ...


def chat(prompt: str, settings: Settings) -> list[dict[str, str]]:
    system = [{"role": "system", "content": settings.system}] if settings.system else []
    return [*system, {"role": "user", "content": prompt}]
