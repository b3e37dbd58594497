"""The page's oscilloscope, clock and sound, and what happens when one of them fails."""

import re

import pytest
from amaranth import Module, Signal
from playwright.sync_api import expect

from igroteka.hdl.panel import Lamp, Machine, Panel
from tests.scripts.browser import await_power, button, expect_lamp, expect_status, showing
from tests.support import changes, needs

pytestmark = needs("chromium")
AXIS_PX, ROW_PX = 22, 40
# Notes what the canvas is given to write since it was last cleared, and counts the frames asked for.
SPIES = """
    window.written = [];
    window.requests = 0;
    const pen = CanvasRenderingContext2D.prototype;
    const { fillText, clearRect } = pen;
    pen.fillText = function (text, x, y) { written.push({ text, x, y }); fillText.call(this, text, x, y); };
    pen.clearRect = function (...box) { written = []; clearRect.apply(this, box); };
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (callback) => (requests++, request(callback));
"""


def choose(page, *names):
    page.get_by_text("Signals", exact=True).click()
    for name in names:
        page.locator(f'.choices input[value="{name}"]').check()
    for name in page.locator(".choices :checked").evaluate_all("(boxes) => boxes.map((box) => box.value)"):
        if name not in names:
            page.locator(f'.choices input[value="{name}"]').dispatch_event("click")
    page.locator("canvas").scroll_into_view_if_needed()


def axis(page):
    """The time in seconds of each division, with its place on the canvas."""
    labels = page.evaluate("written.filter(({ y }) => y === 14)")
    return [(float(label["text"].split()[0]), label["x"] - 4) for label in labels]


def saved(page, tmp_path):
    with page.expect_download() as download:
        button(page, "Save as VCD").click()
    download.value.save_as(tmp_path / "saved.vcd")
    return tmp_path / "saved.vcd"


def test_the_cursors_and_the_vcd_agree_on_a_pull_in_of_15_ms(visit, tmp_path):
    page = visit("knight", script=SPIES)
    page.keyboard.type("d2")
    expect_status(page, "Now press")
    page.keyboard.press(" ")
    expect_lamp(page, "p1", "on")
    choose(page, "p1", "machine.relay_p1.coil")
    button(page, "Hold").click()

    file = saved(page, tmp_path)
    (_, (fed, _)) = changes(file, "igroteka.machine.relay_p1.coil")
    (_, (pulled_in, _)) = changes(file, "igroteka.p1")
    assert pulled_in - fed == pytest.approx(15e6, rel=1e-3)

    (first, left), *_, (last, right) = axis(page)
    x = left + (fed / 1e9 - first) * (right - left) / (last - first)
    for row in 1, 0:  # Each cursor jumps to the edge beside it.
        page.locator("canvas").click(position={"x": x + 5, "y": AXIS_PX + ROW_PX * row + 20})
    expect(page.locator(".cursors")).to_contain_text("Δ = 15 ms")

    for _ in range(7):
        button(page, "Zoom in").click()
    (first, _), *_, (last, _) = axis(page)
    assert last - first < 0.04 and first < pulled_in / 1e9 and fed / 1e9 < last


def test_the_ticks_stay_put_once_the_list_of_signals_is_open(visit):
    page = visit("knight")
    page.get_by_text("Signals", exact=True).click()
    ticked = page.locator(".choices :checked")
    before = ticked.evaluate_all("(boxes) => boxes.map((box) => box.value)")
    page.keyboard.type("d2")
    expect_status(page, "Now press")
    button(page, "Zoom in").click()  # This draws it again.
    assert ticked.evaluate_all("(boxes) => boxes.map((box) => box.value)") == before


def test_a_value_of_one_cycle_is_seen_and_a_minute_can_be_panned(visit):
    page = visit("bachet", script=SPIES, fake_clock=True)
    page.keyboard.press("2")
    expect(showing(page, "left")).to_have_text("17")
    choose(page, "take")

    def values():
        return page.evaluate("written.filter(({ y }) => y > 40).map(({ text }) => text)")

    assert "2" in values()
    page.clock.run_for(50_000)
    page.keyboard.press("3")
    page.wait_for_function("() => written.some(({ text }) => text === '3')")
    assert "2" not in values() and axis(page)[0][0] > 40
    box = page.locator("canvas").bounding_box()
    for _ in range(16):
        page.mouse.move(box["x"] + 20, box["y"] + 40)
        page.mouse.down()
        page.mouse.move(box["x"] + 340, box["y"] + 40)
        page.mouse.up()
    assert "2" in values() and axis(page)[0][0] == 0


