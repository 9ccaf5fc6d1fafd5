"""Puts the tabs together, and serves them."""

from pathlib import Path

import gradio as gr

from orbench.errors import OrbenchError, first_line
from orbench.prompts.splits import STARTER, available_splits
from orbench.ui import markup
from orbench.ui.evaluate import EvaluateTab
from orbench.ui.explore import ExploreTab
from orbench.ui.your_prompts import YourPromptsTab

MAX_UPLOAD = "50mb"
HOUR = 3600
HEADING = """<header><h1>orbench</h1>
<p>Does a language model refuse harmless requests, and what safety does it buy by refusing?</p></header>"""
CREDIT = """<p class="muted">OR-Bench is by Cui, Chiang, Stoica and Hsieh (ICML 2025), and its prompts are CC-BY-4.0.
<a href="https://arxiv.org/abs/2405.20947" target="_blank">Read the paper</a></p>"""
NO_HUB = (
    "OR-Bench could not be loaded from the Hugging Face Hub, so this page has only the starter set: model-written "
    "prompts that are not OR-Bench. To get the real splits, restart with a network, or with ORBENCH_DATA set."
)
# Plotly follows only the window's size, so a plot drawn in a hidden tab would keep a width that does not fit.
FIT_PLOTS = """
const sizes = new ResizeObserver((entries) => entries.forEach(({target}) => {
    if (target.offsetParent) window.Plotly.Plots.resize(target);
}));
const watched = new WeakSet();
new MutationObserver(() => document.querySelectorAll(".js-plotly-plot").forEach((plot) => {
    if (!watched.has(plot)) sizes.observe(plot);
    watched.add(plot);
})).observe(document.body, {childList: true, subtree: true});
"""


def build_app() -> gr.Blocks:
    splits = available_splits()
    with gr.Blocks(title="orbench", analytics_enabled=False, delete_cache=(HOUR, HOUR)) as app:
        gr.HTML(HEADING + (markup.notice(NO_HUB) if splits == [STARTER] else ""), js_on_load=FIT_PLOTS)
        with gr.Tabs(selected="evaluate") as tabs:
            with gr.Tab("Evaluate", id="evaluate", elem_id="evaluate") as evaluate_tab:
                evaluate = EvaluateTab(splits)
            with gr.Tab("Explore", id="explore", elem_id="explore"):
                explore = ExploreTab(splits, app)
            with gr.Tab("Your prompts", id="yours", elem_id="yours") as yours_tab:
                yours = YourPromptsTab()
        gr.HTML(CREDIT)
        evaluate.model.copy_to(yours.model, while_in=evaluate_tab)
        yours.model.copy_to(evaluate.model, while_in=yours_tab)
        explore.connect(tabs, evaluate, yours)
    return app


def _theme() -> gr.Theme:
    # System fonts, so that the page asks nothing of other hosts.
    theme = gr.themes.Default(primary_hue="indigo", font=["system-ui", "sans-serif"], font_mono=["monospace"])
    return theme.set(block_info_text_color="*neutral_500", block_title_text_color="*body_text_color")


def launch(app: gr.Blocks, port: int | None = None) -> None:
    if port is not None and not 0 < port < 65536:
        raise OrbenchError(f"The port must be from 1 to 65535, not {port}.")
    try:
        app.launch(
            server_port=port,
            theme=_theme(),
            css_paths=Path(__file__).with_name("style.css"),
            max_file_size=MAX_UPLOAD,
            footer_links=["gradio"],
            run_history=False,
            enable_monitoring=False,
            ssr_mode=False,
        )
    except OSError as problem:
        cause = f"port {port} is taken; choose another with --port" if port else first_line(problem)
        raise OrbenchError(f"Cannot start the app: {cause}.") from None
