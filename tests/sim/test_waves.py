import random
import re
from itertools import groupby
from pathlib import Path

import pytest
from amaranth import Module, Signal
from amaranth.lib.memory import Memory

from igroteka.hdl.errors import BadInput
from igroteka.hdl.load import load
from igroteka.hdl.machines import CATALOGUE, Bachet, Knight
from igroteka.hdl.panel import Button, Grid, Machine, Number, Panel
from igroteka.scripts.benchmark.measure import random_keys
from igroteka.sim import Bench, VirtualBoard
from igroteka.sim.waves import decoder
from igroteka.sim.waves import waveform as vcd_module
from igroteka.sim.waves.diagram import Diagram
from igroteka.sim.waves.waveform import Trace, VcdFile
from tests.sim.test_probing import Hoarder
from tests.support import changes, waveform


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def record(machine, engine="rtl", keys="", signals=()):
    with Bench(machine, engine, recorders=[VcdFile(Path("game.vcd"), signals)]) as bench:
        bench.type(keys)
    return names()


def names():
    return [variable.full_name.removeprefix("igroteka.") for variable in waveform("game.vcd").all_vars()]


def values(name):
    return [value for _, value in changes("game.vcd", f"igroteka.{name}")]


class Roulette(Machine):
    """Its wheel spins until the button stops it."""

    def declare(self):
        controls = {"stop": Button(" ", "stop")}
        return Panel(title="Roulette", rules="Stop.", controls=controls, indicators={"won": Number(7)}, picture="{won}")

    def elaborate(self, platform):
        m = Module()
        wheel = Signal(3)
        late_tick = Signal()
        doubled = Signal(4)
        m.d.sync += late_tick.eq(self.tick)
        m.d.comb += doubled.eq(2 * wheel)
        with m.FSM():
            with m.State("SPINNING"):
                m.d.sync += wheel.eq(wheel + self.tick)
                with m.If(self.stop):
                    m.d.sync += self.won.eq(wheel)
                    m.next = "STOPPED"
            with m.State("STOPPED"), m.If(self.new_game):
                m.next = "SPINNING"
        return m


def grids(machine):
    return [name for name, part in machine.panel.outputs.items() if isinstance(part, Grid)]


def idle_minutes():
    for name in CATALOGUE.keys() - {"ghosts"}:
        yield pytest.param(name, "rtl")
        yield pytest.param(name, "gates", marks=[] if name == "coin" else [pytest.mark.sweep])


@pytest.mark.parametrize(("name", "engine"), sorted(idle_minutes(), key=lambda case: case.values))
def test_an_idle_minute_is_small(name, engine):
    with Bench(load(name), engine, vcd="game.vcd") as bench:
        bench.wait(60_000)
    text = Path("game.vcd").read_text()
    assert len(text) < 100_000 and int(text.rpartition("\n#")[2]) >= 60e9


def test_each_signal_stands_once():
    found = record(Knight(), keys="d2 ")
    relays = [f"machine.relay_p{number}" for number in range(1, 6)]
    assert [name for name in found if "armature" in name] == [f"{relay}.armature" for relay in relays]
    assert [name for name in found if re.search(r"plug|tick|_\d+$", name)] == ["plug"]


def test_what_repeats_is_left_out_and_states_are_words(engine):
    found = record(Roulette(), engine, " ")
    assert {name for name in found if "." in name} <= {"machine.fsm_state", "machine.busy", "machine.ready"}
    assert values("machine.fsm_state") == ["spinning", "stopped"]
    assert values("stop") == [0, 1, 0]


@pytest.mark.parametrize(("name", "keys"), [("knight", "d2 e3 f4 r"), ("door", "bfhmwr")])
def test_the_engines_agree(name, keys):
    recorded = {}
    for engine in "rtl", "gates":
        recorded[engine] = {signal: values(signal) for signal in record(load(name), engine, keys)}
    on_gates = {signal: found for signal, found in recorded["gates"].items() if not signal.startswith("led")}
    assert on_gates.keys() >= {*load(name).panel.controls, *load(name).panel.outputs} - {"board"}
    assert on_gates.items() <= recorded["rtl"].items()
    assert any(len(found) > 2 for signal, found in on_gates.items() if signal.endswith("armature"))


