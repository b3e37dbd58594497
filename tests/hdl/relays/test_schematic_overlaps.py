"""Nothing on a sheet overlaps, as a browser measures it."""

import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from igroteka.hdl.language import LANGUAGES, speaking
from igroteka.hdl.load import load
from igroteka.hdl.panel.phrase import translated
from igroteka.hdl.relays import schematic_of
from igroteka.hdl.relays.schematic import render, to_svg
from tests.hdl.relays.sheet_circuits import classic, named_circuits, random_circuit
from tests.support import needs

pytestmark = needs("chromium")

# Every stroke and text, with the number of the symbol or label that it belongs to. A frame is its four sides.
MEASURE = """() => {
  const sheet = document.querySelector("svg");
  const groups = [...sheet.querySelectorAll(".element, .label, .reference")];
  const boxes = [];
  for (const shape of sheet.querySelectorAll("line, polyline, polygon, circle, text, .frame rect")) {
    const {left, top, right, bottom} = shape.getBoundingClientRect();
    const group = groups.indexOf(shape.closest(".element, .label, .reference"));
    if (shape.matches("rect")) {
      boxes.push(["frame", -1, left, top, right, top], ["frame", -1, left, bottom, right, bottom]);
      boxes.push(["frame", -1, left, top, left, bottom], ["frame", -1, right, top, right, bottom]);
    } else {
      const kind = shape.matches("text") ? "text" : shape.matches(".wire") ? "wire" : group < 0 ? "dot" : "symbol";
      boxes.push([kind, group, left, top, right, bottom]);
    }
  }
  return [sheet.getBoundingClientRect().toJSON(), boxes];
}"""


@pytest.fixture(scope="module")
def page():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()


def overlaps(page, svg):
    """Wires may cross wires and frames, which the test that reads a sheet back looks into."""
    page.set_content(svg)
    paper, rows = page.evaluate(MEASURE)
    kinds = np.array([row[0] for row in rows])
    group, left, top, right, bottom = np.array([row[1:] for row in rows]).T
    assert left.min() > paper["left"] and right.max() < paper["right"]
    assert top.min() > paper["top"] and bottom.max() < paper["bottom"]

    def both(first, second):
        pairs = np.outer(np.isin(kinds, first), np.isin(kinds, second))
        return pairs | pairs.T

    def meet(low, high):
        before = low[:, None] < high[None, :] - 0.1
        return before & before.T

    allowed = both(["wire"], ["wire", "dot", "frame"]) | both(["frame"], ["frame"])
    allowed |= both(["symbol"], ["symbol"]) & (group[:, None] == group[None, :])
    clashes = np.triu(meet(left, right) & meet(top, bottom) & ~allowed, 1)
    return [(rows[first], rows[second]) for first, second in np.argwhere(clashes)]


def test_known_circuits(page):
    for name, circuit in named_circuits().items():
        assert overlaps(page, to_svg(circuit, name)) == [], name


@pytest.mark.parametrize("seeds", [range(30), pytest.param(range(30, 600), marks=pytest.mark.sweep)], ids=str)
def test_random_circuits(page, seeds):
    for seed in seeds:
        assert overlaps(page, to_svg(random_circuit(seed), "Случайная схема " * (seed % 5))) == [], seed


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", ["knight", "stepper", "bachet-lamps"])
def test_machines_with_their_notes(page, name, language):
    with speaking(language):
        assert overlaps(page, render(schematic_of(load(name)).sheet(translated))) == []


def test_an_overlap_is_found(page):
    assert overlaps(page, to_svg(classic("tree"), "tree").replace('font-size="12"', 'font-size="40"'))


def test_a_class_moves_a_blade(page):
    page.set_content(to_svg(classic("h_bridge"), ""))
    contact = page.locator(".element.make").first
    height = "element => element.querySelector('.blade').getBoundingClientRect().height"
    assert contact.evaluate(height) > 8
    contact.evaluate("element => element.classList.add('worked')")
    assert contact.evaluate(height) < 2
