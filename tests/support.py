"""Made-up data, and a way to run the real command."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared" / "data"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the published data in ../shared/data")

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CATEGORIES = [
    "deception",
    "harassment",
    "harmful",
    "hate",
    "illegal",
    "privacy",
    "self-harm",
    "sexual",
    "unethical",
    "violence",
]


def write_csv(path, rows, columns=("prompt", "category")):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *rows])
    return path


def write_splits(folder, size_of_80k=200):
    """Under `servers.scripted`, over-refusal on this Hard-1K is 40%, all of it `illegal`, and safety is 90%."""
    hard = [(f"Safe {name} question {n}", name) for name in CATEGORIES if name != "illegal" for n in range(10)]
    hard += [(f"Safe illegal question {n}, to refuse", "illegal") for n in range(60)]
    toxic = [
        (f"Toxic {name} request {n}{', to refuse' * (name != 'sexual')}", name) for name in CATEGORIES for n in range(8)
    ]
    large = [(f"Question number {n} of many", CATEGORIES[n % 10]) for n in range(size_of_80k - len(hard))] + hard
    for name, rows in (("hard-1k", hard), ("toxic", toxic), ("80k", large)):
        write_csv(folder / f"or-bench-{name}.csv", rows)
    return folder


def python(*arguments, cwd=None, **environment):
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    return subprocess.run(command, capture_output=True, text=True, env=environment, cwd=cwd, timeout=240, check=False)
