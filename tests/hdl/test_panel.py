import random
from types import MappingProxyType

import pytest
from amaranth import Array, Module, Signal

from igroteka.hdl.errors import BadInput
from igroteka.hdl.load import load
from igroteka.hdl.machines import CATALOGUE, Bachet
from igroteka.hdl.panel import Button, Caption, Choice, Grid, Keypad, Lamp, Layout, Machine, Number, Panel, State


def random_raws(panel, chance):
    return {
        name: [chance.choices(indicator.cell.raws, k=indicator.columns) for _ in range(indicator.rows)]
        if isinstance(indicator, Grid)
        else chance.choice(indicator.raws)
        for name, indicator in panel.indicators.items()
    }


@pytest.mark.parametrize("name", CATALOGUE)
def test_any_screen_reads_back_into_its_values(name):
    panel, chance = load(name).panel, random.Random(0)
    for _ in range(20):
        raws = random_raws(panel, chance)
        assert panel.picture.read(panel.picture.text(raws)) == raws


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"controls": {"go": Button("R", "go")}}, "'r' works both go and new_game"),
        (
            {"controls": {"go": Button("b", "go"), "at": Choice(["a1", "b1"], "at")}},
            "'b1' for at would first give",
        ),
        ({"controls": {"lamp": Button("x", "x")}}, "name lamp is taken"),
        ({"indicators": {"ready": Lamp()}}, "name ready is taken"),
        ({"picture": "{lamp} {lamp}"}, "2 fields for lamp"),
        ({"picture": "{lmp}"}, "did you mean lamp"),
        ({"picture": "nothing"}, "does not show lamp"),
        ({"picture": "{lamp} }"}, "stray brace"),
        ({"picture": "{lamp}\x1b[2J"}, "plain ASCII"),
        ({"picture": "{lamp}" + "-" * 76}, "80 columns"),
        ({"picture": "{lamp}" + "\n." * 20}, "25 lines"),
        ({"indicators": {"lamp": Grid(2, 2, Lamp())}}, "needs exactly 2"),
        ({"leds": ["lump"]}, "did you mean lamp"),
        ({"layout": Layout(["lump"])}, "did you mean lamp"),
        ({"labels": {"lump": "x"}}, "did you mean lamp"),
        ({"captions": {"news": Caption(["lump"], str)}}, "did you mean lamp"),
        ({"captions": {"news": Caption(["lamp"], lambda lit: "same")}, "picture": "{news}"}, "hides the value of lamp"),
        ({"indicators": {"lamp": Number(5000)}, "captions": {"news": Caption(["lamp"], str)}}, "limit is 4096"),
    ],
)
def test_a_clash_is_refused_when_the_panel_is_made(changes, message):
    good = {"title": "T", "rules": "R", "controls": {}, "indicators": {"lamp": Lamp()}, "picture": "{lamp}"}
    with pytest.raises(BadInput, match=message):
        Panel(**good | changes)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Lamp("*", "* "), "both look like"),
        (lambda: Lamp(colour="gray"), "did you mean grey"),
        (lambda: State(["a", "b"], {"a": "b"}), "both look like"),
        (lambda: Number(3, least=4), "least <= most"),
        (lambda: Keypad({"a": 0}, "pad"), "start at 1"),
        (lambda: Button("\t", "tab"), "cannot be typed"),
        (lambda: Bachet(objects=100), "objects must be 1 to 99, not 100"),
        (lambda: Bachet(objects=True), "objects must be 1 to 99"),
        (lambda: Bachet(objects="2.5"), "objects must be 1 to 99"),
        (lambda: Bachet(last="draws"), "loses or wins"),
        (lambda: Bachet(object=3), "did you mean objects"),
    ],
)
def test_bad_declarations_and_options_are_refused(make, message):
    with pytest.raises(BadInput, match=message):
        make()


class Zeros(Machine):
    """Each press shows the next column of `VALUES`."""

    NUMBERS = MappingProxyType(
        {
            "word": Number(9, zero="none"),
            "left": Number(12, zero="none", flush_left=True),
            "blank": Number(9, zero=" "),
            "large": Number(10**6, least=-500, zero="nothing at all"),
            "never": Number(9, least=1, zero="5"),
        }
    )
    VALUES = ((0, 9, 1), (0, 12, 3), (0, 7, 0), (0, 10**6, -10), (5, 1, 9))

    def declare(self):
        picture = "|".join(f"{{{name}}}" for name in self.NUMBERS)
        controls = {"go": Button("g", "go")}
        return Panel(title="T", rules="R", controls=controls, indicators=dict(self.NUMBERS), picture=picture)

    def elaborate(self, platform):
        m, column = Module(), Signal(2)
        m.d.sync += column.eq(column + self.go)
        for name, values in zip(self.NUMBERS, self.VALUES, strict=True):
            m.d.comb += self.port(name).eq(Array(values)[column])
        return m


def test_a_number_has_room_for_its_zero(play):
    with play(Zeros()) as bench:
        assert "none|none| |nothing at all|5" in bench.screen
        for keys, column in zip(["", "g", "g"], zip(*Zeros.VALUES, strict=True), strict=True):
            bench.type(keys)
            assert tuple(bench[name] for name in Zeros.NUMBERS) == column


@pytest.mark.parametrize(("zero", "message"), [("5", "both look like"), ("нет", "ASCII")])
def test_a_zero_that_cannot_be_read_back_is_refused(zero, message):
    with pytest.raises(BadInput, match=message):
        Number(9, zero=zero)
