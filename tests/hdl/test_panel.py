import random

import pytest

from igroteka.hdl.errors import BadInput
from igroteka.hdl.load import load
from igroteka.hdl.machines import CATALOGUE, Bachet
from igroteka.hdl.panel import Button, Choice, Grid, Keypad, Lamp, Number, Panel, State


def random_raws(panel, chance):
    return {
        name: [chance.choices(it.cell.raws, k=it.columns) for _ in range(it.rows)]
        if isinstance(it, Grid)
        else chance.choice(it.raws)
        for name, it in panel.indicators.items()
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
