"""Machines' schematics: their signals, their claim, and the command that writes them."""

import pytest
from amaranth import ClockDomain, Module
from click.testing import CliRunner

from igroteka.hdl.errors import BadInput
from igroteka.hdl.load import load
from igroteka.hdl.machines import circuits
from igroteka.hdl.panel import Lamp, Machine, Panel, Toggle
from igroteka.hdl.relays import RelayCircuit, draw, schematic_of
from igroteka.hdl.relays.likeness import CLAIM
from igroteka.scripts.cli.export import export
from igroteka.sim.proof import Outcome, prove
from tests.support import ROOT, simulate

DRAWN = {
    "knight": "knight",
    "stepper": "stepper",
    "bachet-lamps": "bachet-lamps",
    "starter": str(ROOT / "examples/relays/starter.relay"),
}
# A machine, the function that writes its circuit, a change to that text, and what then goes wrong.
MISWIRINGS = [
    ("knight", "knight", "make   P2.3 ", "make   P3.4 ", "P5 differs"),
    ("knight", "knight", "diode  anode3 coil3", "make P3.4 anode3 coil3\nbreak P3.5 anode3 coil3", "P2 differs"),
    ("knight", "knight", "lamp   h8   answered3 -", "lamp h8 answered3 -\nmake P5.4 answered3 -", "the rails meet"),
    ("stepper", "stepper", "make S.8 + stop", "make S.9 + stop", "K1 differs"),
    ("stepper", "stepper", "break  K1 ", "make   K1 ", "S differs"),
    ("bachet-lamps", "toggle_panel", "make   SA7 ", "make   SA8 ", "K7 differs"),
]


class Staircase(Machine):
    text = "switch SA1\nmake SA1 + light\nlamp HL1 light -"

    def __init__(self, **bindings):
        super().__init__()
        self.bindings = {"controls": {"SA1": "lever"}, "fed": {"HL1": self.light}} | bindings

    def declare(self):
        controls = {"lever": Toggle("l", "light")}
        return Panel(title="STAIRS", rules="", controls=controls, indicators={"light": Lamp()}, picture="{light}")

    def elaborate(self, platform):
        m = Module()
        m.d.comb += self.light.eq(self.lever)
        return m

    def schematic(self):
        return draw(self, self.text, **self.bindings)


def exported(machine, file, *options):
    CliRunner().invoke(export, [machine, str(file), *options], catch_exceptions=False)
    return file.read_text(encoding="utf-8")


def test_contacts_and_loads_follow_a_python_machine():
    machine = Staircase()
    schematic = schematic_of(machine)
    (contact,) = schematic.closed.values()

    async def bench(ctx):
        for position in 0, 1:
            ctx.set(machine.lever, position)
            assert ctx.get(contact) == ctx.get(schematic.fed["HL1"]) == position

    m = Module()
    m.submodules.machine = machine
    m.domains.sync = ClockDomain()
    simulate(m, bench)
    assert (schematic.title, schematic.controls) == ("STAIRS", {"SA1": "lever"})


def test_a_relay_file_has_shares_only_for_loads_in_series():
    schematic = schematic_of(RelayCircuit(ROOT / "examples/relays/toggle.relay"))
    assert set(schematic.fed) == {"K1", "K2", "HL1"}
    assert set(schematic.percent) == {"K1", "K2"}


@pytest.mark.parametrize(
    ("bindings", "message"),
    [
        ({"fed": {}}, "fed lacks HL1"),
        ({"fed": {"HL1": 0, "HL2": 0}}, "fed has HL2"),
        ({"controls": {}}, "controls lacks SA1"),
        ({"controls": {"SA1": "light"}}, "no control of the panel"),
        ({"worked": {"K9": 0}}, "worked has K9"),
    ],
)
def test_a_wrong_binding_is_named(bindings, message):
    with pytest.raises(BadInput, match=message):
        schematic_of(Staircase(**bindings))


@pytest.mark.parametrize(
    "options",
    [
        {"objects": 7, "max_take": 2, "last": "wins"},
        *(
            pytest.param({"objects": objects, "max_take": max_take, "last": last}, marks=pytest.mark.sweep)
            for objects in (1, 2, 10, 24)
            for max_take in (1, 9)
            for last in ("wins", "loses")
        ),
    ],
    ids=str,
)
def test_the_steppers_drawing_follows_its_options(options, tmp_path):
    (verdict,) = prove(load("stepper", options), tmp_path, only=CLAIM).verdicts
    assert verdict.outcome == Outcome.PROVED


@pytest.mark.parametrize(("name", "function", "old", "new", "fault"), MISWIRINGS, ids=[row[-1] for row in MISWIRINGS])
def test_a_wrong_contact_breaks_the_claim(name, function, old, new, fault, tmp_path, monkeypatch):
    write = getattr(circuits, function)

    def miswired(*arguments):
        text = write(*arguments)
        assert text.count(old) == 1
        return text.replace(old, new)

    monkeypatch.setattr(circuits, function, miswired)
    (verdict,) = prove(load(name), tmp_path, only=CLAIM).verdicts
    assert verdict.outcome == Outcome.FALSE
    assert fault in verdict.remark


@pytest.mark.parametrize("name", DRAWN)
def test_the_manuals_sheets_are_what_export_writes(name, tmp_path):
    printed = (ROOT / f"docs/sheets/{name}.svg").read_text(encoding="utf-8")
    assert exported(DRAWN[name], tmp_path / "sheet.svg") == printed


def test_a_sheet_speaks_russian(tmp_path):
    sheet = exported("knight", tmp_path / "sheet.svg", "--lang", "ru")
    assert "пять реле" in sheet and "штекер" in sheet and "plug" not in sheet


def test_a_machine_without_a_schematic_names_those_with_one(tmp_path):
    with pytest.raises(BadInput, match=r"coin has no schematic; .* bachet-lamps, stepper, knight, door"):
        exported("coin", tmp_path / "sheet.svg")
    assert list(tmp_path.iterdir()) == []
