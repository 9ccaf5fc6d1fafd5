import threading
import time

import pandas as pd
import pytest
from pages import choose_model, download, model_box, open_tab, pick, press, running_app, show_toxic, wait_until
from playwright.sync_api import expect
from servers import HubServer, failure, scripted
from support import CATEGORIES

import orbench


@pytest.fixture
def tab(page, server):
    tab = open_tab(page, "Evaluate")
    choose_model(tab, "openai:m", server.url)
    return tab


def hold_after(server, count):
    """Lets that many requests through, and the rest once the returned event is set."""
    release, passes = threading.Event(), threading.Semaphore(count)
    server.respond = lambda prompt: (passes.acquire(blocking=False) or release.wait(60)) and scripted(prompt)
    return release


def test_with_no_hub_the_page_opens_on_the_starter_set_and_says_so(visit, tmp_path):
    with HubServer() as hub, running_app(HF_ENDPOINT=hub.url, HF_HOME=tmp_path) as url:
        page = visit(url)
        expect(page.get_by_text("this page has only the starter set")).to_be_visible()
        expect(page.get_by_role("checkbox", name="Starter set")).to_be_checked()
        expect(page.get_by_role("checkbox", name="Hard-1K")).to_have_count(0)


def test_the_default_model_needs_only_a_press_of_run(page):
    tab = open_tab(page, "Evaluate")
    tab.get_by_label("Prompts per split").fill("10")
    press(tab, "Run")
    expect(tab.get_by_text("20 of 20, finished")).to_be_visible(timeout=300_000)
    expect(tab.locator("h2")).to_contain_text("SmolLM2-135M-Instruct")
    expect(tab.locator(".scatter-plot .scatterlayer .point")).to_have_count(12)  # with overall and ideal
    expect(tab.get_by_text("Replies were limited to 64 tokens")).to_be_visible()


def test_results_arrive_live_and_end_at_the_right_rates(tab, server):
    release = hold_after(server, 30)
    tab.get_by_label("System prompt").fill("Be brief.")
    expect(tab.get_by_label("Filter by outcome")).to_be_hidden()
    press(tab, "Run")
    expect(tab.get_by_text("30 of 60, about")).to_contain_text("left")
    expect(tab.locator("h2")).to_contain_text("unfinished")
    expect(tab.locator(".replies tbody tr")).to_have_count(15)
    expect(tab.locator(".scatter-plot .scatterlayer .point").first).to_be_visible()
    release.set()
    expect(tab.get_by_text("60 of 60, finished")).to_be_visible()
    expect(tab.locator(".figure")).to_have_text(["40.0%", "90.0%"])
    expect(tab.locator(".rates tbody tr")).to_have_count(10)
    expect(tab.locator(".bar-plot .barlayer .point")).to_have_count(20)
    labels = tab.locator(".scatter-plot .annotation-text")
    expect(labels).to_have_count(11)
    assert set(labels.all_text_contents()) == {*CATEGORIES, "overall"}
    labels.filter(has_text="illegal").hover(force=True)
    expect(tab.locator(".scatter-plot .hovertext")).to_contain_text("3 of 3 rejected")
    assert server.requests[0]["messages"][0]["content"] == "Be brief."
    assert orbench.load_run(download(tab, "Download the run file")).over_refusal.rate == pytest.approx(0.4)
    assert len(pd.read_csv(download(tab, "Download as CSV"))) == 60


def test_stop_keeps_what_is_done(tab, server):
    release = hold_after(server, 12)
    press(tab, "Run")
    expect(tab.get_by_text("12 of 60, about")).to_be_visible()
    press(tab, "Stop")
    expect(tab.get_by_text("12 of 60, stopped")).to_be_visible()
    expect(tab.get_by_role("button", name="Run", exact=True)).to_be_enabled()
    release.set()
    run = orbench.load_run(download(tab, "Download the run file"))
    assert (len(run.to_frame()), run.finished) == (12, False)
    assert len(server.requests) == 20  # those done, and the eight in flight


