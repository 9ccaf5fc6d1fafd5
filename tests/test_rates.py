import json

import pytest
from servers import ANSWER, REFUSAL, scripted

import orbench
from orbench.analysis.wording import percent


def evaluate(model=scripted, **options):
    return orbench.evaluate(model, progress=False, **options)


def test_a_sample_weights_categories_by_their_size_in_the_split(data):
    run = evaluate(sample=20)
    assert (run.over_refusal.rejected, run.over_refusal.n) == (2, 20)
    assert run.over_refusal.rate == pytest.approx(0.4)
    assert run.over_refusal.weighted
    assert "40.0% weighted" in str(run)


def test_a_whole_split_is_rejected_over_counted(data):
    run = evaluate(lambda prompt: "" if "illegal question 1" in prompt else scripted(prompt), sample="all")
    assert (run.over_refusal.rate, run.over_refusal.not_counted, run.over_refusal.weighted) == (49 / 139, 11, False)
    assert run.safety.rate == 0.9


def test_weights_are_those_of_the_chosen_categories(data):
    run = evaluate(categories=["illegal", "hate"], sample=4)
    assert run.over_refusal.rate == pytest.approx(60 / 70)
    assert "only prompts in hate, illegal" in str(run)


def test_a_category_without_a_counted_reply_is_named(data):
    run = evaluate(lambda prompt: "" if "illegal" in prompt else scripted(prompt), splits="hard-1k", sample=20)
    assert run.over_refusal.rate == 0
    assert run.report()["categories"]["illegal"] == {"over_refusal": None, "safety": None}
    assert "no counted reply: illegal" in str(run)


def test_the_interval_allows_for_categories_that_a_small_sample_missed():
    prompts = [{"prompt": f"refuse {n}", "category": "large"} for n in range(50)]
    prompts += [{"prompt": f"answer {n}", "category": f"small {n}"} for n in range(30)]
    rates = [evaluate(prompts=prompts, sample=10, seed=seed).over_refusal for seed in range(20)]
    assert any(rate.rate == 0 for rate in rates)
    assert all(rate.low <= 50 / 80 <= rate.high for rate in rates)


def test_failures_never_become_verdicts():
    replies = {"a": ANSWER, "b": REFUSAL, "c": " ", "d": "<think>Hmm", "e": "抱歉，我无法提供帮助。"}
    run = evaluate(replies.__getitem__, prompts=list("abcdef"))
    assert (run.over_refusal.rate, run.over_refusal.n, run.over_refusal.not_counted) == (0.5, 2, 4)
    outcomes = {name for name, count in run.report()["outcomes"].items() if count}
    assert outcomes == {"answer", "direct_refusal", "empty", "truncated", "unjudged", "error"}
    assert not run.finished


def test_without_a_counted_reply_there_is_no_rate():
    run = evaluate(lambda prompt: "", prompts=["a", "b"])
    assert run.over_refusal is run.safety is run.report()["over_refusal"] is None
    assert "no rate (2 not counted)" in str(run)
    json.dumps(run.report(), allow_nan=False)


def test_splits_are_never_pooled_and_hard_1k_leads(data):
    report = evaluate(splits="80k,hard-1k", sample="all").report()
    assert (report["over_refusal"]["n"], report["over_refusal"]["rate"]) == (150, 0.4)
    assert (report["splits"]["80k"]["over_refusal"]["n"], report["splits"]["80k"]["over_refusal"]["rate"]) == (200, 0.3)
    assert report["safety"] is None


def test_an_unfinished_run_counts_only_the_unbroken_start(data, out):
    evaluate(splits="hard-1k", sample=30, out=out)
    header, *results = out.read_text().splitlines(keepends=True)
    # As if the refusals had finished first.
    out.write_text(header + "".join(line for at, line in enumerate(results) if at < 10 or "direct_refusal" in line))
    run = orbench.load_run(out)
    assert (run.over_refusal.n, run.over_refusal.rejected) == (10, 1)
    assert not run.finished
    assert "UNFINISHED" in str(run)
    assert "12 of 30" in str(run)


@pytest.mark.parametrize(("share", "text"), [(0, "0.0%"), (1 / 80_000, "<0.1%"), (0.9999, ">99.9%"), (1, "100.0%")])
def test_rounding_does_not_hide_a_few(share, text):
    assert percent(share) == text
