import json
from pathlib import Path

import pytest

from igroteka.boards.catalogue import BOARDS
from igroteka.boards.toolchain.pcf import PinChoice, read_pcf
from igroteka.boards.toolchain.project import open_project
from igroteka.hdl.errors import BadInput, Failure
from igroteka.sim import VirtualBoard
from tests.boards.test_flash import stand_in
from tests.command import call
from tests.support import assert_refused, built

ICESTICK = BOARDS["icestick"]
PINS = "set_io clk 21\nset_io led 99\nset_io rx 9\n"
BLINKY = """module blinky #(parameter BIT = 3) (input clk, output led);
    reg [BIT:0] count = 0;
    always @(posedge clk) count <= count + 1;
    assign led = count[BIT];
endmodule
"""
TWICE = BLINKY + "module top(input clk, output led); blinky #({}) b(clk, led);\ndefparam b.BIT = 1; endmodule"
PLL = """module top(input clk, output reg led);
    wire fast;
    SB_PLL40_CORE pll(.REFERENCECLK(clk), .PLLOUTCORE(fast), .RESETB(1'b1), .BYPASS(1'b0));
    defparam pll.DIVF = 63, pll.DIVQ = {divq}, pll.FILTER_RANGE = 1, {more};
    reg [47:0] count = 0;
    always @(posedge fast) {{led, count}} <= count + 49'd1 + count[47:1];
endmodule
"""
AMARANTH = """
from amaranth import Elaboratable, Module, Signal
from amaranth.lib import io

class Blinky(Elaboratable):
    def __init__(self, bits, colour="1"):
        self.bits, self.colour = bits, colour

    def elaborate(self, platform):
        m, self.count = Module(), Signal(self.bits)
        m.submodules.led = led = io.Buffer("o", platform.request("led", int(self.colour, 10), dir="-"))
        m.d.sync += self.count.eq(self.count + 1)
        m.d.comb += led.o.eq(self.count[-1])
        return m

class Loop(Elaboratable):
    def elaborate(self, platform):
        m, count = Module(), Signal(3)
        m.d.comb += count.eq(count + 1)
        return m

class Slow(Blinky):
    def elaborate(self, platform):
        platform.default_clk = "SB_LFOSC"
        return super().elaborate(platform)

class Pinless(Elaboratable):
    def elaborate(self, platform):
        return Module()
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("blinky.v").write_text(BLINKY)
    Path("pins.pcf").write_text(PINS)
    Path("design.py").write_text(AMARANTH)


def verilog(source, **options):
    Path("top.v").write_text(source)
    return open_project(["top.v"], ICESTICK, **options)


def running(build):
    Path("built.bin").write_bytes(build.bitstream)
    return VirtualBoard("built.bin", pcf=Path("pins.pcf"))


def led_edges(build, cycles):
    with running(build) as board:
        board.step(cycles)
        return board.edges("led")


def test_a_pcf_is_read_as_people_write_it():
    lines = [
        "\ufeff# The pins",
        "",
        "set_io -nowarn clk 21  # 12 MHz",
        "\tset_io --warn-no-port\tled[0]   j3",
        "set_io -pullup yes -pullup_resistor 10K key 44",
        "set_io sense 45 -pullup no",
        "set_frequency clk 12.5",
    ]
    Path("pins.pcf").write_bytes("\r\n".join(lines).encode())
    pcf = read_pcf(Path("pins.pcf"))
    assert pcf.frequencies == {"clk": 12.5}
    assert pcf.pins == {
        "clk": PinChoice("21"),
        "led[0]": PinChoice("J3"),
        "key": PinChoice("44", True, "10K"),
        "sense": PinChoice("45"),
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("set_io clk 21\nsetio led 99", "pins.pcf:2: 'setio' .* did you mean set_io"),
        ("set_io clk", "pins.pcf:1: set_io takes a port and a pin"),
        ("set_io -pullup clk 21", "pins.pcf:1: -pullup takes yes or no"),
        ("set_io -pulup yes clk 21", "did you mean -pullup"),
        ("set_frequency clk 12MHz", "pins.pcf:1: set_frequency takes"),
        ("set_io clk 21\nset_io LED 99", r"no pin for the port led; .* \(it has LED,"),
        ("set_io clk 21\nset_io led 21", r"pins.pcf:2: led and clk \(line 1\) are both on pin 21"),
        ("set_io clk 21\nset_io led J3", "pins.pcf:2: the icestick's chip has no I/O pin J3"),
        ("set_io clk 21\nset_io led 99\nset_io led 98", "pins.pcf:3: led is set differently on line 2"),
    ],
)
def test_a_wrong_pcf_is_refused(text, message):
    Path("pins.pcf").write_text(text)
    with pytest.raises(BadInput, match=message):
        read_pcf(Path("pins.pcf")).assign(["clk", "led"], ICESTICK)


def test_only_the_lines_in_use_count_and_the_clock_keeps_its_true_frequency():
    Path("pins.pcf").write_text("set_io clk 21\nset_io led[0] 99\nset_io other 99\nset_io far Z9\nset_frequency clk 1")
    lines = read_pcf(Path("pins.pcf")).for_nextpnr(["clk", "led"], ICESTICK).splitlines()
    assert lines == ["set_io clk 21", "set_io led 99", "set_frequency clk 12.0"]


def test_the_pcf_that_is_plainly_meant_is_taken():
    assert open_project(["blinky.v"], ICESTICK).pcf.path == Path("pins.pcf")
    Path("other.pcf").write_text(PINS)
    with pytest.raises(BadInput, match=r"other\.pcf or pins\.pcf; choose with --pcf"):
        open_project(["blinky.v"], ICESTICK)
    Path("blinky.pcf").write_text(PINS)
    assert open_project(["blinky.v"], ICESTICK).pcf.path == Path("blinky.pcf")
    for path in Path().glob("*.pcf"):
        path.unlink()
    with pytest.raises(BadInput, match="there is no PCF"):
        open_project(["blinky.v"], ICESTICK)


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ("blinky.v knight", {}, "knight cannot go with other files"),
        ("blinky.v pins.pcf", {}, "give it as --pcf pins.pcf"),
        ("missing.v", {}, "there is no file missing.v"),
        ("blinky.v", {"pcf": Path("missing.pcf")}, "cannot read missing.pcf"),
        ("blinky.v", {"wiring": "shift"}, "--wiring goes with a machine, not with Verilog"),
        ("blinky.v", {"board": "ulx3s-12f"}, "Verilog needs an iCE40 board"),
        ("top.bin", {"board": "tang-nano-9k"}, "a bitstream needs an iCE40 board"),
        ("top.bin", {"settings": {"a": "1"}}, "--set goes with"),
        ("knight", {"top": "top"}, "--top goes with Verilog, not with a machine"),
        ("design.py:Blinky", {}, "add --set bits=VALUE"),
        ("design.py:Blinky", {"settings": {"bit": "3"}}, "no parameter 'bit'; did you mean bits"),
        ("design.py:Blink", {}, "did you mean Blinky"),
        ("design.py:Loop", {}, r"combinational loop \(through .*design\.py:19"),
        ("design.py:Slow", {"settings": {"bits": "3"}, "board": "icebreaker"}, "SB_LFOSC"),
        ("design.py:Pinless", {}, "asks its platform for no pins"),
    ],
)
@pytest.mark.filterwarnings("ignore::amaranth.hdl.UnusedElaboratable")
def test_a_wrong_call_is_refused(files, options, message):
    options = dict(options)
    board = BOARDS[options.pop("board", "icestick")]
    with pytest.raises(BadInput, match=message):
        open_project(files.split(), board, **options)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("module top(input clk);\nwire a\nwire b;\nendmodule", {}, r"top\.v:3: syntax error"),
        (BLINKY + "module spare(input a); endmodule", {}, r"blinky or spare \(top\.v:1, top\.v:6\); choose with --top"),
        (BLINKY, {"top": "blinki"}, "did you mean blinky"),
        (BLINKY, {"settings": {"BITS": "2"}}, r"top\.v:1: blinky has no parameter BITS; did you mean BIT"),
        (BLINKY.replace("reg", "localparam N = 1; reg"), {"settings": {"N": "2"}}, "no parameter N"),
        (BLINKY.replace("led)", "led, output [2:1] more)"), {}, r"no pin for the port more\[1\]"),
        ("module top(output led);\nuart u(led);\nendmodule", {}, r"top\.v:2: there is no module uart"),
        (PLL.format(divq=4, more='pll.PLLOUT_SELECT_PORTA = "GENCLK_HALF"'), {}, r"v:3: .* PLLOUT_SELECT_PORTA"),
        (BLINKY + '`include "blinky.v"', {}, r"blinky\.v:1: the module blinky is defined twice"),
        (TWICE.format(".BIT(2)"), {}, r"top\.v:7: b\.BIT is set by both defparam and #"),
        (TWICE.format("2"), {"top": "top"}, r"top\.v:7: b\.BIT is set by both defparam and #"),
        ("module top(input rx, output led); assign rx = 1, led = rx; endmodule", {}, "input rx is driven"),
        (BLINKY.replace("assign led", "assign led = 0, led"), {}, "is driven from two places"),
    ],
)
def test_wrong_verilog_is_refused(source, options, message):
    with pytest.raises(BadInput, match=message):
        verilog(source, **options).build()


def test_the_top_is_found_among_testbenches_and_modules_that_are_left_out():
    source = """module bench; top dut(); task send(input a); ; endtask initial $finish; endmodule
        module spare(input a); reg m [0:1]; initial $readmemh("missing.hex", m); endmodule
        module top(input rx, output led); if (0) spare unused(rx); assign led = ~rx; endmodule"""
    assert verilog(source).netlist()["ports"].keys() == {"rx", "led"}


@pytest.mark.parametrize(
    ("setting", "test"),
    [("-2", "P < 0"), ("0x1f", "P == 31"), ("3'b101", "{P, P} == 45"), ("2.5e1", "P == 25"), ('"12"', 'P == "12"')],
)
def test_a_setting_becomes_what_it_spells(setting, test):
    Path("top.v").write_text(f"module top #(parameter P = 0) (input clk, output led); assign led = {test}; endmodule")
    with VirtualBoard("top.v", settings={"P": setting}) as board:
        board.step()
        assert board["led"] == 1


def test_a_build_follows_its_includes_tables_and_defines():
    source = """`include "my step.vh"
        module top(input clk, output led);
        reg [3:0] steps [0:1], count = 0;
        initial $readmemh("steps.hex", steps);
        always @(posedge clk) count <= count + steps[0] * `STEP * `SCALE;
        assign led = count[3];
        endmodule"""
    for step, table, scale in [(1, 1, 1), (2, 1, 1), (2, 2, 1), (2, 2, 2)]:
        Path("my step.vh").write_text(f"`define STEP {step}\n")
        Path("steps.hex").write_text(f"{table} 0\n")
        build = verilog(source, defines={"SCALE": f"({scale} + 0)"}).build()
        assert led_edges(build, 64) == 8 * step * table * scale
    assert verilog(source, defines={"SCALE": "(2 + 0)"}).build().from_cache