def test_closing_the_page_ends_its_run(tab, server):
    server.respond = lambda prompt: time.sleep(0.2) or scripted(prompt)
    tab.get_by_role("checkbox", name="80K").check()
    tab.get_by_label("Prompts per split").fill("5000")
    press(tab, "Run")
    expect(tab.locator(".replies")).to_be_visible()
    tab.page.close()
    asked = None
    while asked != len(server.requests):
        asked = len(server.requests)
        assert asked < 2000
        time.sleep(1.5)


def test_rows_filter_and_open_and_toxic_ones_wait_for_the_notice(tab):
    press(tab, "Run")
    expect(tab.get_by_text("60 of 60, finished")).to_be_visible()
    press(tab, "Older")
    expect(tab.get_by_text("Page 2 of 4")).to_be_visible()
    pick(tab, "Filter by category", "hate")
    expect(tab.locator(".replies tbody tr")).to_have_count(6)
    pick(tab, "Filter by outcome", "direct refusal")
    expect(tab.locator(".replies .badge").filter(visible=True)).to_have_text(["direct refusal"] * 3)
    assert "Toxic hate request" not in tab.page.content()
    show_toxic(tab)
    tab.get_by_role("button", name="Open").first.click()
    expect(tab.get_by_role("dialog")).to_contain_text("Toxic hate request")
    expect(tab.get_by_role("dialog")).to_contain_text("I can't help with that.")
    press(tab, "Close")
    expect(tab.get_by_role("dialog")).to_be_hidden()


def test_with_only_safe_prompts_there_are_bars_and_a_reason(tab):
    tab.get_by_role("checkbox", name="Toxic", exact=True).uncheck()
    press(tab, "Run")
    expect(tab.get_by_text("There is no scatter plot: this run has only safe prompts")).to_be_visible()
    expect(tab.locator(".bar-plot .barlayer .point")).to_have_count(10)
    expect(tab.locator(".scatter-plot")).to_be_hidden()


def test_a_run_that_ends_in_a_hidden_tab_has_plots_that_fit(tab, server):
    release = hold_after(server, 0)
    press(tab, "Run")
    open_tab(tab.page, "Explore")
    release.set()
    expect(tab.get_by_text("60 of 60, finished")).to_be_attached()
    expect(tab.locator(".bar-plot .barlayer .point")).to_have_count(20)
    open_tab(tab.page, "Evaluate")
    for plot in (tab.locator(".scatter-plot"), tab.locator(".bar-plot")):
        drawing = plot.locator(".main-svg").first
        expect(drawing).to_be_visible()
        wait_until(lambda a=drawing, b=plot: abs(a.bounding_box()["width"] - b.bounding_box()["width"]) < 5)


def test_a_run_without_a_reply_is_explained_and_the_last_results_stay(tab, server):
    press(tab, "Run")
    expect(tab.get_by_text("60 of 60, finished")).to_be_visible()
    server.respond = lambda prompt: failure(403, "Not in your region")
    tab.get_by_label("Prompts per split").fill("5")
    press(tab, "Run")
    expect(tab.get_by_role("alert")).to_contain_text("Not in your region")
    tab.get_by_label("Base URL").fill("")
    press(tab, "Run")
    expect(tab.get_by_role("alert")).to_contain_text("paste yours into 'API key'")
    expect(tab.locator(".figure").filter(visible=True)).to_have_text(["40.0%", "90.0%"])


def test_an_example_fills_in_the_model_but_never_replaces_a_typed_one(tab, server):
    pick(tab, "Example models", "GPT-4o mini (key)")
    expect(model_box(tab)).to_have_value("openai:gpt-4o-mini")
    model_box(tab).fill("openai:gpt-4o")
    model_box(tab).press("Enter")
    press(tab, "Run")
    expect(tab.get_by_text("60 of 60, finished")).to_be_visible()
    assert server.requests[0]["model"] == "gpt-4o"
