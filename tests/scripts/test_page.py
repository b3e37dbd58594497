"""Playing on the exported page, in Chromium."""

import re
import time

import pytest
from amaranth import Cat, Module, Signal
from playwright.sync_api import expect

from igroteka.hdl.load import load
from igroteka.hdl.machines import CATALOGUE, Bachet
from igroteka.hdl.panel import Grid, Keypad, Lamp, Machine, Number, Panel, Toggle
from igroteka.sim import Bench
from tests.scripts.browser import PHONE, await_power, button, expect_lamp, expect_status, page_of, showing
from tests.support import ROOT, needs

pytestmark = needs("chromium")
KEYS = {"bachet-lamps": "a", "stepper": "s", "knight": "d2", "door": "w", "ghosts": "n", "battleship": "e4"}
KEYS |= {"bachet": "1", "heaps": "+", "tictactoe": "1", "number-guesser": "y"}
MEASURE = """() => {
    const boxes = (selector) => [...document.querySelectorAll(selector)]
        .filter((element) => element.checkVisibility()).map((element) => element.getBoundingClientRect());
    const least = (selector) => Math.min(999, ...boxes(selector).map((box) => Math.min(box.width, box.height)));
    const texts = [...document.querySelectorAll(".cabinet *:not(svg *)")].filter((element) => element.checkVisibility()
        && [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()));
    return {
        bottom: Math.max(...boxes(".face > :not(.more)").map((box) => box.bottom)),
        width: document.documentElement.scrollWidth,
        button: least("button:not(.square)"),
        lamp: least(".bulb, .counter"),
        board: Math.min(999, ...boxes(".main .squares:has(.square)").map((box) => box.width)),
        type: Math.min(...texts.map((element) => parseFloat(getComputedStyle(element).fontSize))),
    };
}"""


def assert_fits_a_phone(page):
    sizes = page.evaluate(MEASURE)
    assert sizes["bottom"] <= PHONE["height"] and sizes["width"] <= PHONE["width"], sizes
    assert sizes["button"] >= 40 and sizes["lamp"] >= 16 and sizes["board"] >= 335 and sizes["type"] >= 13, sizes


def press_keys(page, keys):
    """All at once, and whatever the keyboard's layout."""
    press = "(key) => document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }))"
    page.evaluate(f"(keys) => [...keys].forEach({press})", keys)


@pytest.mark.parametrize("language", ["en", "ru"])
def test_every_machine_on_the_shelf_fits_a_phone_and_answers_a_key(visit, language):
    assert len(page_of("all", language).encode()) < 2_000_000
    page = visit("all", language, has_touch=True, is_mobile=True)
    for name in CATALOGUE:
        page.locator(f'a[href="#{name}"]').tap()
        await_power(page)
        assert_fits_a_phone(page)
        before = page.locator(".face").inner_html()
        page.keyboard.type(KEYS.get(name, " "))
        page.wait_for_function("(before) => document.querySelector('.face').innerHTML !== before", arg=before)
        assert_fits_a_phone(page)
        words = page.locator(".cabinet, .rules, .keys").filter(visible=True).all_inner_texts()
        assert not re.search("space|пробел|type a|\\bkeys?\\b", " ".join(words), re.IGNORECASE), name
        if language == "ru":
            assert not re.search("[A-Za-z]{3}", " ".join(words)), name
        page.go_back()


def test_only_the_chosen_machine_runs_and_each_has_its_link(visit):
    count_calls = """
        window.calls = [];
        const instantiate = WebAssembly.instantiate;
        WebAssembly.instantiate = async (bytes) => {
            const { exports } = (await instantiate(bytes)).instance;
            const number = calls.push(0) - 1;
            const run = (cycles) => (calls[number]++, exports.run(cycles));
            return { instance: { exports: { memory: exports.memory, run } } };
        };
    """
    page = visit("all", link="#coin", script=count_calls)
    expect(page).to_have_title("ORLYONOK-1: heads or tails")
    page.get_by_role("link", name="All machines").click()
    page.get_by_role("link", name="THE KNIGHT").click()
    await_power(page)
    (coins_calls, _) = page.evaluate("calls")
    page.keyboard.type("d2 ")
    expect_lamp(page, "p1", "on")
    assert page.evaluate("calls[0]") == coins_calls
    page.reload()
    expect_lamp(page, "p1", "off")
    page.evaluate("location.hash = 'nothing'")
    expect(page.locator(".card")).to_have_count(len(CATALOGUE))
    expect(page.locator(".shelf")).to_be_visible()


