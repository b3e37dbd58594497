"""The live schematic on a page."""

import re

import pytest
from playwright.sync_api import expect

from igroteka.hdl.load import load
from tests.scripts.browser import button, expect_lamp, expect_status
from tests.support import needs

pytestmark = needs("chromium")
DESK = {"width": 1100, "height": 800}


@pytest.fixture
def circuit(tmp_path):
    def circuit(text):
        (tmp_path / "x.relay").write_text(text.replace(";", "\n"), encoding="utf-8")
        return load(str(tmp_path / "x.relay"))

    return circuit


def expect_marked(page, mark, names):
    """The elements that have this class, by the names on the sheet and in any order."""
    marked = page.locator(f".element.{mark} > .name")
    expect(marked).to_have_count(len(names.split()))
    assert sorted(marked.all_text_contents()) == sorted(names.split())


def handle(page, name):
    return button(page, f"{name} on the schematic").first


def test_a_move_of_the_knight_from_the_drawing_change_by_change(visit):
    page = visit("knight", viewport=DESK)
    handle(page, "X.d2").click()
    expect_marked(page, "fed", "d2")
    wiper = page.locator(".bank.live .wiper")
    assert wiper.get_attribute("transform") == page.locator(".bank .branch.live").get_attribute("data-wiper")
    expect(page.locator(".at-rest")).to_be_hidden()
    while not page.locator(".at-rest").is_visible():
        button(page, "Next change").click()

    handle(page, "SB1").click()
    expect_marked(page, "fed", "d2 P1")
    expect(page.locator('.worked[data-owner="P1"]')).to_have_count(0)
    expect(page.locator(".at-rest")).to_be_hidden()
    pressed = float(page.locator(".time").inner_text().split()[0])
    button(page, "Next change").click()
    expect(page.locator(".time")).to_have_text(f"{pressed + 0.015:.3f} s")
    expect_marked(page, "fed", "f6 P1")
    expect(page.locator('.worked[data-owner="P1"]')).to_have_count(3)
    button(page, "Next change").click()
    expect(page.locator('.worked[data-owner="SB1"]')).to_have_count(0)

    page.locator('.relay[data-owner="P3"] .halo').hover()
    expect_marked(page, "pointed", "P3 P3.1 P3.2 P3.3")
    page.locator('.relay[data-owner="P1"] .halo').focus()
    expect_marked(page, "pointed", "P1 P1.1 P1.2 P1.3")


def test_shunted_balanced_and_blocked_branches_carry_nothing(visit, circuit):
    bridge = "lamp A + a; lamp B + b; lamp C a -; lamp D b -; lamp M a b"
    page = visit(circuit(f"{bridge}; switch S; make S + a; diode VD e +; lamp E e -"))
    expect_marked(page, "live", "A B C D")
    expect_marked(page, "faint", "A B C D")
    handle(page, "S").click()
    expect_marked(page, "live", "S B C D M")
    expect_marked(page, "fed", "C")
    widths = "(wires) => wires.map((wire) => parseFloat(getComputedStyle(wire).strokeWidth))"
    live, dead = (page.locator(wires).evaluate_all(widths) for wires in (".wire.live", ".wire:not(.live)"))
    assert min(live) > 2 * max(dead)
    expect(page.locator('.wire.live[data-node="e"]')).to_have_count(0)


def test_a_short_keeps_its_path_after_the_relay_that_made_it_has_dropped(visit, circuit):
    page = visit(circuit("switch S; make S + a; relay K a -; lamp L a -; make K a b; diode VD b -; diode BACK - a"))
    for _ in range(2):
        handle(page, "S").click()
        expect_status(page, "The fuse has blown")
        expect_lamp(page, "K", "off")
        expect_marked(page, "worked", "S")
        expect_marked(page, "live", "S K.1 VD")
        expect(page.get_by_text("The broken line is the path")).to_be_visible()
        expect_marked(page, "fed", "")
        expect(page.locator(".shorted .wire.live").first).not_to_have_css("stroke-dasharray", "none")
        page.keyboard.press("r")
        expect(page.locator(".shorted, .live")).to_have_count(0)


def test_a_short_at_power_on_shows_its_path(visit, circuit):
    page = visit(circuit("switch S; break S + a; diode VD a -; lamp L + -"))
    handle(page, "S").click()
    expect_marked(page, "worked", "S")
    expect_marked(page, "live", "S VD")
    page.keyboard.press("r")
    expect_marked(page, "worked", "")
    expect_marked(page, "live", "S VD")