def test_a_burst_is_cut_short_but_never_wrong():
    record(load("battleship"), signals=["*"])
    in_full = waveform(Path("game.vcd").rename("full.vcd"))
    found, cut = record(load("battleship")), waveform("game.vcd")
    hidden = 0
    for name in found:
        true, shown = (list(file[f"igroteka.{name}"].signal) for file in (in_full, cut))
        known = [(ns, value) for ns, value in shown if set(str(value)) != {"x"}]
        hidden += len(shown) - len(known)
        assert set(known) <= set(true) and shown[-1] == true[-1], name
    assert hidden


def test_gates_has_true_values_and_delays():
    found = record(Bachet(), "gates", "1")
    left = changes("game.vcd", "igroteka.left")  # It starts at 21, so some bits are stored inverted.
    assert [value for _, value in left] == [21, 20, 19, 18, 17]
    assert left[3][0] - left[2][0] == pytest.approx(200e6, abs=5e3)
    assert "led0" in found and not [name for name in found if re.match("console|rx|tx", name)]


def test_a_pattern_reaches_the_serial_line_and_the_console():
    assert set(record(Bachet(), "gates", "1", ["rx", "console.queue.tail"])) == {"rx", "console.queue.tail"}
    assert len(values("rx")) > 10


def test_patterns_choose(engine):
    found = record(Knight(), engine, "d2 ", ["relay_p[12].armature", "igroteka.plug", "machine.tick"])
    assert set(found) == {"plug", "machine.relay_p1.armature", "machine.relay_p2.armature", "machine.tick"}
    assert sum(values("machine.tick")) >= 15


def test_patterns_leave_a_diagram_alone():
    diagram = Diagram(Path("game.svg"), "Knight")
    with Bench(Knight(), recorders=[diagram, VcdFile(Path("game.vcd"), ["power"])]) as bench:
        bench.type("d2 ")
    diagram.save()
    assert names() == ["machine.power"] and ">plug<" in Path("game.svg").read_text()


def test_a_pattern_that_matches_nothing_gets_the_nearest_names():
    with pytest.raises(BadInput, match=r"'relay_p1.armatur'; the nearest are machine.relay_p1.armature, "):
        record(Knight(), signals=["plug", "relay_p1.armatur"])
    assert not list(Path().iterdir())


def test_the_layouts_group_signals_that_the_waveform_has(engine):
    found = record(Knight(), engine, "d2 ")
    gtkwave, surfer = Path("game.gtkw").read_text(), Path("game.sucl").read_text()
    assert re.findall(r"divider_add (\w+)", surfer)[:3] == ["controls", "relays", "lamps"]
    assert re.findall(r"(?m)^-(\w+)", gtkwave)[:6:2] == ["controls", "relays", "lamps"]
    shown = re.findall(r"variable_add igroteka\.(.*)", surfer)
    assert shown == re.findall(r"} igroteka\.([\w.]+)", gtkwave)
    assert {"plug", "machine.relay_p1.armature", "f6"} <= set(shown) <= set(found)


def test_a_board_opens_on_its_pins():
    with VirtualBoard("coin", vcd="game.vcd"):
        pass
    assert re.findall(r"divider_add (\w+)", Path("game.sucl").read_text()) == ["pins", "signals"]


def empty_waveform(end):
    recording = VcdFile(Path("game.vcd"))
    recording.start([Trace((), "n", 8, 0)])
    recording.close(end)


def test_a_layout_is_renewed_until_the_user_saves_it():
    empty_waveform(10**6)
    first = Path("game.gtkw").read_text()
    Path("game.sucl").write_text(saved := Path("game.sucl").read_text() + "zoom_in\n")
    empty_waveform(10**9)
    assert Path("game.gtkw").read_text() != first and Path("game.sucl").read_text() == saved
    assert len(list(Path().iterdir())) == 3


def test_a_waveform_cannot_take_its_layouts_name():
    with pytest.raises(BadInput, match="beside it"):
        VcdFile(Path("game.gtkw"))


def test_a_waveform_ends_whole_at_the_limit(monkeypatch, caplog):
    monkeypatch.setattr(vcd_module, "BATCH_CHARACTERS", 500)
    monkeypatch.setattr(vcd_module, "MOST_BYTES", 10_000)
    with Bench(Roulette(), recorders=[VcdFile(Path("game.vcd"), ["wheel"])]) as bench:
        bench.wait(5000)
    wheel = values("machine.wheel")
    assert 5000 < Path("game.vcd").stat().st_size <= 10_000
    assert wheel == [number % 8 for number in range(len(wheel))]
    assert caplog.text.count(f"game.vcd ends at {len(wheel)}.0") == 1