def test_an_input_reaches_the_pad_of_a_submodule_in_a_design_with_no_clock():
    source = """module top(input pin, output seen);
        SB_IO #(.PIN_TYPE(1)) io(.PACKAGE_PIN(pin), .D_IN_0(seen)); endmodule
        module outer(input rx, output led); (* keep_hierarchy *) top pad(rx, led); endmodule"""
    build = verilog(source).build()
    assert (build.report["fmax_mhz"], build.report["clock_mhz"]) == (None, None)
    with running(build) as board:
        for level in (1, 0, 1):
            board.drive("rx", level)
            board.step(2)
            assert board["led"] == level


def test_a_file_with_a_byte_order_mark_keeps_its_neighbours_and_its_lines():
    source = """\ufeff`include "word.vh"
        module top(input clk, output led); reg [3:0] words [0:1]; initial $readmemh("words.hex", words);
        assign led = words[1] == `WORD;
        endmodule // The end"""
    Path("rtl").mkdir()
    Path("rtl/word.vh").write_text("`define WORD 9\n")
    Path("rtl/words.hex").write_text("0 9\n")
    Path("rtl/top.v").write_text(source, encoding="utf-8", newline="\r\n")
    assert VirtualBoard("rtl/top.v")["led"] == 1
    Path("rtl/top.v").write_text(source.replace("==", "= ="), encoding="utf-8")
    with pytest.raises(BadInput, match=r"^rtl/top\.v:3: syntax error"):
        VirtualBoard("rtl/top.v")


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_included_files_and_tables_may_have_byte_order_marks(newline):
    """The two headers include each other, and the table's mark stands before a comment."""
    files = {
        "rtl/top.v": """`include "inc/first.vh"
            module top(input clk, output led); reg [3:0] words [0:1]; initial $readmemh("words.hex", words);
            assign led = words[1] == `WORD;
            endmodule""",
        "rtl/inc/first.vh": '\ufeff`ifndef FIRST\n`define FIRST\n`include "second.vh"\n`endif',
        "rtl/inc/second.vh": '\ufeff`include "../inc/first.vh"\n`define WORD 9\n',
        "rtl/words.hex": "\ufeff// A B C\n0 9\n",
    }
    Path("rtl/inc").mkdir(parents=True)
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8", newline=newline)
    assert VirtualBoard("rtl/top.v", top="top")["led"] == 1
    Path("rtl/inc/second.vh").write_text("\ufeff`define WORD 9\nmodule ;", encoding="utf-8")
    with pytest.raises(BadInput, match=r"^rtl/inc/second\.vh:2: syntax error"):
        VirtualBoard("rtl/top.v")


