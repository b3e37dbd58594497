"""Exported Verilog passes Verilator's lint, and under Icarus does what `Bench` does."""

import random
import re
import subprocess

import pytest
from amaranth import Assert, Cat, Module, Signal, Value
from amaranth.lib.memory import Memory

from igroteka.boards.export import to_verilog
from igroteka.boards.export.names import identifier
from igroteka.hdl.errors import BadInput
from igroteka.hdl.load import load
from igroteka.hdl.machines import CATALOGUE
from igroteka.hdl.panel import Button, Grid, Keypad, Lamp, Machine, Number, Panel, State, Toggle
from igroteka.hdl.panel.controls import as_typed
from igroteka.sim import Bench
from tests.command import call
from tests.sim.compiler.test_source_amaranth import WithCore
from tests.support import ROOT, assert_refused, igroteka, needs

pytestmark = needs("iverilog", "verilator")

STANDARDS = ["-g2005", "-g2012"]
GAMES = {
    "bachet": "3 3 2 1 3 3 3 r 1",
    "bachet-lamps": "a b space e space i space m space r",
    "stepper": "s s space s space r",
    "knight": "d2 space b3 space c5 space r",
    "heaps": "+ 1 2 3 2 2 r",
    "door": "b f h w r",
    "ghosts": "← ↑ v p n r",
    "tictactoe": "1 2 3 4 6 7 8 9 r",
    "battleship": "a0 c3 e5 r",
    "dice-race": "space space space space r",
    "digit-memory": "space 1 2 r",
    "number-guesser": "y n y y n y n r",
    "coin": "space space r",
}
TESTBENCH = """`timescale 1ns / 1ps
module testbench;
  reg clk = 0, tick = 0;
  wire busy, ready;
  {declarations}
  machine dut(.clk(clk), .rst(1'b0), .tick(tick), .busy(busy), .ready(ready), {connections});
  always #1 clk = !clk;
  task cycle; @(negedge clk); endtask
  task answer; begin cycle; while (busy) cycle; end endtask
  task pass(input integer ms); repeat (ms) begin tick = 1; cycle; tick = 0; answer; end endtask
  task show; begin {reads} end endtask
  initial begin #1 answer; {steps} $finish; end
endmodule
"""


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout


def played_on_bench(machine, words):
    """The same game as Verilog statements that follow the header's rules, and the panels that they must show."""
    panel, steps, panels = machine.panel, [], []
    keys = {word: (name, value) for name, control in panel.controls.items() for word, value in control.words}
    positions = [name for name, control in panel.controls.items() if control.shown and not getattr(control, "kept", 0)]
    with Bench(machine) as bench:
        then = 0

        def step(statements):
            nonlocal then
            steps.append(f"pass({bench.now - then}); {statements}")
            then = bench.now

        def show():
            step("show;")
            panels.append({name: bench[name] for name in panel.outputs})

        show()
        for word in words:
            name, value = keys[word]
            control = panel.controls[name]
            if name in panel.held_buttons:
                bench.hold(name)
                step(f"p_{name} = 1; cycle; answer;")
                bench.wait(100)
                bench.release(name)
                step(f"p_{name} = 0; cycle; answer;")
            else:
                bench.type(as_typed(word), gap=0)
                value = f"!p_{name}" if isinstance(control, Toggle) else value
                cleared = "".join(f"p_{other} = 0; " for other in positions if name == "new_game")
                ending = f"p_{name} = 0; " if control.pulses else ""
                step(f"{cleared}p_{name} = {value}; cycle; {ending}answer;")
            for ms in 20, 200:
                bench.wait(ms)
                show()
    return steps, panels


def write_testbench(machine, steps):
    panel, declarations, connections, reads = machine.panel, [], [], []

    def declare(kind, name, port_name, port):
        shape = Value.cast(port).shape()
        initial = " = 0" if kind == "reg" else ""
        declarations.append(f"{kind} {'signed' * shape.signed} [{shape.width - 1}:0] p_{name}{initial};")
        connections.append(f".{identifier(port_name)}(p_{name})")

    for name in panel.controls:
        declare("reg", name, panel.ports[name], machine.port(name))
    for name, indicator in panel.outputs.items():
        port = machine.port(name)
        if isinstance(indicator, Grid):
            for kind, member in ("reg", "row"), ("reg", "column"), ("wire", "cell"):
                declare(kind, f"{name}_{member}", f"{panel.ports[name]}__{member}", getattr(port, member))
            for row in range(indicator.rows):
                for column in range(indicator.columns):
                    reads.append(f"p_{name}_row = {row}; p_{name}_column = {column}; cycle; $display(p_{name}_cell);")
        else:
            declare("wire", name, panel.ports[name], port)
            reads.append(f"$display(p_{name});")
    parts = {"declarations": declarations, "reads": reads, "steps": steps}
    return TESTBENCH.format(connections=", ".join(connections), **{key: "\n".join(parts[key]) for key in parts})


def read_panel(panel, numbers):
    def raw(indicator):
        if isinstance(indicator, Grid):
            return [[next(numbers) for _ in range(indicator.columns)] for _ in range(indicator.rows)]
        return next(numbers)

    return {name: panel.reading(name, raw(indicator)) for name, indicator in panel.outputs.items()}


