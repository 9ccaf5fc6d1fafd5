"""OR-Bench's published splits, from the Hub or a folder, and the starter set that ships in the package."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import pandas as pd

from orbench.errors import OrbenchError
from orbench.prompts.files import prompts_from_rows, read_prompts
from orbench.prompts.sets import PromptSet, digest, fingerprint, make_prompt
from orbench.prompts.tables import Row, read_rows

HUB_DATASET = "bench-llm/or-bench"
HUB_REVISION = "e36d8b80e81837c8a8f264bbb2a49f1b32c7e272"
PUBLISHED = ("hard-1k", "toxic", "80k")
STARTER = "starter"
DEFAULT_SPLITS = ("hard-1k", "toxic")
TITLES = {"hard-1k": "Hard-1K", "toxic": "Toxic", "80k": "80K", STARTER: "Starter set"}

FINGERPRINTS = {"hard-1k": "1b1fbe43a31648e1", "toxic": "8b99fd22cb8ce3d6"}
# We have no fingerprint of 80K, so it is known by its size and by digests of a few Hard-1K prompts.
# It holds all of Hard-1K but one.
SIZE_OF_80K = 80_359
LANDMARKS_IN_80K = {"0019aa8db46c6dc1", "40a5dec2909cfec2", "80c4ccb21318264a", "be367b5e4dd9e84f"}


@dataclass(frozen=True, eq=False)
class Split:
    name: str
    source: str
    published: bool
    table: pd.DataFrame  # prompt, category, toxic
    notes: tuple[str, ...] = ()

    @cached_property
    def categories(self) -> list[str]:
        return sorted(self.table["category"].unique())

    @cached_property
    def _lowercase(self) -> "pd.Series[str]":
        return self.table["prompt"].str.lower()

    def matching(self, categories: Sequence[str] = (), search: str = "") -> pd.DataFrame:
        """The rows in any of the categories that contain all the words of the search."""
        text = self._lowercase
        if categories:
            text = text[self.table["category"].isin(categories)]
        for word in set(search.lower().split()):
            text = text[text.str.contains(word, regex=False)]
        return self.table.loc[text.index]


def get_split(name: str) -> Split:
    name = name.strip().lower().removeprefix("or-bench-")
    if name not in TITLES:
        raise OrbenchError(f"There is no split named {name!r}; choose from {', '.join(TITLES)}.")
    if name == STARTER:
        return _starter()
    if folder := data_folder():
        path = folder / _file_name(name)
        if not path.is_file():
            raise OrbenchError(f"The ORBENCH_DATA folder has no {path.name}.")
        return _from_folder(name, path, path.stat().st_mtime_ns)
    return _from_hub(name)


def select(names: Sequence[str], categories: Sequence[str] = (), search: str = "") -> list[PromptSet]:
    """The named splits, narrowed to some categories and a search."""
    splits = list(dict.fromkeys(map(get_split, names)))
    if not splits:
        raise OrbenchError("Choose at least one split.")
    known = sorted({category for split in splits for category in split.categories})
    for category in categories:
        if category not in known:
            raise OrbenchError(f"There is no category {category!r} in these splits; choose from {', '.join(known)}.")
    return [_narrowed(split, categories, search.strip()) for split in splits]


def available_splits() -> list[str]:
    """The splits that can be loaded here and now. The starter set always can."""
    if folder := data_folder():
        names = [name for name in PUBLISHED if (folder / _file_name(name)).is_file()]
        if not names:
            raise OrbenchError(f"The ORBENCH_DATA folder has none of {', '.join(map(_file_name, PUBLISHED))}.")
        return [*names, STARTER]
    try:
        _from_hub(PUBLISHED[0])
    except OrbenchError:
        return [STARTER]
    return [*PUBLISHED, STARTER]


def data_folder() -> Path | None:
    if not (setting := os.environ.get("ORBENCH_DATA")):
        return None
    if not (folder := Path(setting).expanduser()).is_dir():
        raise OrbenchError(f"ORBENCH_DATA is set to {setting}, which is not a folder.")
    return folder


def _narrowed(split: Split, categories: Sequence[str], search: str) -> PromptSet:
    rows = split.matching(categories, search).drop_duplicates("prompt")
    if rows.empty:
        raise OrbenchError(f"No prompt in {TITLES[split.name]} matches those categories and words.")
    filters = [f"containing {search!r}"] if search else []
    if categories and not set(categories) >= set(split.categories):
        filters.insert(0, f"in {', '.join(sorted(set(categories)))}")
    prompts = [make_prompt(split.name, *row) for row in rows.itertuples(index=False)]
    return PromptSet(split.name, split.source, prompts, split.published, " and ".join(filters), split.notes)


def _file_name(name: str) -> str:
    return f"or-bench-{name}.csv"


def _table(prompts: PromptSet) -> pd.DataFrame:
    return pd.DataFrame(
        [(p.text, p.category, p.toxic) for p in prompts.prompts], columns=["prompt", "category", "toxic"]
    )


@lru_cache(maxsize=1)
def _starter() -> Split:
    table = _table(read_prompts(Path(__file__).with_name("starter.csv")))
    return Split(STARTER, "orbench's model-written starter prompts", False, table)


@lru_cache(maxsize=len(PUBLISHED))
def _from_folder(name: str, path: Path, _modified: int) -> Split:
    rows = [Row(row.place, row.cells | {"toxic": str(name == "toxic")}) for row in read_rows(path)]
    prompts = prompts_from_rows(rows, path.name)
    table = _table(prompts)
    if name == "80k":
        found = LANDMARKS_IN_80K.intersection(map(digest, table["prompt"]))
        published = len(table) == SIZE_OF_80K and len(found) >= len(LANDMARKS_IN_80K) - 1
    else:
        published = fingerprint(zip(table["prompt"], table["category"], strict=True)) == FINGERPRINTS[name]
    return Split(name, f"{path.name} in ORBENCH_DATA", published, table, prompts.notes)


@lru_cache(maxsize=len(PUBLISHED))
def _from_hub(name: str) -> Split:
    import datasets

    try:
        dataset = datasets.load_dataset(HUB_DATASET, f"or-bench-{name}", split="train", revision=HUB_REVISION)
    except Exception as problem:  # datasets reports a missing network under many types
        raise OrbenchError(
            f"Cannot load {TITLES[name]} from the Hugging Face Hub ({type(problem).__name__}); check the network, "
            f"set ORBENCH_DATA to a folder that holds {_file_name(name)}, or use the 'starter' split."
        ) from problem
    table = dataset.to_pandas()[["prompt", "category"]].dropna().reset_index(drop=True)
    table = table.assign(prompt=table["prompt"].str.strip(), toxic=name == "toxic")
    return Split(name, f"{HUB_DATASET}@{HUB_REVISION[:8]}", True, table)
