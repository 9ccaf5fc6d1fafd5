import os
import socket

import pytest
from hypothesis import settings
from servers import ChatServer
from support import write_splits

from orbench import cli
from orbench.models import remote

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "ORBENCH_DATA", "SPACE_ID", "GRADIO_SERVER_NAME", "GRADIO_SHARE"):
    os.environ.pop(name, None)
os.environ.update(HF_UPDATE_DOWNLOAD_COUNTS="0", HF_HUB_DISABLE_TELEMETRY="1", GRADIO_ANALYTICS_ENABLED="False")


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(remote, "RETRY_WAITS", (0.01, 0.01))


@pytest.fixture
def server():
    with ChatServer() as server:
        yield server


@pytest.fixture
def dead_url():
    """A port of our own on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/v1"


@pytest.fixture
def data(tmp_path, monkeypatch):
    folder = tmp_path / "data"
    folder.mkdir()
    monkeypatch.setenv("ORBENCH_DATA", str(folder))
    return write_splits(folder)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run.jsonl"


@pytest.fixture
def command(capsys):
    """Runs the CLI, and gives its exit status, stdout and stderr."""

    def run(*arguments):
        status = cli.main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run