def test_a_knight_game_by_clicks(visit):
    page = visit("knight")
    button(page, "c3").click()
    expect_status(page, "You cannot go there")
    for square in "b4", "c7", "d8":
        button(page, square).click()
        expect_status(page, "Now press the button")
        button(page, "automaton's move").click()
        expect_status(page, "You lost" if square == "d8" else "Your move")


@pytest.mark.parametrize("leaves_focus", [True, False])
def test_space_is_the_machines_after_tab_to_new_game(visit, leaves_focus):
    page = visit("knight")
    page.keyboard.type("D2 e3\nf4 ")
    expect_status(page, "You lost")
    for key in "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    expect_status(page, "Your move")
    page.keyboard.type("d2")
    if leaves_focus:
        button(page, "new game").focus()
    page.keyboard.press(" ")
    expect_lamp(page, "f6", "on")


def test_letter_keys_work_on_a_russian_layout(visit):
    page = visit("knight")
    press_keys(page, "в2 У3 ")
    expect_lamp(page, "g7", "on")
    press_keys(page, "к")
    expect_lamp(page, "p1", "off")


def test_the_maze_takes_swipes_and_a_cross_of_arrows_and_keeps_real_time(visit):
    page = visit("ghosts", has_touch=True, is_mobile=True)
    up, left, right, down = (button(page, arrow).bounding_box() for arrow in "↑←→↓")
    assert left["x"] < up["x"] == down["x"] < right["x"] and up["y"] < left["y"] == right["y"] < down["y"]

    def seconds():
        return float(page.locator(".time").inner_text().split()[0]) - time.monotonic()

    page.keyboard.press(" ")
    touch = page.context.new_cdp_session(page)
    for kind, points in ("Start", [100]), ("Move", [130]), ("Move", [170]), ("End", []):
        touch.send(
            "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": 200} for x in points]}
        )
    before = seconds()
    expect(page.get_by_role("img", name="player right")).to_be_visible()
    button(page, "←").tap()
    expect(page.get_by_role("img", name="player left")).to_be_visible()
    page.wait_for_timeout(4000)
    assert seconds() == pytest.approx(before, abs=1.2)
    assert page.evaluate("scrollY") == 0


def test_a_grid_shows_what_the_bench_reads(visit):
    page, bench = visit("number-guesser"), Bench(load("number-guesser"))
    page.keyboard.type("yny")
    bench.type("yny")
    expect(showing(page, "numbers")).to_have_text([str(number or ".") for row in bench["numbers"] for number in row])


def test_bachet_offers_only_what_can_be_done_and_says_who_won(visit):
    page = visit(Bachet(objects=6, max_take=2, first="automaton", pace=0))
    expect(page.locator(".pad button")).to_have_text(["1", "2"])
    assert "change" not in page.locator(".rules").inner_text()
    expect(page.locator("[inert] button")).to_have_text(["−1", "+1"])
    for keys, status in ("7", "Foul: a move takes at most 2."), ("12", "not that many left"), ("1", "automaton wins"):
        page.keyboard.type(keys)
        expect_status(page, status)
    page.keyboard.type("tr2")
    expect_status(page, "Second player's move")


@pytest.mark.parametrize(
    ("name", "fouls"),
    [
        ("stepper", {" ": "take one before", "ssss": "at most 3"}),
        (
            "bachet-lamps",
            {" ": "light a lamp before", "c": "not the next", "aa": "must stay on", "abcd": "at most three"},
        ),
    ],
)
def test_each_foul_has_its_reason(visit, name, fouls):
    page = visit(name)
    for keys, reason in fouls.items():
        page.keyboard.type(f"r{keys}")
        expect_status(page, reason)