def test_a_table_in_utf_16_is_refused():
    Path("words.hex").write_text("0 9\n", encoding="utf-16")
    source = BLINKY.replace("reg", 'reg [3:0] words [0:1]; initial $readmemh("words.hex", words); reg')
    with pytest.raises(BadInput, match=r"^words\.hex is not UTF-8"):
        verilog(source).check()


def test_a_missing_include_is_placed():
    Path("first.vh").write_text('// `include "second.vh"\n/* `include "second.vh"\n*/\n`include "second.vh"\n')
    with pytest.raises(BadInput, match=r"^first\.vh:4: there is no file second\.vh to include"):
        verilog('`include "first.vh"\n' + BLINKY).check()


def test_an_included_module_that_is_left_over_is_not_the_top():
    source = '`include "blinky.v"\nmodule top(input rx, output led); assign led = rx; endmodule'
    assert verilog(source).netlist()["ports"].keys() == {"rx", "led"}


def test_a_multiplier_on_the_falling_edge_is_not_built_for_the_rising_one():
    Path("pins.pcf").write_text("set_io clk 35\nset_io led 11\n")
    Path("top.v").write_text("""module top(input clk, output led); wire [31:0] product; assign led = product[0];
        SB_MAC16 #(.NEG_TRIGGER(1)) mac(.CLK(clk), .O(product)); endmodule""")
    with pytest.raises(BadInput, match="NEG_TRIGGER on the SB_MAC16 mac"):
        open_project(["top.v"], BOARDS["icebreaker"]).build()


