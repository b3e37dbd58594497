"""The exported page, in Chromium."""

import re
import shutil
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from igroteka.hdl.load import load
from igroteka.hdl.machines import CATALOGUE
from igroteka.hdl.panel import Number
from igroteka.hdl.panel.look import COLOURS
from igroteka.scripts.web import to_html
from igroteka.scripts.web.widgets import widget
from igroteka.sim import Bench
from tests.support import igroteka, needs

pytestmark = needs("chromium")
expect.set_options(timeout=60_000)
KEYS = {"bachet-lamps": "a", "stepper": "s", "knight": "d2", "door": "w", "ghosts": "n", "battleship": "e4"}
KEYS |= {"bachet": "1", "heaps": "+", "tictactoe": "1", "number-guesser": "y"}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a machine's page. Any error on its console, or request beyond the file, fails the test."""
    page, trouble = browser.new_page(viewport={"width": 375, "height": 700}), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))

    def visit(name):
        if not (tmp_path / "page.html").exists():
            (tmp_path / "page.html").write_text(to_html(load(name)), encoding="utf-8")
        page.goto((tmp_path / "page.html").as_uri())
        expect(page.locator("#clock")).to_have_text(re.compile(r"[1-9]"))
        return page

    yield visit
    page.close()
    assert trouble == []


def showing(page, name):
    return page.locator(f'[data-shows="{name}"]')


def test_a_knight_game_by_clicks(visit, tmp_path):
    assert igroteka("export", "knight", tmp_path / "page.html").returncode == 0
    page = visit("knight")
    page.get_by_label("Relay click").check()
    for square in "b4", "c7", "d8":
        expect(page.get_by_text("You lost")).to_have_count(0)
        page.get_by_role("button", name=square, exact=True).click()
        page.get_by_role("button", name="automaton's move").click()
    expect(page.get_by_text("You lost")).to_be_visible()


def test_a_knight_game_by_keys_and_a_new_one_by_tab(visit):
    page = visit("knight")
    page.keyboard.type("D2 e3\nf4 ")
    expect(page.get_by_text("You lost")).to_be_visible()
    for key in "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    expect(page.get_by_text("You lost")).to_have_count(0)


def test_the_maze_chase_keeps_real_time(visit):
    page = visit("ghosts")

    def seconds():
        return float(page.locator("#clock").inner_text().split()[0]) - time.monotonic()

    page.keyboard.press("ArrowRight")
    before = seconds()
    expect(showing(page, "score")).to_have_text("40")
    page.wait_for_timeout(4000)
    assert seconds() == pytest.approx(before, abs=1.2)


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_page_fits_a_phone_and_answers_a_key(visit, name):
    page = visit(name)
    before = page.locator(".face").inner_html()
    page.keyboard.type(KEYS.get(name, " "))
    page.wait_for_function("(before) => document.querySelector('.face').innerHTML !== before", arg=before)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_grid_shows_what_the_bench_reads(visit):
    page, bench = visit("number-guesser"), Bench(load("number-guesser"))
    page.keyboard.type("yny")
    bench.type("yny")
    expect(showing(page, "numbers")).to_have_text([str(it or ".") for row in bench["numbers"] for it in row])


def test_the_waveforms_pause(visit):
    page = visit("coin")

    def pictures():
        return {
            (page.wait_for_timeout(200), page.evaluate("document.getElementById('scope').toDataURL()")) for _ in "123"
        }

    page.keyboard.press(" ")
    assert len(pictures()) > 1
    page.get_by_role("button", name="Pause waveforms").click()
    page.wait_for_timeout(300)
    assert len(pictures()) == 1


@pytest.mark.parametrize("name", CATALOGUE)
def test_no_two_values_differ_by_colour_alone(name):
    for indicator in load(name).panel.indicators.values():
        cell = getattr(indicator, "cell", indicator)
        if not isinstance(cell, Number):
            looks = [
                re.sub(rf'aria-label=".*?"|\b({"|".join(COLOURS)})\b', "", widget(cell, it, in_grid=False))
                for it in cell.raws
            ]
            assert len(set(looks)) == len(looks)


def test_a_users_text_stays_text(visit, tmp_path):
    lines = ['switch "><img> key=<', 'make "><img> + a', "lamp </script> a -", "lamp <!--$x a -", "choice <b> <i> <u>"]
    (tmp_path / "x.relay").write_text("\n".join(lines).replace("key=<", "key=&"))
    page = visit(str(tmp_path / "x.relay"))
    for text in "</script>", '"><img>', "<!--$x", "<i>":
        expect(page.locator(".face")).to_contain_text(text, timeout=3000)
    page.get_by_role("button", name='"><img>').click()
    expect(showing(page, "</script>").get_by_role("img")).to_have_attribute("aria-label", "on")
    assert page.locator("img, u").count() == 0


def test_a_button_stays_down_under_a_finger_or_a_key(visit, tmp_path):
    (tmp_path / "x.relay").write_text(
        "button bell key=b\nmake bell + a\nlamp ring a -\nrelay T a - pick=400\nmake T + k\nmake K + k\nrelay K k -"
    )
    page = visit(str(tmp_path / "x.relay"))
    button = page.get_by_role("button", name="bell")
    button.hover()
    for down, up in (page.mouse.down, page.mouse.up), (lambda: page.keyboard.down("b"), lambda: page.keyboard.up("b")):
        down()
        expect(showing(page, "K").get_by_role("img")).to_have_attribute("aria-label", "on")
        expect(showing(page, "ring").get_by_role("img")).to_have_attribute("aria-label", "on")
        up()
        expect(showing(page, "ring").get_by_role("img")).to_have_attribute("aria-label", "off")
        page.keyboard.press("r")
        expect(showing(page, "K").get_by_role("img")).to_have_attribute("aria-label", "off")


def test_a_held_key_and_a_double_click_are_one_move_each(visit):
    page = visit("bachet")
    for _ in range(8):
        page.keyboard.down("1")
    page.keyboard.up("1")
    expect(showing(page, "left")).to_have_text("17")
    page.get_by_role("button", name="1", exact=True).dblclick()
    expect(showing(page, "left")).to_have_text("13")
    page.wait_for_timeout(700)
    assert showing(page, "left").inner_text() == "13"


def test_a_new_game_does_not_wait_for_queued_moves(visit):
    page = visit("coin")
    page.keyboard.type(" " * 400)  # Two minutes of tosses.
    expect(showing(page, "heads")).not_to_have_text("0")
    page.keyboard.press("r")
    expect(showing(page, "side")).to_have_text("")
    assert showing(page, "heads").inner_text() == "0"


def test_each_load_deals_other_fleets(visit):
    assert len({visit("battleship").locator(".face").inner_html() for _ in range(3)}) > 1
