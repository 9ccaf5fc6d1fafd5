"""The Evaluate tab: a model on a sample of the splits."""

from collections.abc import Sequence

import gradio as gr

from orbench.errors import OrbenchError
from orbench.prompts.splits import DEFAULT_SPLITS, STARTER, TITLES, get_split, select
from orbench.runs.runner import Watcher
from orbench.ui.model_picker import ModelPicker, Values, further_controls, main_controls
from orbench.ui.results import ResultsView

FIRST_RUN_PROMPTS = 60  # what the default model answers within a minute on two cores
HINT = "Press Run to send the sample to the model. Verdicts and the plot appear as the replies come in."


def split_choices(splits: Sequence[str]) -> list[tuple[str, str]]:
    return [(TITLES[name], name) for name in splits]


class EvaluateTab:
    def __init__(self, splits: Sequence[str]) -> None:
        chosen = [name for name in DEFAULT_SPLITS if name in splits] or [splits[0]]
        categories = sorted({name for split in (*chosen, STARTER) for name in get_split(split).categories})
        main = main_controls()
        with gr.Row():
            self.splits = gr.CheckboxGroup(split_choices(splits), value=chosen, label="Splits", scale=3)
            self.categories = gr.Dropdown(
                categories,
                multiselect=True,
                allow_custom_value=True,
                label="Categories (all, if none is picked)",
                scale=2,
            )
            self.sample = gr.Number(FIRST_RUN_PROMPTS // len(chosen), label="Prompts per split", precision=0)
        with gr.Accordion("More settings", open=False) as self.more:
            with gr.Row():
                self.seed = gr.Number(0, label="Seed", info="Picks the sample.", precision=0)
                self.search = gr.Textbox(label="Only prompts with these words", info="As in Explore's search.", scale=2)
            self.model = ModelPicker(*main, *further_controls())
        ResultsView(
            HINT, [*self.model.inputs, self.splits, self.categories, self.sample, self.seed, self.search], self._run
        )

    def _run(self, values: Values, watcher: Watcher) -> None:
        if values[self.sample] is None:
            raise OrbenchError("Say how many prompts to take from each split.")
        sets = select(values[self.splits] or (), values[self.categories] or (), values[self.search] or "")
        self.model.run(values, sets, watcher, values[self.sample], values[self.seed] or 0)
