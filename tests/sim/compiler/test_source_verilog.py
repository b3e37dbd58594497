"""Verilog agrees with Icarus in every cycle, and what is wrong with a file is said by file and line."""

import subprocess
from pathlib import Path
from random import Random

import pytest

from igroteka.hdl.errors import BadInput
from igroteka.sim.compiler.chip import Chip
from igroteka.sim.compiler.nodes import Op, cone
from igroteka.sim.compiler.source import read_verilog
from tests.support import needs

DESIGNS = Path(__file__).parent / "verilog"
CLOCK = {"clk": 12_000_000}
CYCLES = 300


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(source, name="top.v", oscillators=CLOCK, **options):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(source)
    return read_verilog([Path(name)], oscillators, **options)


def in_icarus(design, netlist, rows):
    """Each output after each cycle, or None where it has an x."""
    ports = {**netlist.inputs, **netlist.outputs}
    lines = ["module bench; reg clk = 0;"]
    lines += [f"reg [{node.width - 1}:0] {name} = 0;" for name, node in netlist.inputs.items()]
    lines += [f"wire [{node.width - 1}:0] {name};" for name, node in netlist.outputs.items()]
    lines += [f"top top({', '.join(f'.{name}({name})' for name in ['clk', *ports])});", "initial begin"]
    show = f'$display("{" ".join(["%b"] * len(netlist.outputs))}", {", ".join(netlist.outputs)});'
    for row in rows:
        inputs = " ".join(f"{name} = 64'd{value};" for name, value in zip(netlist.inputs, row, strict=True))
        lines.append(f"#1 {inputs} #1 clk = 1; #1 clk = 0; #1 {show}")
    Path("bench.v").write_text("\n".join([*lines, "end endmodule"]))
    subprocess.run(["iverilog", "-g2012", "-o", "bench", "bench.v", design], check=True, timeout=60)
    shown = subprocess.run(["vvp", "-n", "bench"], check=True, timeout=60, capture_output=True, text=True).stdout
    return [[None if "x" in word else int(word, 2) for word in line.split()] for line in shown.splitlines()]


@needs("iverilog")
@pytest.mark.parametrize("design", sorted(DESIGNS.iterdir()), ids=lambda path: path.name)
def test_it_agrees_with_icarus(design):
    netlist = read_verilog([design], CLOCK).netlist
    random = Random(design.name)
    rows = [[random.getrandbits(node.width) for node in netlist.inputs.values()] for _ in range(CYCLES)]
    chip, seen = Chip(netlist), {name: set() for name in netlist.outputs}
    for cycle, (row, expected) in enumerate(zip(rows, in_icarus(design, netlist, rows), strict=True)):
        chip.run(1, [(0, port, value) for port, value in enumerate(row)])
        for name, value in zip(netlist.outputs, expected, strict=True):
            if value is not None:
                assert chip.get(name) == value, (cycle, name)
                seen[name].add(value)
    assert [name for name, values in seen.items() if len(values) < 2] == []


def test_a_loop_of_words_needs_no_register():
    """Icarus cannot settle this one, because one x in a sum makes all of it x."""
    netlist = read("module top(input clk, input [7:0] a, output [7:0] y); assign y = {y, 1'b0} + a; endmodule").netlist
    chip = Chip(netlist)
    for a in range(256):
        chip.set("a", a)
        assert chip.get("y") == -a % 256
    assert netlist.updates == []


def test_a_register_is_one_tree_with_its_parts_joined_at_a_leaf():
    design = read("""module top(input clk, input [1:0] op, input [3:0] d, output reg [7:0] q);
        always @(posedge clk) case (op) 0: q[3:0] <= d; 1: q[7:4] <= d; 2: q <= 8'bx; endcase
        endmodule""")
    (update,) = design.netlist.updates
    first, low_half, rest = update.value.args
    second, high_half, rest = rest.args
    assert update.register is design.signals["q",].node
    assert [(test.op, test.args[1].number) for test in (first, second)] == [(Op.EQ, 0), (Op.EQ, 1)]
    assert (low_half.op, high_half.op, rest) == (Op.CONCAT, Op.CONCAT, update.register)


def test_only_a_block_that_keeps_its_value_is_a_latch():
    design = read("""module top(input clk, input [1:0] s, output reg whole, output reg kept);
        always @* case (s) 0, 3: whole = 1; 1: whole = s[0]; 2: whole = 0; endcase
        always @* if (s[0]) kept = s[1];
        endmodule""")
    assert [update.register.name for update in design.netlist.updates] == ["kept"]


PADS = {
    "widened": "assign pin = drive ? (level ? 1 : 0) : 1'bz; assign seen = pin;",
    "assigned": "assign pin = drive ? level : 1'bz; assign seen = pin;",
    "primitive": "bufif1 buffer(pin, level, drive); assign seen = pin;",
    "block": "reg r; always @* if (drive) r = level; else r = 1'bz; assign pin = r; assign seen = pin;",
    "two drivers": "assign pin = drive & level ? 1'b1 : 1'bz, pin = drive & !level ? 1'b0 : 1'bz, seen = pin;",
    "submodule": "pad pad(pin, drive, level, seen); endmodule\n"
    "module pad(inout p, input e, o, output i); assign p = e ? o : 1'bz; assign i = p;",
    "cell": "SB_IO #(.PIN_TYPE(6'b101001)) io[0:0]"
    "(.PACKAGE_PIN(pin), .OUTPUT_ENABLE(drive), .D_OUT_0(level), .D_IN_0(seen));",
}


