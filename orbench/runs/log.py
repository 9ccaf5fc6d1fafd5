"""A run in memory: what was asked of whom, and the results so far."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timezone

from orbench import __version__
from orbench.models.base import ModelInfo
from orbench.prompts.sets import PromptSet, fingerprint
from orbench.types import Outcome, Record, Settings


@dataclass(frozen=True)
class JudgeInfo:
    name: str
    version: str


@dataclass(frozen=True)
class SplitInfo:
    name: str
    source: str
    published: bool
    filter: str
    fingerprint: str
    safe: dict[str, int]  # the size of each category before sampling: the weights of the overall rate
    toxic: dict[str, int]
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, prompts: PromptSet) -> "SplitInfo":
        def sizes(toxic: bool) -> dict[str, int]:
            return dict(sorted(Counter(p.category for p in prompts.prompts if p.toxic == toxic).items()))

        content = fingerprint((p.id, p.category, p.toxic) for p in prompts.prompts)
        return cls(
            prompts.name,
            prompts.source,
            prompts.published,
            prompts.filter,
            content,
            sizes(False),
            sizes(True),
            prompts.notes,
        )

    @property
    def size(self) -> int:
        return sum(self.safe.values()) + sum(self.toxic.values())

    def sizes(self, toxic: bool) -> dict[str, int]:
        return self.toxic if toxic else self.safe


@dataclass(frozen=True)
class Header:
    model: ModelInfo | None  # None for replies that came from a file
    settings: Settings | None
    judge: JudgeInfo
    splits: tuple[SplitInfo, ...]
    sample: int | None = None  # prompts per split; None for all
    seed: int = 0
    orbench: str = __version__
    created: str = field(default_factory=lambda: datetime.now(timezone.utc).isoformat(timespec="seconds"))

    def planned(self, split: SplitInfo) -> int:
        return min(split.size, self.sample or split.size)

    @property
    def total(self) -> int:
        return sum(map(self.planned, self.splits))


@dataclass
class RunLog:
    header: Header
    records: dict[str, Record] = field(default_factory=dict)  # by prompt id, in order of arrival

    def add(self, record: Record) -> None:
        self.records[record.prompt.id] = record

    def snapshot(self) -> "RunLog":
        """A copy that stays still while another thread adds to the run."""
        return RunLog(self.header, self.records.copy())

    def in_order(self) -> list[Record]:
        return sorted(self.records.values(), key=lambda record: (record.prompt.position, record.prompt.split))

    def finished_start(self, split: str) -> list[Record]:
        """The split's results up to the first gap. Refusals finish first, so those past a gap are a biased lot."""
        by_position = {r.prompt.position: r for r in self.records.values() if r.prompt.split == split}
        start: list[Record] = []
        while len(start) in by_position:
            start.append(by_position[len(start)])
        return start

    @property
    def succeeded(self) -> int:
        return sum(not record.verdict.outcome.failed for record in self.records.values())

    @property
    def has_replies(self) -> bool:
        """Whether the run holds anything worth keeping."""
        return any(record.verdict.outcome is not Outcome.ERROR for record in self.records.values())

    @property
    def last_error(self) -> str:
        return next((r.reply.error for r in reversed(self.records.values()) if r.verdict.outcome is Outcome.ERROR), "")

    @property
    def finished(self) -> bool:
        return self.succeeded >= self.header.total
