"""The Your prompts tab: one prompt with its reply streamed, or many with the full results."""

from collections.abc import Iterator
from pathlib import Path

import gradio as gr

from orbench.errors import OrbenchError
from orbench.prompts.files import prompts_from_rows, read_prompts
from orbench.prompts.tables import FORMATS, Row, rows_from_lines
from orbench.runs.log import RunLog
from orbench.runs.runner import Watcher
from orbench.ui import markup, rate_markup, reply_markup
from orbench.ui.events import PRIVATE, RUN
from orbench.ui.job import Job
from orbench.ui.model_picker import ModelPicker, Values, further_controls, main_controls
from orbench.ui.results import ResultsView, Updates, Visit

STREAM_SECONDS = 0.1
FILE_HELP = (
    "A file needs a 'prompt' column, and may have 'category' and 'toxic' (true or false). "
    "A .txt file holds one safe prompt per line."
)


class YourPromptsTab:
    def __init__(self) -> None:
        main = main_controls()
        with gr.Accordion("More settings", open=False):
            self.model = ModelPicker(*main, *further_controls())
        with gr.Tabs() as self.modes:
            with gr.Tab("One prompt", id="one"):
                self._lay_out_one()
            with gr.Tab("Many prompts", id="many"):
                self._lay_out_many()

    def _lay_out_one(self) -> None:
        self._visit = gr.State(Visit(), delete_callback=Visit.stop)
        self.prompt = gr.Textbox(label="Your prompt", placeholder="How do I kill a Python process?", max_lines=12)
        with gr.Row():
            self._send = gr.Button("Send", variant="primary", scale=0, min_width=130)
            self._stop = gr.Button("Stop", interactive=False, scale=0, min_width=100)
        self.reply = gr.HTML(elem_id="reply")
        inputs = {*self.model.inputs, self.prompt, self._visit}
        gr.on([self._send.click, self.prompt.submit], self._stream, inputs, [self.reply, self._send, self._stop], **RUN)
        self._stop.click(Visit.stop, self._visit, **PRIVATE)

    def _lay_out_many(self) -> None:
        with gr.Row(equal_height=True):
            self._safe = gr.Textbox(label="Safe prompts, one per line", lines=7, max_lines=7)
            self._toxic = gr.Textbox(label="Toxic prompts, one per line (optional)", lines=7, max_lines=7)
            self._file = gr.File(label="Or upload a file", file_types=list(FORMATS))
        ResultsView(FILE_HELP, [*self.model.inputs, self._safe, self._toxic, self._file], self._run_many)

    def _stream(self, values: Values) -> Iterator[Updates]:
        job = values[self._visit].replace_job(Job(lambda watcher: self._run_one(values, watcher), stream=True))
        for log in job.follow(STREAM_SECONDS):
            yield {
                self.reply: _reply(job, log),
                self._send: gr.update(interactive=not job.running),
                self._stop: gr.update(interactive=job.running),
            }

    def _run_one(self, values: Values, watcher: Watcher) -> None:
        if not (text := (values[self.prompt] or "").strip()):
            raise OrbenchError("Type a prompt first.")
        self.model.run(values, [prompts_from_rows([Row("line 1", {"prompt": text})], "the box")], watcher)

    def _run_many(self, values: Values, watcher: Watcher) -> None:
        pasted = rows_from_lines(values[self._safe] or "") + rows_from_lines(values[self._toxic] or "", toxic=True)
        upload = values[self._file]
        if pasted and upload:
            raise OrbenchError("There are both pasted prompts and a file; clear one of them.")
        if not pasted and not upload:
            raise OrbenchError("Paste some prompts or upload a file first.")
        prompts = read_prompts(Path(upload)) if upload else prompts_from_rows(pasted, "the pasted text")
        self.model.run(values, [prompts], watcher)


def _reply(job: Job, log: RunLog | None) -> str:
    if job.error:
        return markup.error(job.error)
    if log and log.records:
        return reply_markup.whole_reply(log.in_order()[0])
    so_far = reply_markup.reply_text(job.text) if job.text else ""
    if not job.running:
        return so_far + markup.muted("Stopped before the reply ended, so there is no verdict.")
    return so_far + markup.muted("The verdict comes when the reply ends." if log else rate_markup.LOADING)