def test_two_fingers_zoom(visit):
    page = visit("knight", script=SPIES, has_touch=True, is_mobile=True)
    page.locator("canvas").scroll_into_view_if_needed()
    y = page.locator("canvas").bounding_box()["y"] + 100
    (first, _), (second, _), *_ = axis(page)
    touch = page.context.new_cdp_session(page)
    for kind, places in ("Start", [20, 60]), ("Move", [20, 150]), ("Move", [20, 340]), ("End", []):
        points = [{"x": x, "y": y, "id": finger} for finger, x in enumerate(places)]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(button(page, "Hold")).to_have_attribute("aria-pressed", "true")
    (first_now, _), (second_now, _), *_ = axis(page)
    assert second_now - first_now <= (second - first) / 4


def test_time_can_be_stopped_and_stepped_through_a_pull_in(visit):
    page = visit("knight")
    page.keyboard.type("d2")
    expect_status(page, "Now press")
    button(page, "Stop time").click()
    expect(page.locator(".time")).to_have_text(re.compile(r"\.\d{3}"))
    stopped_ms = round(1000 * float(page.locator(".time").inner_text().split()[0]))
    page.keyboard.press(" ")
    button(page, "+1 ms").click(click_count=14)
    expect(page.locator(".time")).to_have_text(f"{(stopped_ms + 14) / 1000:.3f} s")
    expect_lamp(page, "p1", "off")
    button(page, "+1 ms").click()
    expect_lamp(page, "p1", "on")


def test_an_idle_page_asks_for_no_frames_and_still_keeps_time(visit):
    page = visit("knight", script=SPIES, fake_clock=True)
    page.keyboard.type("d2 ")
    expect_lamp(page, "p1", "on")
    page.clock.run_for(2000)
    frames, seconds = page.evaluate("requests"), int(page.locator(".time").inner_text().split()[0])
    page.clock.run_for(10_000)
    assert page.evaluate("requests") == frames > 0
    assert page.evaluate("document.getAnimations().length") == 0
    assert int(page.locator(".time").inner_text().split()[0]) >= seconds + 9


class Blinker(Machine):
    def declare(self):
        return Panel(title="T", rules="R", controls={}, indicators={"lamp": Lamp()}, picture="{lamp}")

    def elaborate(self, platform):
        m, count = Module(), Signal(23)
        m.d.sync += count.eq(count + 1)
        m.d.comb += self.lamp.eq(count[-1])
        return m


def test_a_signal_that_changes_in_every_cycle_is_not_recorded_for_long(visit, tmp_path):
    page = visit(Blinker())
    expect_lamp(page, "lamp", "on")
    recorded = changes(saved(page, tmp_path), "igroteka.machine.count")
    assert 1000 < len(recorded) < 200_000 and "x" in recorded[-1][1]


@pytest.mark.parametrize(
    ("sabotage", "part"),
    [
        ("window.AudioContext = undefined", "the sound"),
        ("AudioContext.prototype.createBuffer = null", "the sound"),
        ("HTMLCanvasElement.prototype.getContext = () => null", "the oscilloscope"),
        ("CanvasRenderingContext2D.prototype.rect = null", "the oscilloscope"),
    ],
)
def test_a_part_that_fails_does_not_stop_the_game(visit, trouble, sabotage, part):
    page = visit("knight", script=sabotage)
    page.get_by_label("Relay click").check()
    page.keyboard.type("d2 e3 f4 ")
    expect_status(page, "You lost")
    expect(page.get_by_role("alert")).to_contain_text(part)
    assert len(trouble) == 1
    trouble.clear()


def test_back_and_a_restored_tick_leave_a_working_page(visit):
    count_clicks = "window.clicks = 0; AudioBufferSourceNode.prototype.start = () => clicks++"
    page = visit("knight", script=count_clicks)
    page.get_by_label("Relay click").check()
    page.goto("about:blank")
    page.go_back()
    await_power(page)
    page.get_by_label("Relay click").evaluate("(checkbox) => (checkbox.checked = true)")  # With no event.
    page.keyboard.type("d2 e3 f4 ")
    expect_status(page, "You lost")
    assert page.evaluate("clicks") > 0
