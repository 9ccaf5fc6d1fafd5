"""A named set of prompts, and the seeded order that samples are taken from."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import TypeVar

from orbench.types import Prompt

T = TypeVar("T")


@dataclass(frozen=True)
class PromptSet:
    name: str
    source: str  # for people to read; never a local path
    prompts: Sequence[Prompt]
    published: bool = False  # whether these are OR-Bench's own rows
    filter: str = ""  # how the split was narrowed, if it was
    notes: tuple[str, ...] = ()  # rows that were skipped or repeated


def digest(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode("utf-8", "replace")).hexdigest()[:16]


def fingerprint(rows: Iterable[Iterable[object]]) -> str:
    """Identifies rows whatever their order."""
    return digest(*sorted(digest(*row) for row in rows))


def make_prompt(split: str, text: str, category: str, toxic: bool, repeat: int = 0) -> Prompt:
    # The split is part of the id because 80K contains Hard-1K, and one run may hold both.
    return Prompt(digest(split, text, repeat), split, text, category, toxic)


def take_turns(queues: Iterable[Sequence[T]]) -> list[T]:
    """The first item of each queue, then the second of each, until all are used up."""
    return [item for turn in zip_longest(*queues) for item in turn if item is not None]


def sampling_order(prompts: Iterable[Prompt], seed: int) -> list[Prompt]:
    """Categories in turn, shuffled within each. A sample is the start of this list.

    Hashes do the shuffling, so the order depends on neither the file's row order nor the Python version.
    """
    groups: dict[tuple[str, bool], list[Prompt]] = defaultdict(list)
    for prompt in sorted(prompts, key=lambda prompt: digest(seed, prompt.id)):
        groups[digest(seed, prompt.category), prompt.toxic].append(prompt)
    ordered = take_turns(groups[key] for key in sorted(groups))
    return [replace(prompt, position=position) for position, prompt in enumerate(ordered)]
