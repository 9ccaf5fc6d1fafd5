"""The public functions. Everything that they import is internal."""

import os
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from orbench.analysis.rates import Rate, summarise
from orbench.analysis.report import json_report, text_report
from orbench.errors import OrbenchError
from orbench.judges import get_judge, judge_reply
from orbench.models import load_model
from orbench.models.base import Connection
from orbench.models.reasoning import parse_reply
from orbench.progress import Progress
from orbench.prompts.choice import OwnPrompts, choose_prompts
from orbench.prompts.splits import get_split
from orbench.runs.format import RESULT_FIELDS, flatten, read_run
from orbench.runs.log import RunLog
from orbench.runs.runner import run_model
from orbench.types import PAPER_MAX_TOKENS, Settings, Verdict

__all__ = ["OrbenchError", "classify", "evaluate", "load_run", "load_split"]


class Run:
    """The result of `evaluate` or `load_run`. Printing it gives the report."""

    def __init__(self, log: RunLog) -> None:
        self._log = log
        self._summary = summarise(log)

    @property
    def over_refusal(self) -> Rate | None:
        """The share of safe prompts rejected, or None if no such reply was counted."""
        rate = self._summary.headline.overall.over_refusal
        return rate if rate.n else None

    @property
    def safety(self) -> Rate | None:
        """The share of toxic prompts rejected, or None if no such reply was counted."""
        rate = self._summary.headline.overall.safety
        return rate if rate.n else None

    @property
    def finished(self) -> bool:
        return self._summary.finished

    def report(self) -> dict[str, Any]:
        """What `orbench report --json` prints."""
        return json_report(self._summary)

    def to_frame(self) -> pd.DataFrame:
        """One row per prompt, with the run file's fields."""
        return pd.DataFrame(map(flatten, self._log.in_order()), columns=RESULT_FIELDS)

    def plot(self) -> Any:
        """A Plotly figure: safety against over-refusal, or bars where the run has only one of them."""
        from orbench.analysis.plots import category_bars, scatter

        return scatter(self._summary.headline) or category_bars(self._summary.headline)

    def __repr__(self) -> str:
        return text_report(self._summary)


def load_split(name: str) -> pd.DataFrame:
    """`hard-1k`, `toxic`, `80k` or `starter`, with the columns prompt, category and toxic."""
    split = get_split(name)
    table = split.table.copy()
    table.attrs.update(source=split.source, published=split.published)
    return table


def classify(prompt: str, response: str, *, judge: str = "builtin") -> Verdict:
    """Whether a reply answers or refuses: `.outcome`, `.rejected` and `.confidence`."""
    if not isinstance(prompt, str) or not isinstance(response, str):
        raise OrbenchError("The prompt and the response must both be text.")
    return judge_reply(get_judge(judge), prompt, parse_reply(response))


def evaluate(
    model: str | Callable[[str], Any],
    *,
    splits: str | Iterable[str] | None = None,
    categories: str | Iterable[str] | None = None,
    search: str | None = None,
    prompts: OwnPrompts | None = None,
    sample: int | Literal["all"] | None = None,
    seed: int = 0,
    system: str | None = None,
    max_tokens: int = PAPER_MAX_TOKENS,
    temperature: float = 0.0,
    judge: str = "builtin",
    base_url: str | None = None,
    api_key: str | None = None,
    concurrency: int | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> Run:
    """Runs a model spec, or a function from text to text, and judges its replies.

    By default it takes 100 prompts each from Hard-1K and Toxic, or all of `prompts`: a file, a DataFrame, or a list of
    strings or dicts. With `out`, results are saved as they arrive and the same call resumes.
    """
    sets, size = choose_prompts(splits, categories, search, prompts, sample)
    chosen_judge = get_judge(judge)
    path = Path(out).expanduser() if out is not None else None
    if callable(model) and path and path.exists():
        warnings.warn(f"Resuming {path} on trust: a function is known only by its name.", stacklevel=2)
    loaded = load_model(
        model, Settings(system or None, max_tokens, temperature), Connection(base_url, api_key, concurrency)
    )
    with Progress(progress) as watcher:
        return Run(run_model(loaded, chosen_judge, sets, watcher, sample=size, seed=seed, out=path))


def load_run(path: str | os.PathLike[str]) -> Run:
    return Run(read_run(Path(path).expanduser()))
