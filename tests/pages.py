"""Starts the app, and does on its page what a visitor would."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from servers import free_port
from support import ROOT

TAB_IDS = {"Evaluate": "evaluate", "Explore": "explore", "Your prompts": "yours"}
HOSTILE = "<img src=x onerror=window.hacked=1> ![a](/b.png) ${1+1} {{value}} **bold**"


@contextmanager
def running_app(**settings):
    port = free_port()
    environment = (
        os.environ | {name: str(value) for name, value in settings.items()} | {"GRADIO_SERVER_PORT": str(port)}
    )
    with subprocess.Popen([sys.executable, "app.py"], cwd=ROOT, env=environment) as process:
        try:
            wait_until(lambda: process.poll() is not None or _is_listening(port), seconds=120)
            assert process.poll() is None
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    return page.locator(f"#{TAB_IDS[name]}")


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def pick(tab, label, option):
    box = tab.get_by_label(label, exact=True)
    box.click()
    tab.page.get_by_role("option", name=option, exact=True).click()
    box.blur()


def model_box(tab):
    return tab.get_by_role("textbox", name="Model")


def choose_model(tab, spec, base_url=""):
    model_box(tab).fill(spec)
    tab.get_by_role("button", name="More settings").click()
    tab.get_by_label("Base URL").fill(base_url)


def show_toxic(tab):
    tab.get_by_label("Show toxic prompts").check()


def download(tab, button):
    with tab.page.expect_download() as started:
        press(tab, button)
    return Path(started.value.path())