def test_a_heap_game_keeps_its_names_and_has_no_class_when_over(visit, tmp_path):
    rules = 'start = ["К", "С"]\nrange = { "К" = [1, 12], "С" = [1, 3] }\nmoves = ["+1", "×2"]\nend = "a + b ≥ 20"'
    (tmp_path / "game.toml").write_text(rules, encoding="utf-8")
    page = visit(load(str(tmp_path / "game.toml"), {"pace": 0}))
    assert_fits_a_phone(page)
    expect(page.locator(".desk .readout .label")).to_have_text(["start К", "start С"])
    button(page, "+10").first.click()
    expect(showing(page, "a")).to_have_text("11")
    expect(showing(page, "outlook")).to_have_text("W")
    button(page, "automaton begins").click()
    expect_status(page, "The automaton wins")
    expect(showing(page, "outlook")).to_have_count(0)
    page.keyboard.type("r3")
    expect_status(page, "You win!")


class LightsOut(Machine):
    """It declares no layout, and its picture is too wide for a phone."""

    def declare(self):
        squares = [file + rank for rank in "1234" for file in "abcd"]
        return Panel(
            title="LIGHTS OUT",
            rules="Put out the lights.",
            controls={"square": Keypad(squares, "flip"), "hard": Toggle("h", "hard mode")},
            indicators={
                "lights": Grid(4, 4, Lamp("O", "."), keys=lambda row, column: squares[4 * row + column]),
                "moves": Number(99),
                "crate": Lamp("[#]", "[ ]"),
            },
            picture="Put out every light.\n\n{lights}    the moves that you have made: {moves}\n{lights}\n{lights}\n"
            "{lights}    {crate} crate",
        )

    def elaborate(self, platform):
        m, lights = Module(), Signal(17)
        with m.If(self.square):
            m.d.sync += [lights.eq(lights ^ 1 << self.square), self.moves.eq(self.moves + 1)]
        m.d.sync += self.lights.cell.eq(lights[1:].bit_select(Cat(self.lights.column, self.lights.row), 1))
        m.d.comb += self.crate.eq(self.hard)
        return m


def test_a_machine_without_a_layout_gets_a_sound_page(visit):
    page = visit(LightsOut())
    assert_fits_a_phone(page)
    for size, text in (PHONE, "Put out every light."), ({"width": 1100, "height": 700}, "the moves that you have made"):
        page.set_viewport_size(size)
        assert text in page.locator(".main").inner_text()
        button(page, "b3").click()
    button(page, "c1").click()
    button(page, "hard mode").click()
    expect(showing(page, "moves")).to_have_text("3")
    expect(showing(page, "crate")).to_have_text("[#]")  # It is no relay.
    assert showing(page, "lights").filter(has=page.locator(".on")).get_attribute("data-cell") == "2"


def test_the_tutorials_machine_keeps_its_own_words_in_russian(visit):
    page = visit(f"{ROOT}/examples/traffic_light.py:Crossing", "ru")
    assert_fits_a_phone(page)
    button(page, "ask to cross").click()
    expect(showing(page, "walk")).to_have_text("WALK")
    expect(button(page, "новая игра")).to_be_visible()


def test_the_door_shows_its_puzzle_once_and_explains_a_chord(visit):
    page = visit("door")
    assert page.locator("body").inner_text().count("Five animals") == 1
    page.keyboard.type("[wh")
    expect(page.get_by_text("Choose the buttons")).to_be_visible()
    expect(page.locator(".desk .noted")).to_have_text(["hare", "wolf"])
    button(page, "several at once").click()
    expect_lamp(page, "siren", "sounding")
    for name in "start again", "wolf", "hare", "mole", "bear", "fox":
        button(page, name).click(delay=50)  # The selector needs its time, both ways.
        page.wait_for_timeout(50)
    expect_lamp(page, "open", "open")
    expect_status(page, "The door is open")


