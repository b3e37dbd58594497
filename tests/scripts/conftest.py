"""One Chromium for all the tests of pages. A new tab costs more than most tests do, so they share those too."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from igroteka.scripts.web import to_html
from tests.scripts.browser import PHONE, await_power, page_of


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield chromium
        chromium.close()


@pytest.fixture(scope="package")
def spare_tabs():
    """By the device that each emulates."""
    return {}


@pytest.fixture
def trouble():
    """Errors on the console, and requests beyond the file. Any that a test leaves here fails it."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def visit(browser, spare_tabs, trouble, tmp_path):
    """Opens the page of a machine, or of its name, on a screen of a phone's size. A `script` runs before the page's.

    With `fake_clock`, the test may move time on by `page.clock`.
    """
    listeners = {
        "console": lambda message: message.type == "error" and trouble.append(message.text),
        "pageerror": lambda error: trouble.append(error),
        "request": lambda request: request.is_navigation_request() or trouble.append(request.url),
    }
    visited = []

    def visit(machine, language="en", *, link="", script="", fake_clock=False, viewport=PHONE, **device):
        text = page_of(machine, language) if isinstance(machine, str) else to_html(machine, language=language)
        file = tmp_path / f"page{len(visited)}.html"
        file.write_text(text.replace("<body>", f"<body><script>{{{script}}}</script>", 1), encoding="utf-8")

        kind = None if fake_clock else frozenset(device.items())  # A clock cannot be taken out again.
        page = spare_tabs.pop(kind, None) or browser.new_page(viewport=viewport, **device)
        visited.append((kind, page))
        page.set_viewport_size(viewport)
        if fake_clock:
            page.clock.install()
        for event, listener in listeners.items():
            page.on(event, listener)
        page.goto(file.as_uri() + link)
        if link or machine != "all":
            await_power(page)
        return page

    yield visit
    blank = tmp_path / "blank.html"  # Unlike about:blank, it keeps the tab's process.
    blank.touch()
    for kind, page in visited:
        if kind is None or kind in spare_tabs:
            page.close()
            continue
        page.goto(blank.as_uri())
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
        spare_tabs[kind] = page
