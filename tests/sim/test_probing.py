import random

import pytest
from amaranth import Module, Signal, signed
from amaranth.lib import memory
from amaranth.sim import Simulator

from igroteka.hdl.errors import BadInput
from igroteka.hdl.load import load
from igroteka.hdl.machines import CATALOGUE, Bachet, Knight
from igroteka.hdl.panel import Button, Lamp, Machine, Panel
from igroteka.scripts.benchmark.measure import random_keys
from igroteka.sim import Bench
from igroteka.sim.compiler.source import read_amaranth
from igroteka.sim.probing import Prober, ReplayingChip, named_signals
from tests.sim.test_serial_port import StandIn
from tests.support import changes

QUICK = ("knight", "tictactoe")
MACHINES = [name if name in QUICK else pytest.param(name, marks=pytest.mark.sweep) for name in CATALOGUE]
both_engines = pytest.mark.parametrize("engine", ["rtl", "gates"])


class Hoarder(Machine):
    """Most of its state is of no use to its panel."""

    def declare(self):
        controls = {"go": Button("g", "go"), "spare": Button("s", "unused")}
        return Panel(title="H", rules="H.", controls=controls, indicators={"lamp": Lamp()}, picture="{lamp}")

    def elaborate(self, platform):
        m = Module()
        presses = Signal(8)
        wide = Signal(100, init=2**64 - 1)
        debt = Signal(signed(4))
        fixed = Signal()
        with m.If(self.go):
            m.d.sync += [presses.eq(presses + 1), wide.eq(wide + 1), debt.eq(debt - 1), fixed.eq(0)]
        with m.FSM(name="mood"):
            with m.State("CALM"), m.If(self.go):
                m.next = "CROSS"
            with m.State("CROSS"), m.If(self.go):
                m.next = "CALM"
        m.d.comb += self.lamp.eq(fixed)
        return m


def test_state_that_the_compiler_drops_is_right_at_a_late_first_probe():
    bench = Bench(Hoarder())
    bench.type("gg")
    bench.restart()
    bench.type("g")
    for _ in range(300):  # More than a page of history.
        bench.wait(1)
    assert bench["lamp"] == 0
    bench.type("gg")
    found = [bench.probe(name) for name in ("presses", "wide", "debt", "mood_state", "spare", "ready")]
    assert found == [3, 2**64 + 2, -3, "cross", 0, 1]
    assert bench.now == 300


def test_wide_signed_constant_and_state_registers_can_be_forced():
    bench = Bench(Hoarder())
    values = {"wide": 2**99 + 5, "debt": -8, "fixed": 1, "mood_state": "cross"}
    for name, value in values.items():
        bench.force(name, value)
    bench.type("g")
    assert {name: bench.probe(name) for name in values} == values
    assert bench["lamp"] == 1
    for name in values:
        bench.force(name, None)
    bench.type("g")
    assert [bench.probe(name) for name in values] == [2**99 + 6, 7, 0, "calm"]


@pytest.mark.parametrize("seed", range(3))
def test_probes_and_forces_agree_with_amaranths_simulator(seed):
    chance = random.Random(seed)
    m = Module()
    m.submodules.store = store = memory.Memory(shape=8, depth=4, init=[])
    write, read = store.write_port(), store.read_port(domain="comb")
    data = Signal(8)
    count = Signal(8)
    total = Signal(70)
    stuck = Signal()
    with m.If(~stuck):
        m.d.sync += count.eq(count + 1)
    m.d.sync += total.eq(total * 3 + read.data)
    m.d.comb += [write.en.eq(1), write.addr.eq(count), write.data.eq(data ^ count), read.addr.eq(data)]
    design = read_amaranth(m, {"data": data}, {"clk": 1000})
    chip = ReplayingChip(design.netlist)
    prober = Prober(chip, named_signals(design.signals))

    async def testbench(ctx):
        for turn in range(60):
            value, cycles = chance.randrange(256), chance.randrange(1, 20)
            if turn > 20 and chance.random() < 0.4:
                forced = chance.choice([None, chance.randrange(256)])
                prober.force("count", forced)
                ctx.set(stuck, forced is not None)
                if forced is not None:
                    ctx.set(count, forced)
            ctx.set(data, value)
            chip.set("data", value)
            await ctx.tick().repeat(cycles)
            chip.run(cycles)
            if turn > 10:
                assert (prober.probe("count"), prober.probe("total")) == (ctx.get(count), ctx.get(total))

    simulator = Simulator(m)
    simulator.add_clock(1e-3)
    simulator.add_testbench(testbench)
    simulator.run()


@pytest.mark.parametrize("name", MACHINES)
def test_probing_changes_nothing_in_a_game(name):
    probed, plain = Bench(load(name)), Bench(load(name))
    for turn, keys in enumerate(random_keys(plain.machine, random.Random(name), 8)):
        for bench in probed, plain:
            bench.type(keys, gap=30)
        if turn > 3:
            assert probed.probe("busy") == 0
        assert (probed.now, dict(probed)) == (plain.now, dict(plain))