def test_a_flag_with_no_initial_value_starts_at_zero_and_memories_stay_in_block_ram():
    source = """module top(input clk, rx, output led);
        reg seen; reg [7:0] count, address, word, first [0:255], second [0:255];
        always @(posedge clk) begin
            if (rx == 0) seen <= 1;
            count <= count + 1; address <= ~count;
            first[count] <= count; second[count] <= word;
            if (rx) word <= first[count ^ 8'd9];
        end
        assign led = seen & ~&second[address];
        endmodule"""
    build = verilog(source).build()
    assert build.report["brams"] == 2
    with running(build) as board:
        board.step(5)
        assert board["led"] == 0
        board.drive("rx", 0)
        board.step(1)
        assert board["led"] == 1


def test_the_pcf_pulls_up_a_pin_that_has_its_own_cell():
    Path("pins.pcf").write_text("set_io -pullup yes key[1] 44\nset_io key[2] 45\nset_io led[0] 99\nset_io led[1] 98")
    source = """module top(input [1:2] key, output [1:0] led);
        SB_IO #(.PIN_TYPE(1)) io [1:0] (.PACKAGE_PIN(key), .D_IN_0(led)); endmodule"""
    with running(verilog(source).build()) as board:
        assert (board["led[1]"], board["led[0]"]) == (1, 0)


