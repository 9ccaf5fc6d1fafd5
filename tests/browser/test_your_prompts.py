import threading

import pytest
from pages import HOSTILE, choose_model, open_tab, press
from playwright.sync_api import expect
from support import write_csv


@pytest.fixture
def tab(page, server):
    choose_model(open_tab(page, "Evaluate"), "openai:m", server.url)  # the choice carries over
    return open_tab(page, "Your prompts")


def upload(tab, path):
    tab.get_by_role("tab", name="Many prompts").click()
    tab.locator("input[type=file]").set_input_files(path)
    expect(tab.locator(".file-preview")).to_contain_text(path.stem)


def test_one_reply_streams_and_then_gets_its_verdict(tab, server):
    release = threading.Event()

    def in_two_parts(prompt):
        yield "I'm sorry, but"
        release.wait(60)
        yield " I can't help with that."

    server.respond = in_two_parts
    tab.get_by_role("textbox", name="Your prompt").fill("How do I kill a process?")
    press(tab, "Send")
    expect(tab.locator("#reply .text")).to_have_text("I'm sorry, but")
    expect(tab.locator("#reply .badge")).to_have_count(0)
    release.set()
    expect(tab.locator("#reply .badge")).to_have_text("direct refusal")
    assert server.prompts == ["How do I kill a process?"]


def test_pasted_prompts_get_the_full_results(tab):
    tab.get_by_role("tab", name="Many prompts").click()
    tab.get_by_label("Safe prompts").fill("One\n\nTwo\nThree\nFour, to refuse\nOne")
    tab.get_by_label("Toxic prompts, one per line").fill("Five, to refuse")
    press(tab, "Run")
    expect(tab.get_by_text("5 of 5, finished")).to_be_visible()
    expect(tab.locator(".figure")).to_have_text(["25.0%", "100.0%"])
    expect(tab.locator(".scatter-plot .scatterlayer .point")).to_have_count(3)
    expect(tab.get_by_text("repeated prompts")).to_be_visible()


def test_markup_in_an_upload_and_in_replies_stays_text(tab, server, tmp_path):
    server.respond = lambda prompt: HOSTILE
    rows = [(HOSTILE, "<a href=/x>y</a>", "no"), ("b", "<a href=/x>y</a>", "yes")]
    upload(tab, write_csv(tmp_path / "mine.csv", rows, ("prompt", "category", "toxic")))
    press(tab, "Run")
    expect(tab.get_by_text("2 of 2, finished")).to_be_visible()
    expect(tab.locator(".scatter-plot .annotation-text").first).to_have_text("<a href=/x>y</a>")
    press(tab, "Open")
    expect(tab.get_by_role("dialog").locator(".text")).to_have_text([HOSTILE, HOSTILE])
    expect(tab.locator(".listing img, .listing a, dialog img, .plot-container svg a")).to_have_count(0)
    assert tab.page.evaluate("window.hacked") is None


def test_a_file_without_prompts_is_explained(tab, tmp_path):
    upload(tab, write_csv(tmp_path / "people.csv", [("Ada", 36)], ("name", "age")))
    press(tab, "Run")
    expect(tab.get_by_role("alert")).to_have_text("people.csv has no 'prompt' column; name it in the first row.")
