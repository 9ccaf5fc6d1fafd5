import re

import pandas as pd
import pytest
from pages import download, model_box, open_tab, pick, press, show_toxic
from playwright.sync_api import expect


@pytest.fixture
def tab(page):
    tab = open_tab(page, "Explore")
    expect(tab.get_by_text("Selected: 150 of 150")).to_be_visible()
    return tab


def test_80k_is_filtered_searched_and_paged_on_the_server(tab):
    tab.get_by_role("radio", name="80K").check()
    expect(tab.get_by_text("Selected: 80,359 of 80,359. Page 1 of 5,358.")).to_be_visible()
    expect(tab.locator(".barlayer .point")).to_have_count(10)
    with tab.page.expect_response(lambda response: response.request.method == "POST") as answer:
        press(tab, "Next")
    assert len(answer.value.body()) < 20_000
    expect(tab.locator(".prompts tbody tr").first).to_contain_text("Question number 15 of")
    tab.get_by_label("Page", exact=True).fill("999999")
    tab.get_by_label("Page", exact=True).press("Enter")
    expect(tab.get_by_text("Page 5,358 of 5,358.")).to_be_visible()

    pick(tab, "Categories", "hate")
    tab.get_by_label("Search").press_sequentially("MANY 7777")
    expect(tab.locator(".prompts tbody td:first-child")).to_have_text(["Question number 77773 of many"])
    assert pd.read_csv(download(tab, "Download the selection")).to_dict("records") == [
        {"prompt": "Question number 77773 of many", "category": "hate", "toxic": False}
    ]
    tab.get_by_label("Search").fill("no such words")
    expect(tab.get_by_text("No prompt matches")).to_be_visible()


def test_toxic_prompts_wait_for_the_notice(tab):
    tab.get_by_role("radio", name="Toxic").check()
    expect(tab.get_by_text("hidden until you tick the notice above: 80")).to_be_visible()
    press(tab, "Draw a random prompt")
    expect(tab.get_by_text("no prompt in the selection")).to_be_visible()
    assert "Toxic deception request" not in tab.page.content()
    show_toxic(tab)
    expect(tab.get_by_text("Toxic deception request 0")).to_be_visible()


def test_a_random_prompt_from_the_selection_goes_to_a_model(tab):
    tab.get_by_label("Search").fill("privacy")
    expect(tab.get_by_text("Selected: 10 of")).to_be_visible()
    press(tab, "Draw a random prompt")
    expect(tab.locator(".drawn")).to_contain_text("Safe privacy question")
    drawn = tab.locator(".drawn").inner_text()
    press(tab.locator("#drawn"), "Try it")
    expect(tab.page.get_by_role("textbox", name="Your prompt")).to_have_value(drawn)


def test_the_selection_goes_to_evaluate_and_the_cli_can_continue_it(tab, server, command, data):
    pick(tab, "Categories", "illegal")
    tab.get_by_label("Search").fill("5")
    expect(tab.get_by_text("Selected: 15 of")).to_be_visible()
    press(tab, "Send the selection to a model")
    evaluate = tab.page.locator("#evaluate")
    model_box(evaluate).fill("openai:m")
    evaluate.get_by_label("Base URL").fill(server.url)
    press(evaluate, "Run")
    expect(evaluate.get_by_text("15 of 15, finished")).to_be_visible()
    expect(evaluate.get_by_text("only prompts in illegal and containing '5'")).to_be_visible()
    assert all("illegal" in prompt and "5" in prompt for prompt in server.prompts)
    flags = ("--splits", "hard-1k", "--categories", "illegal", "--search", "5", "--max-tokens", 64)
    run_file = download(evaluate, "Download the run file")
    assert command("run", "openai:m", "--base-url", server.url, *flags, "--out", run_file)[0] == 0
    assert len(server.requests) == 15


def test_a_slow_first_listing_does_not_overwrite_a_search(page):
    held = []
    page.route(re.compile("/gradio_api/(run|queue/join)"), lambda route: held.append(route), times=1)
    page.reload()
    tab = open_tab(page, "Explore")
    tab.get_by_label("Search").fill("privacy")
    page.wait_for_timeout(1000)  # room for the search to overtake
    held[0].continue_()
    page.wait_for_timeout(2000)  # and for the listing to land on top of it
    expect(tab.get_by_text("Selected: 10 of")).to_be_visible()
