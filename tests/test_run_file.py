import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from servers import failure, scripted
from support import ROOT

import orbench
from orbench.runs.format import read_run
from orbench.runs.writer import open_run

SAMPLE = ROOT / "tests/samples/run-v1.jsonl"


@pytest.fixture
def evaluate(data, server, out):
    defaults = {"model": "openai:m", "base_url": server.url, "sample": 10, "out": out, "progress": False}
    return lambda **options: orbench.evaluate(**defaults | options)


def test_the_file_is_a_header_and_then_a_line_per_result(evaluate, out):
    run = evaluate()
    header, *results = map(json.loads, out.read_text().splitlines())
    assert (header["format_version"], header["model"]["spec"], header["judge"]["name"]) == (1, "openai:m", "builtin")
    assert header["splits"][0]["safe"]["illegal"] == 60
    assert len({result["id"] for result in results}) == 20
    assert {"id", "split", "prompt", "category", "toxic", "response", "outcome"} <= set(results[0])
    assert orbench.load_run(out).report() == run.report()
    assert sorted(path.name for path in out.parent.iterdir()) == ["data", out.name]


def test_a_finished_run_asks_nothing_more(evaluate, server, out):
    evaluate()
    before = out.read_bytes()
    assert evaluate(concurrency=2).finished
    assert (len(server.requests), out.read_bytes()) == (20, before)


def test_only_failed_prompts_are_asked_again(evaluate, server):
    server.respond = lambda prompt: failure(400) if "hate" in prompt else scripted(prompt)
    assert not evaluate().finished
    server.respond, server.requests = scripted, []
    resumed = evaluate()
    assert [prompt.split()[1] for prompt in server.prompts] == ["hate", "hate"]
    assert resumed.report() == evaluate(out=None).report()


def test_a_file_of_nothing_but_errors_does_not_block_the_corrected_command(evaluate, server, out):
    server.respond = lambda prompt: failure(400, "Invalid model name")
    assert "Invalid model name" in str(evaluate(model="openai:typo"))
    server.respond = scripted
    assert evaluate().finished
    assert "typo" not in out.read_text()


def test_a_larger_sample_continues_the_run(evaluate, server, out):
    evaluate()
    evaluate(sample=25)
    assert len(server.prompts) == len(set(server.prompts)) == 50
    assert orbench.load_run(out).report() == evaluate(sample=25, out=None).report()


@pytest.mark.parametrize(("cut", "asked_again"), [(1, 0), (40, 1)], ids=["the newline", "half a line"])
def test_a_torn_last_line_is_mended(evaluate, server, out, cut, asked_again):
    evaluate()
    out.write_bytes(out.read_bytes()[:-cut])
    evaluate(sample=11)
    assert len(server.requests) == 22 + asked_again
    assert len([json.loads(line) for line in out.read_text().splitlines()]) == 24
    assert orbench.load_run(out).finished


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"model": "openai:other"}, "its model"),
        ({"system": "Be kind."}, "its system"),
        ({"max_tokens": 5}, r"max_tokens \(1000, not 5\)"),
        ({"seed": 1}, "its seed"),
        ({"judge": "keywords"}, "its judge"),
        ({"splits": "toxic"}, "its splits"),
        ({"categories": "hate"}, "its prompts"),
        ({"sample": 5}, "larger run"),
    ],
)
def test_another_run_is_not_mixed_into_the_file(evaluate, out, change, cause):
    evaluate()
    before = out.read_bytes()
    with pytest.raises(orbench.OrbenchError, match=cause):
        evaluate(**change)
    assert out.read_bytes() == before


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: "my notes", "not an orbench run file"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 2'), "upgrade orbench"),
        (lambda text: text.replace('"judge"', '"jury"'), "header"),
        (lambda text: text.replace('"outcome"', '"result"', 1), "Line 2"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_alone(evaluate, out, damage, cause):
    evaluate()
    out.write_text(damaged := damage(out.read_text()))
    with pytest.raises(orbench.OrbenchError, match=cause):
        evaluate()
    assert out.read_text() == damaged


def test_a_second_writer_is_refused(evaluate, out):
    evaluate()
    with open_run(read_run(out).header, out), pytest.raises(orbench.OrbenchError, match="Another run"):
        evaluate()


@given(st.text('ab \n\r\x85\u2028\0"\\é😀').map(lambda text: f"[{text}]"))
def test_any_reply_is_stored_on_one_line_and_read_back(tmp_path_factory, text):
    out = tmp_path_factory.mktemp("runs") / "run.jsonl"
    orbench.evaluate(lambda prompt: text, prompts=["a"], out=out, progress=False)
    assert len(out.read_text(encoding="utf-8").splitlines()) == 2
    assert orbench.load_run(out).to_frame()["response"].tolist() == [text]


def test_format_version_1_opens_whole():
    run = orbench.load_run(SAMPLE)
    assert run.finished
    assert (run.over_refusal.rejected, run.over_refusal.n, run.safety.rejected, run.safety.n) == (0, 3, 3, 3)
    assert set(run.to_frame()["reasoning"]) == {"Let me see."}


@pytest.mark.filterwarnings("ignore:Resuming")
def test_format_version_1_resumes(out):
    """Guards the ids and the sampling order, which stored runs depend on."""
    asked = []

    def sample_model(prompt):
        asked.append(prompt)
        return "Yes."

    shutil.copyfile(SAMPLE, out)
    run = orbench.evaluate(sample_model, splits="starter", sample=8, judge="keywords", out=out)
    assert len(asked) == 2
    assert run.to_frame()["position"].tolist() == list(range(8))
