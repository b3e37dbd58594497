"""The benchmark of designs: its samples, its rival and its comparison."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from igroteka.boards.toolchain.reading import VerilogSources, elaborate
from igroteka.boards.toolchain.synthesis import synthesise_verilog
from igroteka.hdl.errors import BadInput
from igroteka.scripts.benchmark.designs import designs
from igroteka.scripts.benchmark.folder import SAMPLES, read_folder
from igroteka.scripts.benchmark.pins import Harness, Place
from igroteka.scripts.benchmark.race import LAP, Disagreement, race
from igroteka.scripts.benchmark.subjects import TEXT, Subject
from igroteka.scripts.benchmark.verilator import VerilatedChip, VerilatedSource
from igroteka.sim.engines.pins import PinChip

PRIMES = [number for number in range(2, 256) if all(number % divisor for divisor in range(2, number))]


def write_design(folder, verilog, **fields):
    (folder / "mine").mkdir()
    (folder / "mine" / "top.v").write_text(verilog)
    fields = {"files": ["top.v"], "top": "top", "clock": "clk", "core_mhz": 12} | fields
    (folder / "mine" / "design.json").write_text(json.dumps(fields))


def test_the_cpu_shows_the_primes_again_and_again():
    (design,) = read_folder(SAMPLES, ["cpu"])
    chip = PinChip(Subject(design).read_netlist())
    assert chip.outputs == [f"leds[{bit}]" for bit in range(8)]
    shown = chip.run(30_000)[:, 2].tolist()
    assert shown[: 2 * len(PRIMES)] == 2 * PRIMES


class Replay:
    """A simulator whose one output takes these values in these cycles."""

    def __init__(self, values):
        self.log = np.array([(cycle, 0, value) for cycle, value in values.items()])
        self.cycle = 0

    def run(self, cycles, stimulus):
        log = self.log - [self.cycle, 0, 0]
        self.cycle += cycles
        return log[(log[:, 0] >= 0) & (log[:, 0] < cycles)]


def replay(values):
    return Harness(Replay(values), {}, {"red": Place(0, 0), "green": Place(0, 1)})


@pytest.mark.parametrize(
    "ours, message",
    [
        ({5: 1, LAP + 8: 3}, f"green in cycle {LAP + 7}"),
        ({5: 1}, f"green in cycle {LAP + 7}"),
        ({5: 1, 9: 0, 10: 1, LAP + 7: 3}, "red in cycle 9"),
    ],
)
def test_the_comparison_fails_when_a_pin_differs(ours, message):
    with pytest.raises(Disagreement, match=message):
        race(replay(ours), replay({5: 1, LAP + 7: 3}), lambda start, cycles: [])


def test_serial_traffic_runs_on_from_lap_to_lap(tmp_path):
    write_design(tmp_path, "module top(input clk, rx, output tx); assign tx = rx; endmodule", rx="rx", baud=1_000_000)
    subject = Subject(*read_folder(tmp_path))
    line = np.zeros(2400, int)
    for start in range(0, 2400, 100):
        for cycle, pin, level in subject.traffic(start, 100):
            if pin == "rx":
                line[start + cycle :] = level
    received, cycle = [], 0
    while len(received) < len(TEXT):
        cycle += np.argmin(line[cycle:])
        received.append(sum(line[cycle + 18 + 12 * bit] << bit for bit in range(8)))
        cycle += 114
        assert line[cycle] == 1
    assert bytes(received) == TEXT


@pytest.mark.parametrize("form", ["netlist", "source"])
def test_the_oracle_heeds_the_clock_enable_of_a_pin(form, tmp_path):
    verilog = """
        module top(input clk, enable, data, output gated, free);
            SB_IO #(.PIN_TYPE(6'b010101)) a(
                .PACKAGE_PIN(gated), .OUTPUT_CLK(clk), .D_OUT_0(data), .CLOCK_ENABLE(enable)
            );
            SB_IO #(.PIN_TYPE(6'b010101)) b(.PACKAGE_PIN(free), .OUTPUT_CLK(clk), .D_OUT_0(data));
        endmodule
    """
    pins = "clk", ["enable", "data"], ["gated", "free"]
    if form == "netlist":
        chip = VerilatedChip(verilog, *pins)
    else:
        (tmp_path / "top.v").write_text(verilog)
        chip = VerilatedSource(VerilogSources(tmp_path, [Path("top.v")], "top"), *pins, rising_only=False)
    log = chip.run(10, [(2, 0, 0b10), (4, 0, 0b11), (6, 0, 0b00)])
    assert log.tolist() == [[2, 0, 0b10], [4, 0, 0b11], [6, 0, 0b01]]


def test_the_oracle_heeds_the_output_enable_of_a_pin():
    verilog = """
        module top(input clk, enable, inout pad);
            SB_IO #(.PIN_TYPE(6'b101001)) io(.PACKAGE_PIN(pad), .OUTPUT_ENABLE(enable), .D_OUT_0(1'b1));
        endmodule
    """
    chip = VerilatedChip(verilog, "clk", ["enable"], ["pad"])
    assert chip.run(10, [(2, 0, 1), (6, 0, 0)]).tolist() == [[2, 0, 1], [6, 0, 0]]


def test_synthesis_keeps_an_input_on_a_pad_and_follows_its_includes(tmp_path):
    (tmp_path / "top.v").write_text("""
        `include "the width.vh"
        module top(input clk, input pad, output [`WIDTH-1:0] copies);
            wire level;
            SB_IO #(.PIN_TYPE(6'b000000)) io(.PACKAGE_PIN(pad), .INPUT_CLK(clk), .D_IN_0(level));
            assign copies = {`WIDTH{!level}};
        endmodule
    """)
    sources = VerilogSources(tmp_path, [Path("top.v")], "top")
    for width in (2, 3):
        (tmp_path / "the width.vh").write_text(f"`define WIDTH {width}\n")
        module = synthesise_verilog(elaborate(sources))
        assert len(module["ports"]["copies"]["bits"]) == width
    (pad,) = (cell["connections"]["PACKAGE_PIN"] for cell in module["cells"].values() if cell["type"] == "SB_IO")
    assert module["ports"]["pad"] == {"direction": "input", "bits": pad}
    assert isinstance(pad[0], int)
    with pytest.raises(BadInput, match="not a Verilog name"):
        elaborate(replace(sources, top="top; stat"))


@pytest.mark.sweep
def test_a_ring_oscillator_has_a_stand_in_under_verilator(tmp_path):
    verilog = """
        module top(input clk, output reg slow, output noise);
            SB_LUT4 #(.LUT_INIT(1)) ring(.O(noise), .I0(noise), .I1(1'b0), .I2(1'b0), .I3(1'b0));
            always @(posedge clk) slow <= !slow;
        endmodule
    """
    write_design(tmp_path, verilog)
    subject = Subject(*read_folder(tmp_path))
    assert subject.rings == {"ring"}
    for rival in subject.verilated_source(), subject.verilated_netlist():
        toggles = rival.toggles(rival.simulator.run(10, []))
        assert (len(toggles["slow"]), len(toggles["noise"])) == (10, 0)


def test_a_wrong_description_is_named(tmp_path):
    write_design(tmp_path, "", rx="rx")
    with pytest.raises(BadInput, match=r"design\.json: 'baud' is missing"):
        read_folder(tmp_path)
    with pytest.raises(BadInput, match="did you mean mine"):
        read_folder(tmp_path, ["min"])


@pytest.mark.sweep
def test_the_samples_agree_with_verilator():
    _, *rows = designs()
    assert [row[0] for row in rows] == ["blinky", "cpu"]
    assert all(float(figure) > 0 for row in rows for figure in row[1:])