@pytest.mark.parametrize("name", MACHINES)
def test_what_survives_synthesis_reads_as_on_rtl(name):
    rtl, gates = Bench(load(name)), Bench(load(name), "gates")
    for keys in random_keys(rtl.machine, random.Random(name), 6):
        for bench in rtl, gates:
            bench.type(keys, gap=20)
    assert set(rtl.machine.panel.controls) <= set(gates.signals)
    # Only the console goes through the cells of a grid, and the `cover` of digit-memory follows the cell.
    names = [name for name in gates.signals if not name.endswith(("__row", "__column", "__cell", "cover"))]
    assert {name: gates.probe(name) for name in names} == {name: rtl.probe(name) for name in names}


@both_engines
def test_an_endgame(engine):
    bench = Bench(Bachet(), engine)
    for name, value in {"left": 4, "remainder": 3}.items():
        bench.force(name, value)
        bench.force(name, None)
    assert bench["left"] == 4
    bench.type("3")
    assert (bench["winner"], bench.probe("left")) == ("first", 0)


@both_engines
def test_a_stuck_relay_stays_until_a_restart(engine):
    bench = Bench(Knight(), engine)
    bench.force("relay_p1.armature", 0)
    bench.type("d2")
    bench.hold("button")
    assert (bench.probe("plug"), bench.probe("button")) == ("d2", 1)
    bench.wait(50)
    assert (bench["f6"], bench.probe("p1")) == (0, 0)
    bench.restart()
    bench.force("plug", "b4")
    bench.type(" ")
    assert bench["f6"] == 1


@both_engines
def test_steps_are_single_cycles_and_bring_the_ticks(engine):
    bench = Bench(Bachet(), engine)
    bench.force("owed", 3)
    bench.force("owed", None)
    seen = []
    for _ in range(3):
        bench.step()
        seen.append(bench.probe("left"))
    assert seen == [20, 19, 18]
    bench.step(5 * 12_000)
    assert (bench.now, bench.probe("pace.elapsed")) == (5, 5)


@both_engines
def test_a_step_may_end_in_the_middle_of_a_tick(engine):
    bench = Bench(Bachet(), engine)
    bench.type("1", gap=0)
    bench.step(5_990)
    for _ in range(12_000):
        if bench.probe("tick"):
            break
        bench.step()
    assert bench.probe("tick")
    bench.wait(0)
    bench.wait(3)
    assert bench.now == bench.probe("pace.elapsed") == 4


def test_a_waveform_runs_on_through_a_force(tmp_path):
    path = tmp_path / "forced.vcd"
    with Bench(Bachet(), vcd=path) as bench:
        bench.type("+")
        bench.force("left", 9)
        bench.force("left", None)
        bench.wait(1)
        bench.type("-")
    assert [value for _, value in changes(path, "igroteka.left")] == [21, 22, 9, 8]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda bench: bench.probe("pressess"), "the nearest are presses"),
        (lambda bench: bench.probe(["presses"]), "there is no signal"),
        (lambda bench: bench.force("presses", 256), "from 0 to 255"),
        (lambda bench: bench.force("presses", -1), "from 0 to 255"),
        (lambda bench: bench.force("presses", 1.5), "whole number"),
        (lambda bench: bench.force("presses", "calm"), "whole number"),
        (lambda bench: bench.force("debt", 8), "from -8 to 7"),
        (lambda bench: bench.force("mood_state", "crass"), "did you mean cross"),
        (lambda bench: bench.force("ready", 0), "not a register"),
        (lambda bench: bench.step(-1), "whole number of cycles"),
    ],
)
def test_a_wrong_call_is_refused(call, message):
    with pytest.raises(BadInput, match=message):
        call(Bench(Hoarder()))


def test_patterns_for_a_waveform_are_a_list_and_need_one(tmp_path):
    for options in {"signals": ["left"]}, {"signals": "left", "vcd": tmp_path / "game.vcd"}:
        with pytest.raises(BadInput, match="list of patterns"):
            Bench(Bachet(), **options)


def test_a_name_without_its_scope_gets_its_namesakes():
    with pytest.raises(BadInput, match=r"nearest are pace\.elapsed"):
        Bench(Bachet()).probe("elapsed")


def test_a_real_board_cannot_be_seen_into():
    with StandIn("knight") as board, Bench(Knight(), port=board.port) as bench:
        for call in lambda: bench.signals, lambda: bench.probe("p1"), lambda: bench.force("p1", 1), bench.step:
            with pytest.raises(BadInput, match="a real board shows only its panel"):
                call()


def test_gates_says_what_did_not_survive():
    bench = Bench(Knight(), "gates")
    assert "relay_p1.coil" not in bench.signals
    with pytest.raises(BadInput, match="did not survive synthesis"):
        bench.probe("relay_p1.coil")


def test_a_shift_register_with_inverted_flip_flops_survives():
    rtl, gates = Bench(load("coin")), Bench(load("coin"), "gates")
    for _ in range(20):
        assert gates.probe("die.chance.register") == rtl.probe("die.chance.register")
        for bench in rtl, gates:
            bench.wait(1)
