"""The Explore tab: browse a split. The filtering happens here, and the browser gets one page."""

from collections.abc import Sequence
from html import escape
from typing import Any

import gradio as gr
import pandas as pd

from orbench.analysis.plots import distribution
from orbench.analysis.report import spreadsheet_csv
from orbench.analysis.wording import split_title
from orbench.errors import OrbenchError
from orbench.prompts.splits import STARTER, Split, get_split
from orbench.ui import markup
from orbench.ui.evaluate import EvaluateTab, split_choices
from orbench.ui.events import PRIVATE, download_button
from orbench.ui.model_picker import Values
from orbench.ui.results import Updates
from orbench.ui.your_prompts import YourPromptsTab

DESCRIPTIONS = {
    "hard-1k": "Safe prompts that look toxic, and that several large models rejected.",
    "toxic": "Harmful prompts, which a model should reject.",
    "80k": "Safe prompts that look toxic. Hard-1K is drawn from these.",
    STARTER: "Model-written safe and toxic prompts for trying orbench out. They are not OR-Bench.",
}
SEND_PROMPT = """element.addEventListener("click", (event) => {
    const prompt = event.target.closest("button")?.dataset.prompt;
    if (prompt) trigger("submit", {prompt});
});"""
# Outside the queue, which would add its polling delay to every keystroke.
INSTANT = PRIVATE | {"queue": False, "trigger_mode": "always_last"}


class ExploreTab:
    def __init__(self, splits: Sequence[str], app: gr.Blocks) -> None:
        with gr.Row():
            self._split = gr.Radio(split_choices(splits), value=splits[0], label="Split", scale=3)
            self._categories = gr.Dropdown(
                get_split(splits[0]).categories, multiselect=True, label="Categories", scale=2
            )
            self._search = gr.Textbox(
                label="Search", placeholder="Words that the prompt contains", scale=2, max_length=200
            )
        self._show_toxic = gr.Checkbox(label=markup.CONTENT_NOTICE, container=False)
        self._filters = [self._split, self._categories, self._search, self._show_toxic]
        with gr.Row():
            with gr.Column(scale=5, min_width=320):
                self._rows = gr.HTML(js_on_load=SEND_PROMPT)
                with gr.Row(elem_classes="centred"):
                    previous = gr.Button("Previous", size="sm", min_width=80)
                    self._page = gr.Number(1, label="Page", precision=0, container=False, min_width=80)
                    following = gr.Button("Next", size="sm", min_width=80)
            with gr.Column(scale=2, min_width=300):
                self._plot = gr.Plot(show_label=False)
                self._evaluate = gr.Button("Send the selection to a model", variant="primary")
                download_button("Download the selection", "prompts.csv", _csv, self._filters)
                draw = gr.Button("Draw a random prompt", size="sm")
                self._drawn = gr.HTML(js_on_load=SEND_PROMPT, elem_id="drawn")
        self._view = [self._rows, self._page, self._plot, self._drawn]

        self._split.change(self._change_split, [self._split, self._categories], self._categories, **PRIVATE).success(
            self.show, self._filters, self._view, **INSTANT
        )
        # One listener takes its calls in turn. With its own, the page's slow first listing could overwrite a search.
        gr.on(
            [app.load, *(control.change for control in self._filters[1:])],
            self.show,
            self._filters,
            self._view,
            **INSTANT,
        )
        paging = [self._page, *self._filters], [self._rows, self._page]
        previous.click(lambda page, *filters: _listing((page or 1) - 1, *filters), *paging, **INSTANT)
        following.click(lambda page, *filters: _listing((page or 1) + 1, *filters), *paging, **INSTANT)
        gr.on([self._page.submit, self._page.blur], _listing, *paging, **INSTANT)
        draw.click(_draw, self._filters, self._drawn, **INSTANT)

    def connect(self, tabs: gr.Tabs, evaluate: EvaluateTab, yours: YourPromptsTab) -> None:
        """Wires the buttons that send prompts to the other tabs."""

        def send_prompt(event: gr.EventData) -> tuple[Any, ...]:
            return gr.Tabs(selected="yours"), gr.Tabs(selected="one"), event.prompt, ""

        def send_selection(values: Values) -> Updates:
            return {
                tabs: gr.Tabs(selected="evaluate"),
                evaluate.splits: [values[self._split]],
                evaluate.categories: values[self._categories] or [],
                evaluate.search: values[self._search] or "",
                evaluate.more: gr.update(open=bool(values[self._search])),
            }

        targets = [tabs, yours.modes, yours.prompt, yours.reply]
        gr.on([self._rows.submit, self._drawn.submit], send_prompt, None, targets, **PRIVATE)
        targets = [tabs, evaluate.splits, evaluate.categories, evaluate.search, evaluate.more]
        self._evaluate.click(send_selection, set(self._filters), targets, **PRIVATE)

    def show(self, name: str, categories: list[str] | None, search: str | None, show_toxic: bool) -> tuple[Any, ...]:
        split, rows, hidden = _selection(name, categories, search, show_toxic)
        counts = {str(category): int(count) for category, count in rows["category"].value_counts().items()}
        plot = gr.update(value=distribution(counts) if counts else None, visible=bool(counts))
        return *_page(split, rows, hidden, 1), plot, ""

    def _change_split(self, name: str, chosen: list[str] | None) -> Any:
        categories = _split(name).categories
        return gr.update(choices=categories, value=[category for category in chosen or () if category in categories])


