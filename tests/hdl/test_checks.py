"""A beginner's mistake draws a message that names it, and a sound machine draws none."""

import pytest
from amaranth import Fragment, Module, ResetInserter, Signal
from amaranth.back import rtlil
from amaranth.lib.memory import Memory

from igroteka.hdl.checks import checked
from igroteka.hdl.console.cabinet import Cabinet
from igroteka.hdl.errors import BadInput, Failure
from igroteka.hdl.load import load
from igroteka.hdl.machines import CATALOGUE
from igroteka.hdl.panel import Button, Grid, Lamp, Machine, Number, Panel
from igroteka.hdl.parts.chance import Die
from igroteka.hdl.parts.relay import Relay
from igroteka.hdl.parts.selector import Selector
from igroteka.hdl.parts.timer import Timer
from igroteka.hdl.sources import SourcePlatform
from igroteka.sim import Bench
from igroteka.sim.proof import prove
from tests.support import ROOT

PARTS = {"timer": lambda: Timer(5), "relay": Relay, "selector": Selector, "die": lambda: Die(6, 1)}


class Forgetful(Machine):
    """Sound, but for the wire that it is made `without`."""

    def __init__(self, without="", part="timer", most=7):
        self.without, self.part, self.most = without, part, most
        super().__init__()

    def declare(self):
        indicators = {"count": Number(self.most), "row": Grid(1, 2, Lamp())}
        controls = {"go": Button("g", "go")}
        return Panel(title="T", rules="R", controls=controls, indicators=indicators, picture="{count} {row}")

    def elaborate(self, platform):
        m, part, presses = Module(), PARTS[self.part](), Signal(3, init=4)
        m.submodules.inner = inner = Module()
        if self.without == "submodule":
            part._MustUse__used = True
        else:
            inner.submodules.pace = ResetInserter(self.new_game)(part)
        start = getattr(part, {"timer": "run", "die": "throw"}.get(self.part, "coil"))
        wires = {
            "count": (self.count, presses),
            "cell": (self.row.cell, 1),
            "tick": (part.tick, self.tick),
            "start": (start, self.go),
            "ready": (self.ready, 1),
        }
        m.d.comb += [port.eq(value) for name, (port, value) in wires.items() if name != self.without]
        m.d.sync += presses.eq(presses + self.go)
        return m

    def claims(self, proof):
        proof.claim("anything", 1)


@pytest.mark.parametrize(
    ("without", "part", "message"),
    [
        ("count", "timer", "nothing drives the indicator count"),
        ("cell", "timer", r"nothing drives the indicator row.*self\.row\.cell"),
        *(("tick", part, f"nothing drives the tick of the {part.title()} 'pace'") for part in PARTS),
        *(("ready", part, f"nothing drives ready.*{part.title()} 'pace'") for part in ("timer", "relay", "selector")),
        ("start", "timer", "nothing drives the run of the Timer"),
        ("start", "selector", "nothing drives the coil of the Selector"),
        ("submodule", "relay", "this drives the tick of a part that is not in the design"),
    ],
)
def test_a_forgotten_wire_is_named_with_its_line(without, part, message, play):
    with pytest.raises(BadInput, match=rf"test_checks.py:\d+: {message}"):
        play(Forgetful(without, part))


def test_prove_refuses_a_forgotten_wire(tmp_path):
    with pytest.raises(BadInput, match="nothing drives the tick"):
        prove(Forgetful("tick"), tmp_path)


def test_a_value_out_of_range_is_named(play):
    bench = play(Forgetful(most=5))
    bench.type("g")
    assert bench["count"] == 5
    bench.type("g")
    with pytest.raises(Failure, match="drives count to 6"):
        bench["count"]


def test_a_forced_value_counts_for_the_range(play):
    bench = play(Forgetful(most=5))
    bench.type("gg")
    bench.force("presses", 2)
    bench.step(3)
    assert bench["count"] == 2


def test_a_signal_that_starts_too_wide_draws_a_warning(caplog):
    Fragment.get(checked(Forgetful(most=3)), None)
    assert "presses starts at 4, but count is a number: 0 to 3" in caplog.text


def test_a_machine_that_can_be_elaborated_only_once_plays():
    class Once(Forgetful):
        table = Memory(shape=3, depth=2, init=[5, 2])

        def elaborate(self, platform):
            m = super().elaborate(platform)
            m.submodules.table = self.table
            m.d.comb += self.count.eq(self.table.read_port(domain="comb").data)
            return m

    assert Bench(Once("count"))["count"] == 5


EXAMPLES = [*(ROOT / "examples/relays").iterdir(), ROOT / "examples/traffic_light.py:Crossing"]


@pytest.mark.parametrize("name", [*CATALOGUE, *map(str, EXAMPLES)])
def test_a_sound_machine_passes(name, caplog):
    assert Fragment.get(checked(load(name)), SourcePlatform()).statements
    assert not caplog.text


def test_checking_leaves_the_design_as_it_is():
    assert rtlil.convert(Cabinet(checked(load("knight")))) == rtlil.convert(Cabinet(load("knight")))