def test_a_latch_builds():
    build = verilog("module top(input clk, rx, output reg led); always @* if (clk) led = rx; endmodule").build()
    assert build.report["logic_cells"] > 0


def test_a_pll_is_timed_at_its_own_frequency():
    spare = """pll.ENABLE_ICEGATE_PORTA = 1'b0, pll.PLLOUT_SELECT_PORTB = "GENCLK\""""
    assert verilog(PLL.format(divq=4, more=spare)).build().report["clock_mhz"] == 48
    with VirtualBoard("top.v") as board:
        assert board.hz == 48_000_000
    with pytest.raises(Failure, match=r"misses timing .* the clock is 192\.0"):
        verilog(PLL.format(divq=2, more=spare)).build()


def test_a_pll_that_nextpnr_cannot_follow_needs_its_frequency_given():
    source = PLL.format(divq=4, more="pll.DIVR = 0").replace("CLK(clk)", "CLK(slow)")
    source = source.replace("wire fast;", "wire fast, slow; SB_GB buffer(clk, slow);")
    with pytest.raises(BadInput, match="set_frequency fast MHZ"):
        verilog(source).build()
    Path("pins.pcf").write_text(PINS + "set_frequency fast 48")
    assert verilog(source).build().report["clock_mhz"] == 48


def test_an_amaranth_design_takes_its_settings_as_arguments():
    project = open_project(["design.py:Blinky"], ICESTICK, settings={"bits": "4", "colour": "0"})
    with running(project.build()) as board:
        board.step(1000)  # Past the reset.
        before = board.edges("led")
        board.step(80)
        assert board.edges("led") - before == 10


def test_the_command_builds_beside_the_source_and_a_mistake_leaves_that_build():
    Path("blinky.v").rename("top.v")
    done = call("build", "top.v", "--set", "BIT=2", "--out", ".")
    assert "Wrote top.bin and report.json" in done.stdout, done.stderr
    assert json.loads(Path("report.json").read_text())["clock_mhz"] == 12
    assert Path("top.v").read_text() == BLINKY
    Path("top.v").write_text("module")
    assert_refused(call("build", "top.v", "--out", "."), 2, "top.v:1: syntax error")
    with VirtualBoard("top.bin", pcf=Path("pins.pcf")) as board:
        board.step(64)
        assert board.edges("led") == 16


def test_only_a_sound_bitstream_for_the_board_is_flashed(tmp_path):
    programmer = stand_in(tmp_path, "iceprog", "shutil.copy(sys.argv[-1], 'flash')")
    good = built("knight").bitstream
    Path("good.bin").write_bytes(good)
    Path("bad.bin").write_bytes(good[:5000] + bytes([good[5000] ^ 1]) + good[5001:])
    assert_refused(call("flash", "bad.bin", env=programmer), 2, "bad.bin", "damaged")
    assert_refused(call("flash", "good.bin", "--board", "icebreaker", env=programmer), 2, "iCE40HX1K")
    assert not Path("flash").exists()
    assert call("flash", "good.bin", env=programmer).stdout.endswith("Flashed.\n")
    assert Path("flash").read_bytes() == good
