"""Designs of every kind on the virtual board, seen from outside."""

import json

import pytest

from igroteka.hdl.errors import BadInput
from igroteka.hdl.machines import Knight
from igroteka.sim import Bench, VirtualBoard
from tests.command import call
from tests.support import assert_refused, changes, waveform

GADGET = """
module gadget #(parameter PERIOD = 6000) (
    input clk, input rx, output tx, output [3:1] led, output shared, output mirror, input sense, input spare
);
    reg [15:0] count = 0;
    reg blink = 0, echo = 1;
    always @(posedge clk) begin
        count <= count == PERIOD - 1 ? 0 : count + 1;
        if (count == PERIOD - 1) blink <= ~blink;
        echo <= rx;
    end
    assign tx = echo;
    assign led = {sense ^ spare, count < PERIOD / 4, blink};
    assign shared = blink ? 1'b1 : 1'bz;
    assign mirror = clk & blink;
endmodule
"""
PINS = """
set_io clk 21
set_io rx 9
set_io tx 8
set_io led[1] 99
set_io led[2] 98
set_io led[3] 97
set_io shared 78
set_io mirror 79
set_io -pullup yes sense 80
set_io spare 81
"""
BUTTON = """
from amaranth import Elaboratable, Module
from amaranth.lib import io

class Follow(Elaboratable):
    def elaborate(self, platform):
        m = Module()
        m.submodules.button = button = io.Buffer("i", platform.request("button", dir="-"))
        m.submodules.led = led = io.Buffer("o", platform.request("led", dir="-"))
        m.d.sync += led.o.eq(button.i)
        return m
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"gadget.v": GADGET, "gadget.pcf": PINS, "follow.py": BUTTON}.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.fixture(params=["rtl", "gates", "bitstream"])
def gadget(request):
    if request.param == "bitstream":
        assert call("build", "gadget.v").returncode == 0
        return lambda **options: VirtualBoard("build/top.bin", pcf="gadget.pcf", **options)
    return lambda **options: VirtualBoard("gadget.v", engine=request.param, **options)


def test_pins_leds_and_the_serial_line(gadget):
    board = gadget()
    assert [board[name] for name in ("led[1]", "shared", "sense", "spare", "led[3]")] == [0, "z", 1, 0, 1]
    board.brightness()
    board.send(b"\x00hi\xff")
    board.wait(10)
    assert (board.now, board.uart, board.read(), board.read()) == (10, b"\x00hi\xff", b"\x00hi\xff", b"")
    assert [board.edges(name) for name in ("led[1]", "shared", "led[2]")] == [20, 20, 40]
    assert board.edges("mirror") == pytest.approx(2 * 60_000, abs=20)  # A pulse in each cycle with blink high.
    assert board.brightness() == {"led[1]": 0.5, "led[2]": 0.25, "led[3]": 1, "led3": 0, "led4": 0}
    board.wait(0.5)
    assert (board["led[1]"], board["shared"], board["led0"]) == (1, 1, 1)
    board.drive("spare", 1)
    assert board["led[3]"] == 0


def test_a_waveform_has_the_pins_and_the_signals():
    with VirtualBoard("gadget.v", settings={"PERIOD": 1200}, vcd="g.vcd") as board:
        board.wait(0.25)
    assert changes("g.vcd", "igroteka.shared") == [(0, "z"), (100_000, 1), (200_000, "z")]
    assert [value for _, value in changes("g.vcd", "igroteka.top.count")] == [n % 1200 for n in range(3001)]


def test_an_amaranth_design_with_a_button(engine):
    board = VirtualBoard("follow.py:Follow", board="icebreaker", engine=engine)
    board.wait(1)
    assert (board.buttons[0], board.brightness()["led0"]) == ("button0", 0)
    board.hold("button0")
    assert board.until(lambda: board["led0"] == 0) == 1  # It is wired to light when low.
    board.release("button0")
    board.step(1)
    assert board["led0"] == 1


def test_the_command():
    done = call("run", "gadget.v", "--ms", 12.5, "--send", r"a\r\xe9", "--pin", "sense=0", "--json")
    result = json.loads(done.stdout)
    assert result["uart"] == "a\r\xe9"
    assert result["pins"]["led[1]"] == {"level": 1, "edges": 25}
    assert (result["pins"]["led[3]"], done.stderr) == ({"level": 0, "edges": 0}, "")


def test_a_machine_shows_its_screen():
    bench = Bench(Knight())
    bench.type("d2 ")
    assert call("run", "knight", "--ms", 600, "--send", "d2 ").stdout.startswith(bench.screen)


@pytest.mark.parametrize("engine", ["rtl", "gates"])
def test_signals_are_probed_and_forced(engine):
    board = VirtualBoard("gadget.v", engine=engine)
    board.step(1234)
    assert "count" in board.signals
    assert board.probe("count") == 1234
    board.force("count", 5990)
    board.step(100)
    assert (board.probe("count"), board["led[1]"]) == (5990, 0)
    board.force("count", None)
    board.step(10)
    assert (board.probe("count"), board["led[1]"], board.edges("led[1]")) == (0, 1, 1)
    with pytest.raises(BadInput, match="nearest are count"):
        board.probe("cuont")


def test_gates_says_what_did_not_survive():
    board = VirtualBoard("knight", engine="gates")
    relay = "console.cabinet.machine.relay_p1"
    assert board.probe(f"{relay}.armature") == 0
    with pytest.raises(BadInput, match="did not survive synthesis"):
        board.probe(f"{relay}.coil")


def test_a_register_that_is_stored_inverted_is_probed_as_in_the_source(engine):
    assert VirtualBoard("gadget.v", engine=engine).probe("tx") == 1


def test_patterns_choose_what_a_waveform_has(folder):
    assert call("run", "gadget.v", "--ms", 1, "--vcd", "run.vcd", "--signals", "*blink").returncode == 0
    assert [signal.name for signal in waveform(folder / "run.vcd").all_vars()] == ["blink"]
    assert_refused(call("run", "gadget.v", "--ms", 1, "--signals", "*blink"), 2, "waveform")


@pytest.mark.parametrize("engine", ["rtl", "gates"])
def test_a_copy_of_a_floating_pin_is_driven(engine, folder):
    (folder / "copy.v").write_text("""
        module copy (input rx, inout shared, output tx);
            assign shared = rx ? 1'bz : 1'b0;
            assign tx = shared;
        endmodule""")
    board = VirtualBoard("copy.v", pcf="gadget.pcf", engine=engine, pins={"shared": 1})
    assert (board["shared"], board["tx"]) == ("z", 1)
    board.drive("rx", 0)
    assert (board["shared"], board["tx"]) == (0, 0)


def test_a_clock_on_the_wrong_pin(folder):
    (folder / "gadget.pcf").write_text(PINS.replace("clk 21", "clk 44"))
    with pytest.raises(BadInput, match=r"no clock: .* clocked by clk, on pin 44.* is on pin 21"):
        VirtualBoard("gadget.v")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--pin", "sens=1"], "did you mean sense"),
        (["--pin", "tx=1"], "tx is an output"),
        (["--pin", "clk=1"], "oscillator"),
        (["--pin", "sense"], "NAME=0"),
        (["--send", r"\q"], r"\q"),
        (["--baud", 10**7], "baud rate"),
        (["--board", "ulx3s-12f"], "iCE40"),
    ],
)
def test_a_wrong_call(arguments, words):
    assert_refused(call("run", "gadget.v", "--ms", 1, *arguments), 2, words)


def test_a_design_with_no_clock_keeps_the_time_of_the_board(folder, engine):
    (folder / "gadget.v").write_text("module echo(input rx, output tx); assign tx = rx; endmodule")
    board = VirtualBoard("gadget.v", engine=engine)
    board.send("hi")
    board.wait(1)
    assert (board.now, board.uart) == (1, b"hi")


@pytest.mark.parametrize("assignment", ["shared = inner", "inner = shared"])
def test_a_pad_is_its_pin_whichever_way_it_is_assigned(folder, engine, assignment):
    source = """module pad(input enable, output pin, seen);
        SB_IO #(.PIN_TYPE(6'b101001), .PULLUP(1)) io(
            .PACKAGE_PIN(pin), .OUTPUT_ENABLE(enable), .D_OUT_0(1'b0), .D_IN_0(seen));
        endmodule
        module top(input spare, output shared, mirror); wire inner; assign ASSIGNMENT; pad pad(spare, inner, mirror);
        endmodule"""
    (folder / "gadget.v").write_text(source.replace("ASSIGNMENT", assignment))
    board = VirtualBoard("gadget.v", engine=engine)
    assert (board["shared"], board["mirror"]) == ("z", 1)
    board.drive("spare", 1)
    assert (board["shared"], board["mirror"]) == (0, 0)
