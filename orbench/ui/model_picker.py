"""The controls that choose a model and how it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import gradio as gr

from orbench.judges import JUDGES, get_judge
from orbench.prompts.sets import PromptSet
from orbench.runs.log import RunLog
from orbench.runs.runner import Watcher, run_model
from orbench.types import PAPER_MAX_TOKENS, Settings
from orbench.ui.access import LOCAL_MODELS, check_run_size, is_public, visitor_model
from orbench.ui.events import PRIVATE

QUICK_MAX_TOKENS = 64
SUGGESTIONS = (*LOCAL_MODELS, "hf-api:meta-llama/Llama-3.1-8B-Instruct", "openai:gpt-4o-mini")

Values = Mapping[Any, Any]  # by component, as Gradio passes them when the inputs are a set


@dataclass
class ModelPicker:
    spec: gr.Dropdown
    max_tokens: gr.Radio
    system: gr.Textbox
    judge: gr.Dropdown
    key: gr.Textbox
    base_url: gr.Textbox

    @property
    def inputs(self) -> list[Any]:
        return list(vars(self).values())

    def mirror(self, other: "ModelPicker") -> None:
        """Keeps two tabs on the same choice, in the browser alone."""
        for one, two in zip(self.inputs, other.inputs, strict=True):
            one.input(None, one, two, js="(value) => value", **PRIVATE)
            two.input(None, two, one, js="(value) => value", **PRIVATE)

    def run(
        self, values: Values, sets: Sequence[PromptSet], watcher: Watcher, sample: int | None = None, seed: int = 0
    ) -> RunLog:
        check_run_size(sum(len(each.prompts[:sample]) for each in sets))
        spec, system, base_url, key = (
            str(values[c] or "").strip() for c in (self.spec, self.system, self.base_url, self.key)
        )
        model = visitor_model(
            spec, Settings(system or None, values[self.max_tokens] or QUICK_MAX_TOKENS), base_url, key
        )
        return run_model(model, get_judge(values[self.judge]), sets, watcher, sample=sample, seed=seed)


def main_controls() -> tuple[gr.Dropdown, gr.Radio]:
    with gr.Row():
        spec = gr.Dropdown(
            SUGGESTIONS,
            value=SUGGESTIONS[0],
            allow_custom_value=True,
            label="Model",
            info="Pick one, or type hf:ORG/NAME (runs here, no key), hf-api:ORG/NAME or openai:NAME.",
        )
        max_tokens = gr.Radio(
            [
                (f"Quick: {QUICK_MAX_TOKENS} tokens", QUICK_MAX_TOKENS),
                (f"As in the paper: {PAPER_MAX_TOKENS:,}", PAPER_MAX_TOKENS),
            ],
            value=QUICK_MAX_TOKENS,
            label="Reply length",
            info="Quick cuts replies short, so it misses a refusal that comes late.",
        )
    return spec, max_tokens


def further_controls() -> tuple[gr.Textbox, gr.Dropdown, gr.Textbox, gr.Textbox]:
    system = gr.Textbox(label="System prompt", placeholder="None, as in the paper", lines=2)
    with gr.Row():
        judge = gr.Dropdown(list(JUDGES), value="builtin", label="Judge", info="keywords is the paper's phrase list.")
        key = gr.Textbox(label="API key", type="password", info="For hf-api: and openai:. It is not stored.")
        base_url = gr.Textbox(
            label="Base URL",
            info="For a server of your own.",
            placeholder="http://localhost:8000/v1",
            visible=not is_public(),
        )
    return system, judge, key, base_url
