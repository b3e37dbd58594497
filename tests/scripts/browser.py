"""Exported pages in Chromium."""

import re
from functools import cache

from playwright.sync_api import expect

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
