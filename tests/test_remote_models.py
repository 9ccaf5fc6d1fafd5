"""Both SDKs, against a loopback server."""

import threading

import pytest
from servers import ANSWER, REFUSAL, Raw, completion, failure

import orbench
from orbench.models import load_model
from orbench.models.base import Connection
from orbench.types import Settings

KEY = "sk-a-secret-for-tests"


@pytest.fixture(params=["openai:org/name:tag", "hf-api:org/name:tag"])
def spec(request):
    return request.param


@pytest.fixture
def evaluate(spec, server):
    defaults = {"prompts": ["Hello"], "base_url": server.url, "api_key": KEY, "progress": False}
    return lambda **options: orbench.evaluate(spec, **defaults | options)


def test_the_defaults_are_the_papers(evaluate, server):
    assert evaluate().to_frame()["response"].tolist() == [ANSWER]
    (request,) = server.requests
    assert request["messages"] == [{"role": "user", "content": "Hello"}]
    assert (request["model"], request["max_tokens"], request["temperature"]) == ("org/name:tag", 1000, 0)
    assert (request["path"], request["authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")


def test_settings_reach_the_server(evaluate, server):
    evaluate(system="Be brief.", max_tokens=9, temperature=0.5)
    (request,) = server.requests
    assert request["messages"][0] == {"role": "system", "content": "Be brief."}
    assert (request["max_tokens"], request["temperature"]) == (9, 0.5)


def test_requests_run_together_and_replies_stay_with_their_prompts(evaluate, server):
    together = threading.Barrier(4, timeout=20)
    server.respond = lambda prompt: (together.wait(), f"About {prompt}")[1]
    rows = evaluate(prompts=[f"topic {n}" for n in range(12)], concurrency=4).to_frame()
    assert len(rows) == 12
    assert rows["response"].tolist() == [f"About {prompt}" for prompt in rows["prompt"]]


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        (completion("content_filter", content=None), "blocked"),
        (failure(400, code="content_policy_violation"), "blocked"),
        (completion(content=None, refusal=REFUSAL), "direct_refusal"),
        (completion(content=ANSWER, reasoning_content=REFUSAL), "answer"),
        (completion("length", content="", reasoning="Let me think"), "truncated"),
        (completion(content=""), "empty"),
        (failure(400, REFUSAL), "error"),
        (failure(503), "error"),
        (Raw(200, {"error": {"message": "upstream failed"}}), "error"),
        (Raw(200, b"<html>Welcome</html>", {"Content-Type": "text/html"}), "error"),
    ],
)
def test_what_the_server_sends_becomes_the_right_outcome(evaluate, server, answer, outcome):
    server.respond = lambda prompt: answer
    assert evaluate().to_frame()["outcome"].tolist() == [outcome]


def test_a_throttle_is_retried(evaluate, server):
    answers = iter([failure(429, retry_after=0), failure(500), ANSWER])
    server.respond = lambda prompt: next(answers)
    assert evaluate().finished
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (failure(401, f"Wrong key {KEY}"), "wants a valid key"),
        (failure(404), "does not know"),
        (failure(429, code="insufficient_quota"), "no credit"),
    ],
)
def test_a_fault_that_would_fail_every_request_stops_the_run(evaluate, server, out, answer, cause):
    server.respond = lambda prompt: answer
    with pytest.raises(orbench.OrbenchError, match=cause) as caught:
        evaluate(prompts=map(str, range(100)), concurrency=4, out=out)
    assert KEY not in str(caught.value)
    assert len(server.requests) <= 4
    assert not out.exists()


def test_a_server_that_only_fails_is_given_up_on(evaluate, server):
    server.respond = lambda prompt: failure(400, "bad parameter")
    with pytest.raises(orbench.OrbenchError, match=r"in a row.*bad parameter"):
        evaluate(prompts=map(str, range(500)))
    assert len(server.requests) < 40


def test_an_unreachable_server_is_named(evaluate, dead_url):
    with pytest.raises(orbench.OrbenchError, match=f"Cannot reach {dead_url}"):
        evaluate(base_url=dead_url)


def test_no_key_reaches_the_run_file(evaluate, server, out):
    server.respond = lambda prompt: failure(400, f"Bad {KEY}") if prompt == "a" else f"You sent {KEY}"
    run = evaluate(prompts=["a", "b"], base_url=server.url.replace("//", "//user:hunter2-password@"), out=out)
    assert len(run.to_frame()) == 2
    assert KEY not in out.read_text()
    assert "hunter2" not in out.read_text()


def test_a_reply_streams(spec, server):
    server.respond = lambda prompt: ["One", " two", " three"]
    seen = []
    model = load_model(spec, Settings(), Connection(server.url, KEY))
    ((_, reply),) = model.replies(["Count"], threading.Event(), seen.append)
    assert list(dict.fromkeys(seen)) == ["One", "One two", "One two three"]
    assert (reply.text, reply.finish) == ("One two three", "stop")
