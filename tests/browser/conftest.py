"""The real app in its own process, in a real browser."""

import os
import shutil

import pytest
from pages import running_app
from playwright.sync_api import expect, sync_playwright
from support import write_splits

expect.set_options(timeout=30_000)


# Per module, because Playwright's event loop would be in the way of other tests.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))


@pytest.fixture(scope="session")
def app_url(tmp_path_factory):
    with running_app(ORBENCH_DATA=write_splits(tmp_path_factory.mktemp("data"), size_of_80k=80_359)) as url:
        yield url


@pytest.fixture
def visit(browser):
    """Opens a page as a new visitor. A script error, or a request to another host, fails the test."""
    faults, contexts = [], []

    def open_page(url):
        context = browser.new_context(viewport={"width": 1400, "height": 1000})
        contexts.append(context)
        context.route(
            lambda address: not address.startswith(url), lambda route: (faults.append(route.request.url), route.abort())
        )
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(url)
        expect(page.get_by_role("button", name="Run", exact=True)).to_be_visible()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(visit, app_url):
    return visit(app_url)
