"""Exported pages in Chromium."""

import re
import shutil
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from igroteka.hdl.load import load
from igroteka.hdl.machines import CATALOGUE
from igroteka.scripts.web import shelf_to_html, to_html

PHONE = {"width": 375, "height": 667}
expect.set_options(timeout=60_000)


@cache
def page_of(name, language="en"):
    if name == "all":
        return shelf_to_html({name: load(name) for name in CATALOGUE}, language=language)
    return to_html(load(name), language=language)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def trouble():
    """Errors on the console, and requests beyond the file. Any that a test leaves here fails it."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def visit(browser, trouble, tmp_path):
    """Opens the page of a machine, or of its name, on a screen of a phone's size."""
    contexts = []

    def visit(machine, language="en", *, link="", script="", **device):
        text = page_of(machine, language) if isinstance(machine, str) else to_html(machine, language=language)
        file = tmp_path / f"page{len(contexts)}.html"
        file.write_text(text, encoding="utf-8")
        contexts.append(browser.new_context(**{"viewport": PHONE} | device))
        page = contexts[-1].new_page()
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))
        page.add_init_script(script)
        page.goto(file.as_uri() + link)
        if link or machine != "all":
            await_power(page)
        return page

    yield visit
    for context in contexts:
        context.close()


def await_power(page):
    expect(page.locator(".time")).to_have_text(re.compile(r"\d"))


def showing(page, name):
    return page.locator(f'[data-shows="{name}"]').filter(visible=True)


def expect_lamp(page, name, state):
    expect(showing(page, name).get_by_role("img")).to_have_attribute("aria-label", state)


def expect_status(page, text):
    expect(page.locator(".status")).to_contain_text(text)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)
