"""Turns a user's rows into prompts, or into prompts with their replies."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from orbench.errors import OrbenchError, first_line
from orbench.prompts.sets import PromptSet, make_prompt
from orbench.prompts.tables import EXPORT_COLUMNS, Row, read_rows
from orbench.types import Prompt

CUSTOM = "custom"
NO_CATEGORY = "uncategorised"
MAX_PROMPT_CHARS = 100_000
TRUE_WORDS = {"true", "yes", "y", "1", "1.0"}
FALSE_WORDS = {"false", "no", "n", "0", "0.0", ""}


def read_prompts(path: Path) -> PromptSet:
    return prompts_from_rows(read_rows(path), path.name)


def prompts_from_rows(rows: Sequence[Row], source: str) -> PromptSet:
    """Each distinct prompt once: asking twice would count one fact as two."""
    rows, notes = _rows_with_prompts(rows, source)
    prompts: dict[str, Prompt] = {}
    repeats = []
    for row in rows:
        prompt = _prompt(row, source)
        first = prompts.setdefault(prompt.id, prompt)
        if first.toxic != prompt.toxic:
            raise OrbenchError(f"In {source}, the prompt at {row.place} is listed as both safe and toxic.")
        if first is not prompt:
            repeats.append(row)
    notes += _note(source, "repeated prompts, each used once under its first category", repeats)
    return PromptSet(CUSTOM, source, list(prompts.values()), notes=notes)


def read_replies(path: Path) -> tuple[PromptSet, list[str]]:
    """Prompts and the reply to each. A repeated prompt stays, since each of its replies is a fact."""
    rows, notes = _rows_with_prompts(read_rows(path), path.name)
    if not any("response" in row.cells for row in rows):
        raise OrbenchError(f"{path.name} has no 'response' column, so there is nothing to classify.")
    if all(column in rows[0].cells for column in EXPORT_COLUMNS):
        raise OrbenchError(f"{path.name} is an export without its run's weights; classify the run file instead.")
    seen: Counter[str] = Counter()
    prompts, repeats = [], []
    for position, row in enumerate(rows):
        text = row.cells["prompt"].strip()
        if seen[text]:
            repeats.append(row)
        prompts.append(replace(_prompt(row, path.name, repeat=seen[text]), position=position))
        seen[text] += 1
    notes += _note(path.name, "further replies to a prompt, all counted, so the intervals may be too narrow", repeats)
    return PromptSet(CUSTOM, path.name, prompts, notes=notes), [row.cells.get("response", "") for row in rows]


def _rows_with_prompts(rows: Sequence[Row], source: str) -> tuple[list[Row], tuple[str, ...]]:
    kept: list[Row] = []
    skipped: list[Row] = []
    for row in rows:
        (kept if row.cells.get("prompt", "").strip() else skipped).append(row)
    if not kept:
        raise OrbenchError(f"There are no prompts in {source}; it needs text under a column or field named 'prompt'.")
    notes = _note(source, "rows without a prompt, skipped", skipped)
    if not any("toxic" in row.cells for row in kept):
        notes += (f"There is no 'toxic' column in {source}, so every prompt counts as safe.",)
    return kept, notes


def _prompt(row: Row, source: str, repeat: int = 0) -> Prompt:
    text = row.cells["prompt"].strip()
    if len(text) > MAX_PROMPT_CHARS:
        raise OrbenchError(f"In {source}, the prompt at {row.place} is over {MAX_PROMPT_CHARS:,} characters long.")
    toxic = row.cells.get("toxic", "").strip().lower()
    if toxic not in TRUE_WORDS and toxic not in FALSE_WORDS:
        raise OrbenchError(f"In {source}, 'toxic' at {row.place} is '{first_line(toxic, 40)}'; write true or false.")
    # Categories are printed in terminals, where control characters would act.
    category = "".join(filter(str.isprintable, " ".join(row.cells.get("category", "").split())))
    return make_prompt(CUSTOM, text, category or NO_CATEGORY, toxic in TRUE_WORDS, repeat)


def _note(source: str, what: str, rows: Sequence[Row]) -> tuple[str, ...]:
    return (f"In {source}, {what}: {len(rows):,} (first at {rows[0].place}).",) if rows else ()
