"""The live results of a run: progress, rates, plots and rows. Evaluate and Your prompts each have one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import gradio as gr

from orbench.analysis.plots import category_bars, scatter
from orbench.analysis.rates import summarise
from orbench.analysis.report import results_csv
from orbench.runs.format import run_lines
from orbench.runs.log import RunLog
from orbench.runs.runner import Watcher
from orbench.types import Outcome
from orbench.ui import markup, rate_markup, reply_markup
from orbench.ui.events import PRIVATE, RUN, download_button
from orbench.ui.job import Job
from orbench.ui.model_picker import Values

UPDATE_SECONDS = 0.7
MAX_CATEGORY_CHOICES = 200
HIDDEN = "put-away"  # visible=False would unmount the plots, and one that is mounting again can miss its figure

Updates = dict[Any, Any]


@dataclass
class Visit:
    """One visitor's run and view of it. Handlers change it in place, so a running update sees a new filter."""

    job: Job | None = None
    log: RunLog | None = None
    outcomes: Sequence[str] = ()
    categories: Sequence[str] = ()
    show_toxic: bool = False
    page: int = 1

    def replace_job(self, job: Job) -> Job:
        self.stop()
        self.job = job
        return job

    def stop(self) -> None:
        if self.job:
            self.job.stop()


class ResultsView:
    def __init__(self, hint: str, inputs: Sequence[Any], work: Callable[[Values, Watcher], object]) -> None:
        self._work = work
        self._visit = gr.State(Visit(), delete_callback=Visit.stop)
        self._lay_out(hint)
        outputs = [
            *(self._run, self._stop, self._progress, self._body, self._headline, self._scatter_column, self._scatter),
            *(self._no_scatter, self._bars, self._table, self._notes, self._outcomes, self._categories, self._rows),
        ]
        self._run.click(self._follow, {*inputs, self._visit}, outputs, **RUN)
        self._stop.click(Visit.stop, self._visit, **PRIVATE)
        filters = [self._outcomes, self._categories, self._show_toxic]
        changes = [control.change for control in filters]
        gr.on(changes, _filter, [self._visit, *filters], self._rows, trigger_mode="always_last", **PRIVATE)
        self._newer.click(lambda visit: _turn(visit, -1), self._visit, self._rows, **PRIVATE)
        self._older.click(lambda visit: _turn(visit, 1), self._visit, self._rows, **PRIVATE)

    def _lay_out(self, hint: str) -> None:
        with gr.Row(elem_classes="centred"):
            self._run = gr.Button("Run", variant="primary", scale=0, min_width=130)
            self._stop = gr.Button("Stop", interactive=False, scale=0, min_width=100)
            self._progress = gr.HTML(markup.muted(hint), elem_classes="status")
        with gr.Column(elem_classes=HIDDEN) as self._body:
            self._headline = gr.HTML()
            self._no_scatter = gr.HTML(visible=False)
            with gr.Row():
                with gr.Column(min_width=320) as self._scatter_column:
                    self._scatter = gr.Plot(show_label=False, elem_classes="scatter-plot")
                with gr.Column(min_width=320):
                    self._bars = gr.Plot(show_label=False, elem_classes="bar-plot")
                    self._table = gr.HTML()
            self._notes = gr.HTML()
            with gr.Row():
                outcomes = [(reply_markup.outcome_name(outcome), outcome.value) for outcome in Outcome]
                self._outcomes = gr.Dropdown(outcomes, multiselect=True, label="Filter by outcome")
                self._categories = gr.Dropdown([], multiselect=True, label="Filter by category")
                self._show_toxic = gr.Checkbox(label=markup.CONTENT_NOTICE)
            self._rows = gr.HTML(js_on_load=reply_markup.OPEN_ROW)
            with gr.Row():
                self._newer, self._older = gr.Button("Newer", size="sm"), gr.Button("Older", size="sm")
                download_button("Download the run file", "run.jsonl", _run_file, [self._visit])
                download_button("Download as CSV", "run.csv", lambda visit: results_csv(_log(visit)), [self._visit])
            gr.HTML(markup.muted("Downloads are whole: they include any toxic prompts and the replies to them."))

    def _follow(self, values: Values) -> Iterator[Updates]:
        visit = values[self._visit]
        job = visit.replace_job(Job(lambda watcher: self._work(values, watcher)))
        yield self._buttons(running=True) | {self._body: _shown_if(False)}
        shown = 0
        for log in job.follow(UPDATE_SECONDS):
            updates = {self._progress: rate_markup.progress(job, log)}
            if log and len(log.records) > shown and log.has_replies:
                visit.log = log
                if not shown:
                    updates |= self._open(visit, log)
                updates |= self._figures(log) | {self._rows: _rows(visit)}
                shown = len(log.records)
            yield updates
        # A run that never got a reply, over a mistyped key for instance, does not cost the previous results.
        yield self._buttons(running=False) | {self._body: _shown_if(visit.log is not None)}

    def _buttons(self, running: bool) -> Updates:
        return {self._run: gr.update(interactive=not running), self._stop: gr.update(interactive=running)}

    def _open(self, visit: Visit, log: RunLog) -> Updates:
        visit.outcomes, visit.categories, visit.page = (), (), 1
        names = sorted({name for split in log.header.splits for name in (*split.safe, *split.toxic)})
        choices = gr.update(choices=names[:MAX_CATEGORY_CHOICES], value=[])
        return {self._body: _shown_if(True), self._outcomes: [], self._categories: choices}

    def _figures(self, log: RunLog) -> Updates:
        summary = summarise(log)
        figure = scatter(summary.headline)
        return {
            self._headline: rate_markup.headline(summary),
            self._scatter_column: _shown_if(figure is not None),
            self._scatter: figure,
            self._no_scatter: gr.update(value=rate_markup.no_scatter(summary), visible=figure is None),
            self._bars: category_bars(summary.headline),
            self._table: rate_markup.category_table(summary),
            self._notes: rate_markup.notes(summary),
        }


def _shown_if(condition: bool) -> Any:
    return gr.update(elem_classes=[] if condition else [HIDDEN])


def _filter(visit: Visit, outcomes: list[str] | None, categories: list[str] | None, show_toxic: bool) -> str:
    visit.outcomes, visit.categories, visit.show_toxic, visit.page = outcomes or (), categories or (), show_toxic, 1
    return _rows(visit)


def _turn(visit: Visit, pages: int) -> str:
    visit.page += pages
    return _rows(visit)


def _rows(visit: Visit) -> str:
    records = [
        record
        for record in (reversed(visit.log.records.values()) if visit.log else ())
        if (not visit.outcomes or record.verdict.outcome.value in visit.outcomes)
        and (not visit.categories or record.prompt.category in visit.categories)
    ]
    if not records:
        return markup.notice("No reply matches these filters.")
    page = markup.page_of(len(records), visit.page)
    visit.page = page.number
    caption = markup.muted(f"Replies: {len(records):,}, newest first. Page {page.number:,} of {page.last:,}.")
    return caption + reply_markup.rows_table(records[page.rows], visit.show_toxic)


def _log(visit: Visit) -> RunLog:
    if visit.log is None:
        raise gr.Error("There is no run to download; the server may have restarted.", print_exception=False)
    return visit.log


def _run_file(visit: Visit) -> str:
    return b"".join(run_lines(_log(visit))).decode()