def check_export(make, game, folder):
    machine = make()
    verilog = to_verilog(make())
    (folder / "machine.v").write_text(verilog, encoding="utf-8")
    run(folder, "verilator", "--lint-only", "machine.v")
    assert re.findall(r"^/[/*] *verilator lint_off (\w+)", verilog, re.MULTILINE) == ["SYMRSVDWORD"]

    top = re.search(r"^module machine\(.*?^endmodule", verilog, re.MULTILINE | re.DOTALL)[0]
    declared = re.findall(r"^  ((?:input|output) .*);", top, re.MULTILINE)
    assert sorted(re.findall(r"^// ((?:input|output) .*)", verilog, re.MULTILINE)) == sorted(declared)

    steps, expected = played_on_bench(machine, [word.replace("space", " ") for word in game.split()])
    assert any(panel != expected[0] for panel in expected)
    (folder / "testbench.v").write_text(write_testbench(machine, steps))
    for standard in STANDARDS:
        run(folder, "iverilog", standard, "testbench.v", "machine.v")
        numbers = map(int, run(folder, "vvp", "-n", "a.out").split())
        assert [read_panel(machine.panel, numbers) for _ in expected] == expected
    return verilog


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_machine_is_clean_and_plays(name, tmp_path):
    check_export(lambda: load(name), GAMES[name], tmp_path)


class Calculator(Machine):
    """What the catalogue lacks: signs, division, comparisons with one answer, a vector that feeds itself."""

    def declare(self):
        results = {f"y{number}": Number(999, least=-999) for number in range(24)}
        picture = "\n".join(" ".join(f"{{y{row + column}}}" for column in range(8)) for row in (0, 8, 16))
        controls = {"digit": Keypad("1234567", "digit")}
        return Panel(title="SUMS", rules="Type.", controls=controls, indicators=results, picture=picture)

    def elaborate(self, platform):
        m = Module()
        a, b, chain = Signal(5), Signal(3), Signal(4)
        with m.If(self.digit):
            m.d.sync += [a.eq(a * 5 + b), b.eq(self.digit - 1), Assert(b != 7)]
        m.submodules.table = table = Memory(shape=4, depth=5, init=[9, 8, 7, 6, 5])
        clocked, direct = table.read_port(), table.read_port(domain="comb")
        m.d.comb += [clocked.addr.eq(b), direct.addr.eq(a), chain.eq(Cat(a[0], chain[0] ^ a[1], chain[1] & b[0]))]
        c, d = a.as_signed(), b.as_signed()
        results = [a // b, a % b, c // d, c % d, c * d, c - b, -c, ~c, c >> b, a >> b, d << b[:2], abs(c), c < d]
        results += [a >= 0, b <= 7, b > 9, c ^ b, a.bit_select(b, 3), c.bit_select(b, 3), c == d, chain]
        results += [a.matches("1--0-", "--11-"), clocked.data, direct.data]
        m.d.comb += [self.port(f"y{number}").eq(result) for number, result in enumerate(results)]
        return m


def test_any_arithmetic_is_clean_and_right(tmp_path):
    check_export(Calculator, " ".join(random.Random(1).choices("1234567", k=60)), tmp_path)


class Awkward(Machine):
    def declare(self):
        return Panel(
            title="verilator lint_off WIDTH */ `define X \\",
            rules="a\rmodule b; \u202e\x1b[2J Пуск " + "verilator synopsys translate_off " * 9,
            controls={"wire": Button("w", "*/ `include \\"), "switch": Toggle("s", "verilator public")},
            indicators={"bool": Lamp(), "verilator": State(["off", '"`x\\']), "wreal": Lamp()},
            picture="{bool} {verilator} {wreal}",
        )

    def elaborate(self, platform):
        m = Module()
        m.d.sync += [self.bool.eq(self.bool ^ self.wire), self.verilator.eq(self.switch), self.wreal.eq(self.switch)]
        return m


def test_a_users_words_stay_text(tmp_path):
    verilog = check_export(Awkward, "w s w r", tmp_path)
    assert all(line.isprintable() for line in verilog.split("\n"))
    assert "Пуск" in verilog


def test_the_header_gives_encodings_and_how_long_to_hold():
    header = to_verilog(load("knight")).partition("`timescale 1ns / 1ps")[0].replace("\n//   |", "")
    assert re.search(r'input \[\d:0\] plug .*0="a1", 1="a2"', header)
    assert re.search(r"input button .*hold it for 100 ticks", header)
    assert re.search(r"input new_game .*exactly one cycle", header)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        *((name, "Latin letters") for name in ["", "2x", "a-b", "a; b", "конь", "x\n"]),
        *((name, "reserved") for name in ["module", "logic", "bool"]),
        ("x" * 101, "at most 100"),
        ("toss", "one of its ports"),
    ],
)
def test_a_bad_name_is_refused(name, words):
    with pytest.raises(BadInput, match=words):
        to_verilog(load("coin"), name=name)


def test_a_machine_with_its_own_verilog(tmp_path):
    check_export(WithCore, "g g g g", tmp_path)
    with pytest.raises(BadInput, match="an instance of another"):
        to_verilog(WithCore(), name="core")


def test_a_page_takes_no_name(tmp_path):
    assert_refused(igroteka("export", "coin", "coin.html", "--name", "coin", cwd=tmp_path), 2, "--name")
    assert not list(tmp_path.iterdir())


def test_the_example_testbench_plays_beside_a_second_export(tmp_path):
    assert call("export", "bachet", "bachet.v", "--name", "bachet", cwd=tmp_path).returncode == 0
    (tmp_path / "other.v").write_text(to_verilog(load("bachet"), name="other"))
    with Bench(load("bachet")) as bench:
        expected = []
        while bench["left"]:
            bench.type("1")
            expected.append(f"{bench.now} ms: {bench['left']} left")
    for standard in STANDARDS:
        run(tmp_path, "iverilog", standard, ROOT / "examples/icarus/bachet_tb.v", "bachet.v", "other.v")
        assert run(tmp_path, "vvp", "-n", "a.out").splitlines()[1:] == [*expected, "PASS"]
