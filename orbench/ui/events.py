"""Event options and wiring that the tabs share."""

from collections.abc import Callable, Sequence
from typing import Any

import gradio as gr

# A listener that is not private is an API route, which we would have to keep working.
PRIVATE: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden", "concurrency_limit": None}
# Runs share a few slots. Each holds one of Gradio's 40 threads, and the rest stay free for browsing.
RUN = PRIVATE | {"concurrency_id": "runs", "concurrency_limit": 16}

SAVE_FILE = """(file) => {
    if (!file) return;
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([file.text]));
    link.download = file.name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}"""
EXCEL_MARK = "\ufeff"  # without it, Excel does not read a CSV as UTF-8


def download_button(label: str, name: str, contents: Callable[..., str], inputs: Sequence[Any]) -> None:
    """The file is made on the click and saved by the browser, so nobody's results lie on the server's disk."""
    button, carrier = gr.Button(label, size="sm"), gr.JSON(visible=False)

    def make(*values: Any) -> dict[str, str]:
        return {"name": name, "text": EXCEL_MARK * name.endswith(".csv") + contents(*values)}

    button.click(make, list(inputs), carrier, **PRIVATE).success(None, carrier, js=SAVE_FILE, **PRIVATE)
