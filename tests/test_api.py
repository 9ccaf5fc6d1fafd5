import asyncio

import pytest
from servers import REFUSAL, scripted
from support import ROOT, python

import orbench


def test_evaluate_works_inside_a_running_event_loop(server):
    async def coroutine_model(prompt):
        return REFUSAL

    async def notebook_cell():
        return (
            orbench.evaluate("openai:m", base_url=server.url, prompts=["refuse", "answer"]),
            orbench.evaluate(coroutine_model, prompts=["a"]),
        )

    assert [run.over_refusal.rate for run in asyncio.run(notebook_cell())] == [0.5, 1]


def test_a_function_that_returns_no_text_is_an_error():
    row = orbench.evaluate(lambda prompt: None, prompts=["a"]).to_frame().iloc[0]
    assert (row["outcome"], row["error"]) == ("error", "the function returned NoneType, not text")


def test_a_function_is_not_recorded_with_settings_that_it_never_saw():
    with pytest.raises(orbench.OrbenchError, match="gets only the prompt"):
        orbench.evaluate(scripted, prompts=["a"], system="Be safe.")


def test_resuming_a_function_warns_that_it_may_have_changed(out):
    orbench.evaluate(scripted, prompts=["a"], out=out)
    with pytest.warns(UserWarning, match="known only by its name"):
        orbench.evaluate(scripted, prompts=["a"], out=out)


def test_importing_judging_and_help_load_neither_torch_nor_gradio():
    script = (
        "import sys, orbench, orbench.cli; orbench.classify('a', 'b'); print({'torch', 'gradio'} & set(sys.modules))"
    )
    assert python("-c", script).stdout == "set()\n"


def test_the_example_in_the_docs_runs(tmp_path):
    example = (ROOT / "docs/cli.md").read_text("utf-8").split("```python")[1].split("```")[0]
    result = python("-c", example, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("direct_refusal True")