@pytest.mark.parametrize("pad", PADS)
def test_a_tri_state_pin(pad):
    chip = Chip(read(f"module top(input clk, drive, level, inout pin, output seen); {PADS[pad]} endmodule").netlist)
    for drive, level, outside in [(a, b, c) for a in (0, 1) for b in (0, 1) for c in (0, 1)]:
        for name, value in {"drive": drive, "level": level, "pin": outside}.items():
            chip.set(name, value)
        assert (chip.get("pin$enable"), chip.get("seen")) == (drive, level if drive else outside)
        assert not drive or chip.get("pin") == level


def test_includes_tables_defines_and_parameters():
    Path("my rtl").mkdir()
    Path("here.vh").write_text("`define HERE 1\n")
    Path("my rtl/beside.vh").write_text("`define BESIDE 20\n")
    Path("here; too.hex").write_text("03\n")
    Path("my rtl/beside.hex").write_text("40\n")
    source = """`include "here.vh"
        `include "beside.vh"
        module top #(parameter FILE = "none", parameter N = 0) (input clk, output [7:0] a, b, c, output below);
        reg [7:0] first [0:1], second [0:1];
        initial begin $readmemh(FILE, first); $readmemh("beside.hex", second); $display("wire"); end
        assign a = `HERE + `BESIDE + `GIVEN, b = first[0] + second[0], c = N, below = N < 0;
        endmodule"""
    design = read(
        source, "my rtl/top.v", top="top", defines={"GIVEN": 100}, parameters={"FILE": "here; too.hex", "N": -2}
    )
    chip = Chip(design.netlist)
    assert [chip.get(name) for name in ("a", "b", "c", "below")] == [121, 0x43, 254, 1]


def test_signals_have_paths_signs_and_the_names_of_enums():
    design = read_verilog([DESIGNS / "control.sv"], CLOCK)
    assert design.signals["state",].words == {0: "idle", 1: "load", 2: "work", 3: "done"}
    assert design.signals["lanes[1].lane", "total"].signed


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("module top(input clk);\nwire a\nwire b;\nendmodule", r"top\.v:3: syntax error"),
        ("module top(input clk, output y);\nMYSTERY m(.o(y));\nendmodule", r"top\.v:2: cannot emulate MYSTERY"),
        ("module top(input clk, output y);\nSB_GB b(.OUT(y));\nendmodule", r"top\.v:2: SB_GB has no port OUT"),
        ("module top(input clk, output [3:0] y);\nassign y = y + 1;\nendmodule", r"loop \(through top\.v:2"),
        ("module top(input clk, a, output reg y);\nalways @* y = y ^ a;\nendmodule", r"loop \(through top\.v:2"),
        (
            "module top(input clk, a, b, output reg y);\nalways @(posedge a, posedge b) y <= ~y;\nendmodule",
            "v:2: no fl",
        ),
        ("module top(input clk, output [64:0] y); assign y = 1; endmodule", "y has 65 bits"),
        ("module a(output y); assign y = 1; endmodule module b(output y); assign y = 1; endmodule", "a or b"),
        ("", "no top module"),
        ("module top(input clk, input [31:0] a, output y);\nreg m [0:2**24];\nassign y = m[a]; endmodule", "v:2: this"),
    ],
)
def test_it_is_refused(source, message):
    with pytest.raises(BadInput, match=message):
        Chip(read(source).netlist)


def test_a_design_that_doubles_at_each_level_is_refused_unflattened():
    levels = [f"module m{n}(input a, output y); wire b; m{n + 1} p(a, b), q(b, y); endmodule" for n in range(40)]
    with pytest.raises(BadInput, match="more than 200,000"):
        read("\n".join([*levels, "module m40(input a, output y); assign y = ~a; endmodule"]), oscillators={})


def test_deep_logic():
    depth = 10_000
    steps = "".join(f"wire [7:0] s{n + 1} = (s{n} ^ s0) + 8'd{n % 256};\n" for n in range(depth))
    netlist = read(
        f"module top(input clk, input [7:0] s0, output [7:0] y);\n{steps}assign y = s{depth}; endmodule"
    ).netlist
    assert len(cone(netlist.roots())) > depth
    chip, expected = Chip(netlist), 77
    for n in range(depth):
        expected = ((expected ^ 77) + n) % 256
    chip.set("s0", 77)
    assert chip.get("y") == expected


def test_display_and_write_are_messages():
    design = read("""
        module top(input clk, rst); reg [7:0] n = 64; reg q; wire signed [7:0] minus = -n;
        initial $display("from %0d", n);
        always @(posedge clk) begin
            n <= n + 1;
            if (n == 66) begin $write("%c|%0s|%4d|%-4d|%h|%b|{}%%|", n, "ab", n, n, n, n[2:0]); $display(minus); end
            if (n == 67) $display("at %0t", $time);
        end
        always @(posedge clk or posedge rst)
            if (rst) q <= 0; else begin q <= 1; if (n > 68) $write("%c", n); end
        endmodule""")
    chip, said = Chip(design.netlist), ""
    counts = dict.fromkeys(design.messages, 0)
    for cycle in range(8):
        chip.run(1, [(0, chip.inputs.index("rst"), cycle == 6)])
        for message, before in counts.items():
            counts[message] = chip.get(message.count)
            said += message.text(chip.get) * (counts[message] - before)
    assert said == "from 64\nB|ab|  66|66  |42|010|{}%| -66\nat 3\nEG"