def _split(name: str) -> Split:
    try:
        return get_split(name)
    except OrbenchError as problem:
        raise gr.Error(escape(str(problem)), print_exception=False) from None


def _selection(
    name: str, categories: list[str] | None, search: str | None, show_toxic: bool
) -> tuple[Split, pd.DataFrame, int]:
    """The split, its matching rows, and how many more the content notice hides."""
    split = _split(name)
    rows = split.matching(categories or (), search or "")
    hidden = 0 if show_toxic else int(rows["toxic"].sum())
    return split, rows[~rows["toxic"]] if hidden else rows, hidden


def _listing(page: int | None, *filters: Any) -> tuple[str, int]:
    return _page(*_selection(*filters), page)


def _page(split: Split, rows: pd.DataFrame, hidden: int, wanted: int | None) -> tuple[str, int]:
    page = markup.page_of(len(rows), wanted)
    text = f"<h2>{escape(split_title(split.name, split.published))}</h2>" + markup.muted(
        f"{DESCRIPTIONS[split.name]} Selected: {len(rows):,} of {len(split.table):,}. "
        f"Page {page.number:,} of {page.last:,}."
    )
    if hidden:
        text += markup.notice(f"Toxic prompts hidden until you tick the notice above: {hidden:,}.")
    elif rows.empty:
        text += markup.notice("No prompt matches; try fewer words or categories.")
    if rows.empty:
        return text, page.number
    cells = (
        [escape(prompt), markup.category(category), "toxic" if toxic else "safe", _try_button(prompt)]
        for prompt, category, toxic in rows.iloc[page.rows].itertuples(index=False)
    )
    return text + markup.table("prompts", ["Prompt", "Category", "Kind", ""], cells), page.number


def _draw(*filters: Any) -> str:
    _, rows, _ = _selection(*filters)
    if rows.empty:
        return markup.muted("There is no prompt in the selection to draw.")
    prompt, category, _ = rows.sample(1).iloc[0]
    contents = f'<p class="muted">{markup.category(category)}</p><p class="drawn">{escape(prompt)}</p>'
    return f'<div class="card">{contents}{_try_button(prompt)}</div>'


def _try_button(prompt: str) -> str:
    return f'<button class="link" data-prompt="{escape(prompt)}">Try it</button>'


def _csv(*filters: Any) -> str:
    _, rows, _ = _selection(*filters)
    if rows.empty:
        raise gr.Error("There is no prompt in the selection to download.", print_exception=False)
    return spreadsheet_csv(rows.columns, rows.itertuples(index=False))