def test_probing_and_forcing_leave_a_waveform_true(engine):
    with Bench(Knight(), engine, vcd="game.vcd") as bench:
        assert bench.probe("relay_p1.travel") == 0
        bench.force("relay_p5.armature", 1)
        bench.type("d2 ")
    assert values("machine.relay_p5.armature") == values("machine.relay_p1.armature") == [0, 1]


def assert_rows_are_as_read(machine, keys, gap):
    """The bench reads the grids through their ports, after each key and each millisecond."""
    seen = []
    with Bench(machine, vcd="game.vcd", signals=["igroteka.*_row[0-9]*"]) as bench:
        seen.append(dict(bench))
        for key in keys:
            while not (machine.live_controls or bench.probe("ready")):  # Or time would pass unseen while it waits.
                bench.wait(1)
                seen.append(dict(bench))
            bench.type(key, gap=0)
            seen.append(dict(bench))
            for _ in range(gap):
                bench.wait(1)
                seen.append(dict(bench))
    counts = []
    for grid in grids(machine):
        for row in range(machine.panel.outputs[grid].rows):
            read = [text for text, _ in groupby(",".join(map(str, panel[grid][row])) for panel in seen)]
            assert values(f"{grid}_row{row}")[-len(read) :] == read, (grid, row)
            assert len(values(f"{grid}_row{row}")) <= len(read) + 1  # It may have changed before the bench was ready.
            counts.append(len(read))
    assert max(counts) > 1


@pytest.mark.parametrize("name", [name for name in CATALOGUE if grids(load(name))])
def test_a_waveform_has_each_change_of_a_grid(name):
    assert_rows_are_as_read(load(name), "".join(random_keys(load(name), random.Random(3), 8)), gap=100)


class Wall(Machine):
    """Each press raises one more cell. The cells come from a memory, a cycle after their address."""

    ROWS, COLUMNS = 32, 78  # As many as a screen can have.

    def declare(self):
        indicators = {"wall": Grid(self.ROWS, self.COLUMNS, Number(3), gap="")}
        controls = {"go": Button("g", "go")}
        picture = "\n".join(["{wall}"] * self.ROWS)
        return Panel(title="Wall", rules="Go.", controls=controls, indicators=indicators, picture=picture, rows=40)

    def elaborate(self, platform):
        m = Module()
        m.submodules.cells = cells = Memory(shape=2, depth=self.ROWS * self.COLUMNS, init=[1, 2])
        read, write = cells.read_port(), cells.write_port()
        place = Signal(14, init=self.ROWS * self.COLUMNS - 1)
        m.d.comb += [read.addr.eq(self.wall.row * self.COLUMNS + self.wall.column), self.wall.cell.eq(read.data)]
        m.d.comb += [write.addr.eq(place), write.data.eq(3), write.en.eq(self.go)]
        with m.If(self.go):
            m.d.sync += place.eq(place - 500)
        return m


def test_the_largest_grid_in_a_memory():
    assert_rows_are_as_read(Wall(), "ggg", gap=0)


def test_a_grid_shows_a_force_at_once():
    with Bench(Bachet(), vcd="game.vcd") as bench:
        bench.force("left", 2)
        row = bench["lamps"][0]
    assert values("lamps_row0")[-1] == ",".join(map(str, row)) != values("lamps_row0")[0]


def test_busy_is_the_machines_own_and_not_its_dies():
    record(load("battleship"), signals=["*busy"])
    assert values("machine.busy") == [1, 0] and len(values("machine.die.busy")) > 10


@pytest.mark.parametrize("batch", [5, 2**15])
def test_a_wide_signal_changes_in_one_step(batch, monkeypatch):
    monkeypatch.setattr(decoder, "BATCH_EVENTS", batch)
    monkeypatch.setattr(decoder, "SIFTED_EVENTS", batch)
    record(Hoarder(), keys="g" * 10)
    assert values("machine.wide") == [2**64 - 1 + presses for presses in range(11)]
    assert values("machine.debt") == [-presses % 16 for presses in range(11)]


def test_a_bench_that_is_never_closed_loses_no_change():
    Bench(Bachet(), vcd="game.vcd").type("1")
    vcd_module._close_all()
    assert values("left") == [21, 20, 19, 18, 17]


def test_the_leds_follow_their_lamps():
    record(Knight(), "gates", "d2 e3 f4 r")
    for number, (lamp, _) in enumerate(Knight().panel.leds[:5]):
        assert changes("game.vcd", f"igroteka.led{number}") == changes("game.vcd", f"igroteka.{lamp}")
    assert values("led0") == [0, 1, 0]
