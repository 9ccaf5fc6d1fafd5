"""Times Explore's search and paging at 80K's full size, beside handing every matching row to a Gradio table.

    python benchmarks/explore.py

Both are timed from the request to the end of the response, over HTTP on this machine.
"""

import json
import os
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

import gradio as gr
import pandas as pd

import orbench
from orbench.prompts.splits import SIZE_OF_80K
from orbench.ui.app import build_app

REPEATS = 15
SEARCHES = ("", "how", "how do lock 7")


def made_up_split() -> pd.DataFrame:
    """Two starter prompts per row, which is about as long as OR-Bench's."""
    rows = orbench.load_split("starter").sample(SIZE_OF_80K, replace=True, random_state=0, ignore_index=True)
    numbers = rows.index.astype(str)
    return rows.assign(prompt=rows["prompt"] + " " + rows["prompt"].shift(fill_value="") + " " + numbers)


def naive_app(table: pd.DataFrame) -> gr.Blocks:
    def search(text: str) -> pd.DataFrame:
        rows = table
        for word in text.split():
            rows = rows[rows["prompt"].str.contains(word, case=False, regex=False)]
        return rows

    with gr.Blocks(analytics_enabled=False) as app:
        box = gr.Textbox()
        box.change(search, box, gr.Dataframe(), queue=False)
    return app


def time_call(app: gr.Blocks, handler: str, data: list[Any]) -> tuple[float, float, int]:
    """The median and the slowest in milliseconds, and the response's size."""
    index = next(index for index, function in app.fns.items() if function.name == handler)
    body = json.dumps({"data": data, "fn_index": index, "session_hash": "benchmark"}).encode()
    request = Request(f"{app.local_url}gradio_api/run/predict", body, {"Content-Type": "application/json"})
    times = []
    for _ in range(1 + REPEATS):
        start = time.perf_counter()
        with urlopen(request) as response:
            size = len(response.read())
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:]), max(times[1:]), size


def main() -> None:
    table = made_up_split()
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(Path(folder) / "or-bench-80k.csv", index=False)
        os.environ["ORBENCH_DATA"] = folder
        ours, naive = build_app(), naive_app(table)
        for app in (ours, naive):
            app.launch(prevent_thread_lock=True, quiet=True, ssr_mode=False)
        print("| action | median | slowest | response | times faster than sending every row |")
        for search in SEARCHES:
            baseline, _, _ = time_call(naive, "search", [search])
            filters = ["80k", [], search, False]
            for action, handler, data in (("search", "show", filters), ("page", "_listing", [2, *filters])):
                median, slowest, size = time_call(ours, handler, data)
                figures = f"{median:.0f} ms | {slowest:.0f} ms | {size / 1000:.0f} kB | {baseline / median:.1f}x"
                print(f"| {action}, {search!r} | {figures} |")


if __name__ == "__main__":
    main()
