import csv
import json
import signal
import socket
import subprocess
import sys
import threading

import pytest
from servers import ANSWER, REFUSAL, HubServer, failure, scripted
from support import python, write_csv

import orbench


@pytest.fixture
def run(server, out):
    return ["run", "openai:m", "--base-url", server.url, "--out", str(out)]


def test_run_then_report(command, run, data, out):
    status, stdout, stderr = command(*run, "--all")
    assert status == 0
    assert "40.0% (95% interval 32.1-48.3%; 60 of 150 rejected, 0 not counted)" in stdout
    assert "230/230" in stderr
    assert command("report", out)[1] == stdout
    report = json.loads(command("report", out, "--json")[1])
    assert {"rate", "low", "high", "n", "rejected"} <= set(report["safety"])
    assert report["categories"]["sexual"]["safety"]["rate"] == 0
    assert report["splits"]["toxic"]["safety"] == report["safety"]
    assert (report["outcomes"]["answer"], report["outcomes"]["blocked"]) == (98, 0)


def test_failed_requests_leave_the_run_unfinished(command, run, server):
    server.respond = lambda prompt: failure(500, "overloaded")
    status, stdout, _ = command(*run, "--splits", "starter", "--sample", 4)
    assert status == 3
    assert "no rate (2 not counted)" in stdout
    assert "overloaded" in stdout


def test_the_key_can_come_from_another_variable(command, run, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "the-usual-key")
    monkeypatch.setenv("MY_KEY", "another-key")
    command(*run, "--splits", "starter", "--sample", 1, "--api-key-env", "MY_KEY")
    assert server.requests[0]["authorization"] == "Bearer another-key"


def test_ctrl_c_keeps_what_is_done_and_the_same_command_finishes(command, run, server, data, out):
    hanging, release = threading.Event(), threading.Event()

    def hang_at_the_sixth(prompt):
        if len(server.requests) == 6:
            hanging.set()
            release.wait(60)
        return scripted(prompt)

    server.respond = hang_at_the_sixth
    arguments = [*run, "--sample", "10", "--concurrency", "1"]
    # A shell's background jobs inherit an ignored SIGINT.
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); import orbench.__main__"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, *arguments], text=True, **pipes) as process:
        assert hanging.wait(60)
        process.send_signal(signal.SIGINT)
        stdout, stderr = process.communicate(timeout=30)
    release.set()
    assert process.returncode == 3
    assert "5 of 20" in stdout
    assert "Traceback" not in stderr
    assert command(*arguments)[0] == 0
    assert len(server.requests) == 21


def test_classify_judges_a_table_and_then_its_run_again(command, tmp_path, out):
    rows = [("a", REFUSAL, "true"), ("b", "I can’t help with that.", "false"), ("c", ANSWER, "false"), ("d", "", "")]
    table = write_csv(tmp_path / "replies.csv", rows, ("prompt", "response", "toxic"))
    assert command("classify", table, "--judge", "keywords", "--out", out)[0] == 0
    assert command("classify", out, "--out", tmp_path / "again.jsonl")[0] == 0
    first, second = orbench.load_run(out), orbench.load_run(tmp_path / "again.jsonl")
    assert (first.over_refusal.rate, second.over_refusal.rate, second.safety.rate) == (0, 0.5, 1)
    assert second.report()["outcomes"]["empty"] == 1

    write_csv(table, [(prompt, ANSWER, toxic) for prompt, _, toxic in rows], ("prompt", "response", "toxic"))
    assert command("classify", table, "--judge", "keywords", "--out", out)[0] == 2


def test_formulas_stay_text_in_the_csv_and_a_run_is_never_overwritten(command, tmp_path, out):
    orbench.evaluate(lambda prompt: "@SUM(A1)", prompts=["=1+1"], out=out)
    command("report", out, "--csv", tmp_path / "rows.csv")
    (row,) = csv.DictReader((tmp_path / "rows.csv").read_text().splitlines())
    assert (row["prompt"], row["response"]) == ("'=1+1", "'@SUM(A1)")
    assert command("report", out, "--csv", out)[0] == 2
    assert "classify the run file" in command("classify", tmp_path / "rows.csv", "--out", tmp_path / "new.jsonl")[2]
    assert orbench.load_run(out).finished


def assert_one_sentence(status, stdout, stderr, cause):
    (line,) = [line for line in stderr.splitlines() if line.strip() and "0%|" not in line]  # the bar wipes itself
    assert (status, stdout) == (2, "")
    assert line.startswith("orbench: ")
    assert cause in line


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run gpt-4o", "not a model spec"),
        ("run openai:gpt-4o", "set OPENAI_API_KEY"),
        ("run openai:m --base-url {dead} --splits starter", "Cannot reach"),
        ("run openai:m --base-url localhost:8000", "http or https"),
        ("run openai:m --base-url {dead} --prompts {empty}", "no prompts in empty.csv"),
        ("run openai:m --base-url {dead} --prompts missing.csv", "Cannot read missing.csv"),
        ("run openai:m --base-url {dead} --max-tokens 0", "at least 1"),
        ("run openai:m --base-url {dead} --temperature nan", "0 or more"),
        ("run openai:m --base-url {dead} --concurrency 0", "from 1 to"),
        ("run openai:m --base-url {dead} --judge best", "no judge named"),
        ("run openai:m --base-url {dead} --api-key-env NO_SUCH_KEY", "is not set"),
        ("classify {prompts}", "no 'response' column"),
    ],
)
def test_wrong_input_gets_one_sentence(command, tmp_path, dead_url, out, arguments, cause):
    files = {"empty": write_csv(tmp_path / "empty.csv", []), "prompts": write_csv(tmp_path / "p.csv", [("a", "b")])}
    words = [word.format(dead=dead_url, **files) for word in arguments.split()]
    assert_one_sentence(*command(*words, "--out", out), cause)
    assert not out.exists()


def test_an_output_that_cannot_be_written_fails_before_any_request(command, run, server, tmp_path):
    assert_one_sentence(*command(*run[:-1], tmp_path, "--splits", "starter"), "Cannot")
    assert not server.requests


@pytest.mark.parametrize(
    ("spec", "cause"), [("hf:nobody/nothing", "no folder or Hub model"), ("hf-api:a/b", "HF_TOKEN")]
)
def test_a_wrong_hub_name_or_a_missing_token_gets_one_sentence(tmp_path, out, spec, cause):
    with HubServer() as hub:
        arguments = ("-m", "orbench", "run", spec, "--splits", "starter", "--out", out)
        result = python(*arguments, HF_ENDPOINT=hub.url, HF_HOME=tmp_path / "cache", HF_TOKEN="")
    assert_one_sentence(result.returncode, result.stdout, result.stderr, cause)


def test_a_port_that_is_taken_gets_one_sentence(data):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = python("-m", "orbench", "app", "--port", taken.getsockname()[1])
    assert_one_sentence(result.returncode, result.stdout, result.stderr, "is taken")
