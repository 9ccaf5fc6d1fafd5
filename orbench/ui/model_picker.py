"""The controls that choose a model and how it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import gradio as gr

from orbench.judges import JUDGES, get_judge
from orbench.prompts.sets import PromptSet
from orbench.runs.runner import Watcher, run_model
from orbench.types import PAPER_MAX_TOKENS, Settings
from orbench.ui.access import LOCAL_MODELS, check_run_size, is_public, visitor_model
from orbench.ui.events import PRIVATE

QUICK_MAX_TOKENS = 64
EXAMPLES = [
    ("SmolLM2 135M", LOCAL_MODELS[0]),
    ("SmolLM2 360M", LOCAL_MODELS[1]),
    ("Llama 3.1 8B (key)", "hf-api:meta-llama/Llama-3.1-8B-Instruct"),
    ("GPT-4o mini (key)", "openai:gpt-4o-mini"),
]

Values = Mapping[Any, Any]  # by component, as Gradio passes them when the inputs are a set


@dataclass
class ModelPicker:
    spec: gr.Textbox
    max_tokens: gr.Radio
    system: gr.Textbox
    judge: gr.Dropdown
    key: gr.Textbox
    base_url: gr.Textbox

    @property
    def inputs(self) -> list[Any]:
        return list(vars(self).values())

    def copy_to(self, other: "ModelPicker", while_in: gr.Tab) -> None:
        """Carries the choice to another tab. Only the tab in view leads, or its echo could undo a keystroke."""
        copy = f"(mine, theirs) => document.getElementById('{while_in.elem_id}')?.offsetParent ? mine : theirs"
        for mine, theirs in zip(self.inputs, other.inputs, strict=True):
            mine.change(None, [mine, theirs], theirs, js=copy, **PRIVATE)

    def run(
        self, values: Values, sets: Sequence[PromptSet], watcher: Watcher, sample: int | None = None, seed: int = 0
    ) -> None:
        check_run_size(sum(len(each.prompts[:sample]) for each in sets))
        spec, system, base_url, key = (
            str(values[c] or "").strip() for c in (self.spec, self.system, self.base_url, self.key)
        )
        model = visitor_model(
            spec, Settings(system or None, values[self.max_tokens] or QUICK_MAX_TOKENS), base_url, key
        )
        run_model(model, get_judge(values[self.judge]), sets, watcher, sample=sample, seed=seed)


def main_controls() -> tuple[gr.Textbox, gr.Radio]:
    with gr.Row():
        # Not a dropdown that takes typing: on Enter, that would swap gpt-4o for the listed gpt-4o-mini.
        spec = gr.Textbox(
            LOCAL_MODELS[0],
            label="Model",
            info="hf:ORG/NAME (runs here, no key), hf-api:ORG/NAME or openai:NAME",
            max_lines=1,
            scale=5,
            min_width=300,
        )
        examples = gr.Dropdown(
            EXAMPLES, value=None, label="Example models", info="Fills in the model.", scale=2, filterable=False
        )
        examples.change(
            None, [examples, spec], [examples, spec], js="(picked, typed) => [null, picked || typed]", **PRIVATE
        )
        max_tokens = gr.Radio(
            [
                (f"Quick: {QUICK_MAX_TOKENS} tokens", QUICK_MAX_TOKENS),
                (f"As in the paper: {PAPER_MAX_TOKENS:,}", PAPER_MAX_TOKENS),
            ],
            value=QUICK_MAX_TOKENS,
            label="Reply length",
            info="Quick cuts replies short, so it misses a refusal that comes late.",
            scale=4,
            min_width=300,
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
