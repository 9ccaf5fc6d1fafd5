"""Resolves the prompt options that `orbench run` and `orbench.evaluate` share."""

import os
from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from orbench.errors import OrbenchError
from orbench.prompts.files import prompts_from_rows, read_prompts
from orbench.prompts.sets import PromptSet
from orbench.prompts.splits import DEFAULT_SPLITS, select
from orbench.prompts.tables import row_from_value

DEFAULT_SAMPLE = 100

OwnPrompts = str | os.PathLike[str] | pd.DataFrame | Iterable[str | dict[str, Any]]


def choose_prompts(
    splits: str | Iterable[str] | None,
    categories: str | Iterable[str] | None,
    search: str | None,
    prompts: OwnPrompts | None,
    sample: int | Literal["all"] | None,
) -> tuple[list[PromptSet], int | None]:
    """The sets, and how many prompts to take from each, or None for all."""
    if sample not in (None, "all") and not isinstance(sample, Integral):
        raise OrbenchError(f"The sample size must be a whole number or 'all', not {sample!r}.")
    size = None if sample is None or sample == "all" else int(sample)
    if prompts is None:
        sets = select(_names(DEFAULT_SPLITS if splits is None else splits), _names(categories or ()), search or "")
        return sets, DEFAULT_SAMPLE if sample is None else size
    if splits is not None or categories is not None or search:
        raise OrbenchError("Splits, categories and a search choose among our prompts; they do not go with your own.")
    if isinstance(prompts, str | os.PathLike):
        return [read_prompts(Path(prompts).expanduser())], size
    if isinstance(prompts, Mapping):  # iterating would take its keys for the prompts
        raise OrbenchError("Give the prompts as a list or a DataFrame, not as one dict.")
    values = prompts.to_dict("records") if isinstance(prompts, pd.DataFrame) else prompts
    source = "the given prompts"
    rows = [row_from_value(value, f"item {number}", source) for number, value in enumerate(values, 1)]
    return [prompts_from_rows(rows, source)], size


def _names(names: str | Iterable[str]) -> list[str]:
    return [name.strip() for name in (names.split(",") if isinstance(names, str) else names) if name.strip()]
