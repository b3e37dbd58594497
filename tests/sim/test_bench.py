import subprocess
from xml.etree import ElementTree

import pytest
from amaranth import Module, Signal

from igroteka.boards.catalogue import find_board
from igroteka.boards.toolchain.build import Design
from igroteka.hdl.errors import BadInput, Failure
from igroteka.hdl.machines import Knight, Stepper
from igroteka.hdl.panel import Button, Machine, Number, Panel
from igroteka.scripts.terminal.play import scripted
from igroteka.sim import Bench
from igroteka.sim.engines.driver import ConsoleEngine
from igroteka.sim.engines.gates import RX, TX
from igroteka.sim.engines.pins import PinLine
from tests.command import call
from tests.support import changes, needs, pin_chip


class Careless(Machine):
    """Counts presses through a pipeline that it does not declare; `h` hangs it."""

    def declare(self):
        controls = {"go": Button("g", "go"), "hang": Button("h", "hang")}
        return Panel(title="T", rules="R", controls=controls, indicators={"count": Number(2)}, picture="{count}")

    def elaborate(self, platform):
        m = Module()
        presses, late, spinning = Signal(2), Signal(2), Signal(8)
        m.d.sync += [presses.eq(presses + self.go), late.eq(presses), self.count.eq(late)]
        m.d.sync += [spinning.eq(spinning + 1), self.busy.eq(self.busy | self.hang)]
        return m


def test_time_passes_only_when_asked(play):
    bench = play(Knight())
    bench.type("d2 ")
    assert bench.now == 100
    bench.wait(600)
    assert bench.now == 700
    bench.type("e3", gap=7)
    assert (bench.now, bench["p3"]) == (714, 0)
    assert bench.until(lambda panel: panel["p3"], 8) == 8
    bench.restart()
    assert (bench.now, bench["p1"], bench["plug"]) == (0, 0, "a1")


def test_until_gives_up(play):
    bench = play(Knight())
    with pytest.raises(TimeoutError, match="within 3 ms"):
        bench.until(lambda: bench["lost"], timeout_ms=3)
    assert bench.now == 3


def test_a_hang_is_reported(play):
    machine = Careless()
    machine.longest_busy = 1000
    with pytest.raises(Failure, match="busy for 1000 cycles; if that is no hang, raise its longest_busy"):
        play(machine).type("h")


def test_a_hang_on_a_board_is_not_blamed_on_the_port():
    machine = Careless()
    chip = pin_chip(Design(machine, find_board("icestick")).netlist())
    engine = ConsoleEngine(machine, PinLine(chip, RX, TX, 12_000_000, machine.baud))
    engine.restart()
    engine.await_turn()
    engine.press(b"h")
    with pytest.raises(Failure, match="has stopped answering; has the machine hung"):
        engine.await_turn()


def test_an_undeclared_pipeline_still_drains(play):
    bench = play(Careless())
    bench.type("gg")
    assert bench["count"] == 2


def test_a_value_outside_its_declaration_is_reported():
    bench = Bench(Careless())
    bench.type("ggg")
    with pytest.raises(Failure, match="drives count to 3"):
        bench["count"]


def test_wrong_calls():
    bench = Bench(Knight())
    with pytest.raises(KeyError, match="did you mean lost"):
        bench["lots"]
    with pytest.raises(BadInput, match="0 or more"):
        bench.wait(-1)
    with pytest.raises(BadInput, match="did you mean rtl"):
        Bench(Knight(), engine="rlt")
    with pytest.raises(BadInput, match=r"such as Knight\(\)"):
        Bench(Knight)


def test_a_vcd_has_true_time_and_the_panel_first(tmp_path):
    path = tmp_path / "game.vcd"
    with Bench(Knight(), vcd=path) as bench:
        bench.wait(100)
        bench.type("d2 ")
    pressed, pulled_in = (changes(path, f"igroteka.{name}")[1][0] for name in ("button", "p1"))
    assert pressed == pytest.approx(100e6, abs=5e3)
    assert pulled_in - pressed == pytest.approx(15e6, abs=5e3)
    assert [value for _, value in changes(path, "igroteka.plug")] == ["a1", "d2"]
    assert changes(path, "igroteka.board_row2")[-1][1].split(",")[5] == "answer"
    assert [value for _, value in changes(path, "igroteka.machine.relay_p1.coil")] == [0, 1]
    names = [line.split()[4] for line in path.read_text().splitlines() if line.startswith("$var")]
    assert names[:4] == ["plug", "button", "new_game", "b4"]


@needs("vcd2fst", "fst2vcd")
def test_gtkwave_reads_a_vcd(tmp_path):
    with Bench(Stepper(objects=2), vcd=tmp_path / "game.vcd") as bench:
        bench.type("s ")
    subprocess.run(["vcd2fst", "game.vcd", "game.fst"], cwd=tmp_path, check=True)
    assert changes(tmp_path / "game.fst", "igroteka.position") == changes(tmp_path / "game.vcd", "igroteka.position")
    assert changes(tmp_path / "game.fst", "igroteka.winner")[-1][1] == "first"


def test_a_diagram_has_a_row_for_what_changed_and_true_times(tmp_path):
    done = call("play", "knight", "--keys", "d2 e3", "--diagram", tmp_path / "game.svg")
    assert done.stdout == call("play", "knight", "--keys", "d2 e3").stdout
    texts = [text.text for text in ElementTree.parse(tmp_path / "game.svg").iter("{http://www.w3.org/2000/svg}text")]
    assert {"plug", "a1", "d2", "e3", "button", "f6", "p1", "p3", "15", "100", "115"} <= set(texts)
    assert "p2" not in texts


class Overshoot(Machine):
    """Its count passes what it declares, and wraps round."""

    def declare(self):
        controls = {"go": Button("g", "go")}
        return Panel(title="O", rules="O.", controls=controls, indicators={"count": Number(2)}, picture="{count}")

    def elaborate(self, platform):
        m = Module()
        m.d.sync += self.count.eq(self.count + self.go)
        return m


def test_play_names_a_value_out_of_range_that_the_last_screen_does_not_show(engine):
    with pytest.raises(Failure, match="drives count to 3"):
        scripted(Overshoot(), "gggg", None, False, diagram=None, engine=engine, port=None, vcd=None, signals=())