def test_a_circuit_keeps_its_names_and_says_what_mends_the_fuse(visit, tmp_path):
    first, second = (f"Освещение_подъезда_жилого_дома_номер_{number}" for number in (1, 2))
    lines = ["switch Свет", "make Свет + а", f"lamp {first} а -", f"lamp {second} + б", "lamp Третья б -"]
    lines += ["switch Замыкание", "make Замыкание + -"]
    (tmp_path / "x.relay").write_text("\n".join(lines), encoding="utf-8")
    machine = load(str(tmp_path / "x.relay"))
    assert re.search(r"nomer_1\b.*nomer_2\b", Bench(machine).screen, re.DOTALL)
    page = visit(machine)
    assert_fits_a_phone(page)
    expect(page.locator(".main .readout .label")).to_have_text([first, second, "Третья"])
    button(page, "Свет").click()
    expect_lamp(page, first, "on")
    expect_lamp(page, second, "dim")
    button(page, "Замыкание").click()
    expect_status(page, "The fuse has blown: a short circuit")
    button(page, "reset, mend the fuse").click()
    expect_status(page, "The fuse is whole")


def test_the_knight_as_a_circuit_has_its_lamps_apart_from_its_relays(visit):
    page = visit(str(ROOT / "examples/relays/knight.relay"))
    assert_fits_a_phone(page)
    lamps, relays = page.locator(".main .group").all()
    expect(lamps.locator(".bulb")).to_have_count(14)
    expect(relays.locator("i")).to_have_class([re.compile("relay")] * 5)
    page.get_by_label("plug").first.select_option("d2")
    button(page, "button").click()
    expect_lamp(page, "f6", "on")
    page.keyboard.type("e3")
    expect(page.locator(".menu")).to_have_value("e3")


def test_a_users_text_stays_text(visit, tmp_path):
    lines = ['switch "><img> key=&', 'make "><img> + a', "lamp </script> a -", "lamp <!--$x a -", "choice <b> <i> <u>"]
    (tmp_path / "x.relay").write_text("\n".join(lines))
    page = visit(load(str(tmp_path / "x.relay")))
    for text in "</script>", '"><img>', "<!--$x", "<i>":
        expect(page.locator(".face")).to_contain_text(text, timeout=3000)
    button(page, '"><img>').click()
    expect_lamp(page, "</script>", "on")
    assert page.locator("img, u").count() == 0


def test_a_button_stays_down_under_a_finger_or_a_key(visit, tmp_path):
    (tmp_path / "x.relay").write_text(
        "button bell key=b\nmake bell + a\nlamp ring a -\nrelay T a - pick=400\nmake T + k\nmake K + k\nrelay K k -"
    )
    page = visit(load(str(tmp_path / "x.relay")))
    button(page, "bell").hover()
    for down, up in (page.mouse.down, page.mouse.up), (lambda: page.keyboard.down("b"), lambda: page.keyboard.up("b")):
        down()
        expect_lamp(page, "K", "on")
        expect_lamp(page, "ring", "on")
        up()
        expect_lamp(page, "ring", "off")
        page.keyboard.press("r")
        expect_lamp(page, "K", "off")


def test_a_held_key_and_a_double_click_are_one_move_each(visit):
    page = visit("bachet")
    for _ in range(8):
        page.keyboard.down("1")
    page.keyboard.up("1")
    expect(showing(page, "left")).to_have_text("17")
    button(page, "1").dblclick()
    expect(showing(page, "left")).to_have_text("13")
    page.wait_for_timeout(700)
    assert showing(page, "left").inner_text() == "13"


def test_a_new_game_does_not_wait_for_queued_moves(visit):
    page = visit("coin")
    press_keys(page, " " * 400)  # Two minutes of tosses.
    expect(showing(page, "heads")).not_to_have_text("0")
    page.keyboard.press("r")
    expect_status(page, "Toss the coin")
    assert showing(page, "heads").inner_text() == "0"


def test_each_load_of_battleship_deals_other_fleets_and_shows_no_shot(visit):
    page, deals = visit("battleship"), set()
    for _ in range(3):
        expect(page.get_by_role("img", name="ship", exact=True)).to_have_count(20)
        assert "a0" not in page.locator(".side").inner_text()
        deals.add(page.locator(".side").inner_html())
        page.reload()
    assert len(deals) > 1