def test_controls_work_from_the_drawing_by_mouse_finger_and_key_under_any_name(visit, circuit):
    bell = '"><img>'
    lines = f"button {bell}; make {bell} + a; lamp </svg> a -; relay <b>Р a - pick=300; make <b>Р + k; lamp K k -"
    page = visit(circuit(f"{lines}; choice Режим нет <u>; make Режим.<u> + c; lamp C c -"), has_touch=True)
    expect(page.locator(".schematic")).to_contain_text("</svg>")
    assert page.locator("img, u, .schematic b").count() == 0

    handle(page, bell).hover()
    box = handle(page, bell).bounding_box()
    finger = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    session = page.context.new_cdp_session(page)

    def touch(kind, *points):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def hold_enter():
        handle(page, bell).focus()
        page.keyboard.down("Enter")

    for down, up in [
        (page.mouse.down, page.mouse.up),
        (lambda: touch("touchStart", finger), lambda: touch("touchEnd")),
        (hold_enter, lambda: page.keyboard.up("Enter")),
    ]:
        down()
        expect_marked(page, "fed", "</svg> <b>Р K")  # It has been down for longer than a tap.
        up()
        expect_marked(page, "fed", "")

    handle(page, "Режим.<u>").tap()
    expect_marked(page, "fed", "C")
    handle(page, "Режим.<u>").press(" ")
    expect_marked(page, "fed", "")
    page.locator(".relay .halo").tap()
    expect_marked(page, "pointed", "<b>Р <b>Р.1")


def test_the_steppers_wipers_follow_its_selector(visit):
    page = visit("stepper")
    for position in 1, 2:
        page.keyboard.press("s")
        stud = page.locator(f'.bank .branch.live[data-position="{position}"]').first
        expect(stud).to_be_attached()
        wiper = stud.locator("xpath=..").locator(".wiper")
        expect(wiper).to_have_attribute("transform", stud.get_attribute("data-wiper"))


def test_the_sheet_pinches_and_pans_and_lets_the_page_scroll(visit):
    page = visit("knight", has_touch=True, is_mobile=True)
    frame, sheet = page.locator(".viewport"), page.locator(".schematic")
    frame.evaluate("(frame) => frame.scrollIntoView()")
    session = page.context.new_cdp_session(page)

    def gesture(*steps):
        for number, step in enumerate([*steps, []]):
            kind = "touchEnd" if not step else "touchMove" if number else "touchStart"
            points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(step)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    whole = sheet.bounding_box()
    gesture([(160, 150), (200, 150)], [(140, 150), (220, 150)], [(120, 150), (240, 150)])
    zoomed = sheet.bounding_box()
    assert zoomed["width"] == pytest.approx(3 * whole["width"], rel=0.02)
    assert 180 - zoomed["x"] == pytest.approx(3 * (180 - whole["x"]), abs=5)
    assert page.evaluate("[visualViewport.scale, document.documentElement.scrollWidth]") == [1, 375]

    gesture([(100, 150)], [(150, 150)], [(200, 150)])
    page.wait_for_function("(x) => document.querySelector('.schematic').getBoundingClientRect().x > x", arg=zoomed["x"])
    frame.evaluate("(frame) => frame.scrollTo(0, 0)")
    top = page.evaluate("scrollY")
    gesture([(20, 100)], [(20, 150)], [(20, 200)])
    page.wait_for_function("(top) => scrollY < top", arg=top)
    button(page, "Whole sheet").click()
    assert sheet.bounding_box()["width"] == whole["width"]


def test_the_wheel_zooms_only_with_ctrl_and_the_mouse_drags(visit):
    page = visit("knight", viewport=DESK)
    sheet = page.locator(".schematic")
    page.locator('.relay[data-owner="P1"] .halo').hover()
    width, top = sheet.bounding_box()["width"], page.evaluate("scrollY")
    page.mouse.wheel(0, 30)
    page.wait_for_function("(top) => scrollY === top + 30", arg=top)
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    expect(sheet).to_have_attribute("style", re.compile("width"))
    button(page, "Make the schematic larger").click()
    assert sheet.bounding_box()["width"] == pytest.approx(1.2 * 1.5 * width, rel=0.01)

    page.locator('.relay[data-owner="P1"] .halo').hover()
    coil, before = page.locator('.relay[data-owner="P1"] .halo').bounding_box(), sheet.bounding_box()
    page.mouse.down()
    page.mouse.move(coil["x"] + coil["width"] / 2 + 40, coil["y"] + coil["height"] / 2)
    page.mouse.up()
    assert sheet.bounding_box()["x"] == pytest.approx(before["x"] + 40, abs=2)
