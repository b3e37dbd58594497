"""Combinational loops are latches where they settle, and seeded noise where they do not."""

from itertools import product
from pathlib import Path
from random import Random

import pytest

from igroteka.sim.compiler.chip import Chip
from igroteka.sim.compiler.ice40 import read_cells
from igroteka.sim.compiler.source import read_verilog

from .cell_modules import OSCILLATORS, Board


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(source):
        Path("top.v").write_text(source)
        return read_verilog([Path("top.v")], OSCILLATORS, latches=True).netlist

    return read


def test_loops_that_settle_are_latches(read):
    netlist = read("""
        module top(input clk, set, clear, open, input [7:0] d, output q, output [7:0] master, slave);
        wire inverse = ~(set | q); assign q = ~(clear | inverse);
        assign master = open ? d : master, slave = open ? slave : master; endmodule""")
    chip, chance = Chip(netlist), Random(0)
    q = master = slave = 0
    chip.set("clear", 1)
    chip.run(1)
    for _ in range(200):
        set_, clear = chance.choice([(0, 0), (0, 0), (0, 1), (1, 0)])
        open_, d = chance.getrandbits(1), chance.getrandbits(8)
        for name, value in {"set": set_, "clear": clear, "open": open_, "d": d}.items():
            chip.set(name, value)
        chip.run(1)
        q = set_ | q & ~clear
        master, slave = (d, slave) if open_ else (master, master)
        assert [chip.get(name) for name in ("q", "master", "slave")] == [q, master, slave]
    assert netlist.notices == []


def test_every_table_of_two_inputs_and_its_own_output():
    for table in range(256):
        board = Board()
        board.cell(
            "SB_LUT4",
            {"LUT_INIT": table},
            I0=(y := board.port("output")),
            I1=board.port("input"),
            I2=board.port("input"),
            O=y,
        )
        netlist = read_cells(board.module, OSCILLATORS, latches=True).netlist
        assert bool(netlist.notices) == any(table >> 2 * row & 3 == 0b01 for row in range(4))
        if table % 7:
            continue
        chip = Chip(netlist)
        for a, b in product([0, 1], repeat=2):
            chip.set("pin2", a)
            chip.set("pin3", b)
            chip.run(1)
            from_low, from_high = (table >> 4 * b + 2 * a + level & 1 for level in (0, 1))
            if from_low > from_high:
                assert len(chip.run(100)) > 25
            else:
                assert chip.get("pin1") in (from_low, from_high) and len(chip.run(100)) == 0


def test_a_ring_is_seeded_noise_and_is_skipped_while_nothing_looks(read):
    netlist = read("""
        module top(input clk, look, output reg [1:0] seen);
        wire a = ~a, b = ~b; always @(posedge clk) if (look) seen <= {a, b}; endmodule""")
    assert len(netlist.notices) == 1 and "top.v:3 is a ring oscillator" in netlist.notices[0]
    runs = []
    for _ in range(2):
        chip = Chip(netlist)
        chip.run(10**6)
        assert chip.steps < 10
        chip.set("look", 1)
        runs.append(chip.run(4000)[:, 2].tolist())
    assert runs[0] == runs[1]
    assert all(650 < runs[0].count(value) < 850 for value in range(4))  # Each is entered in 3 cycles of 16.


def test_tangled_loops_that_oscillate_do_not_stop_the_run(read):
    netlist = read("""
        module top(input clk, go, output [4:0] ring, output [3:0] sum);
        assign ring = {ring[3:0], ~ring[4] & go} ^ {1'b0, {2{ring[4]}}, 2'b0} & {5{go}}, sum = go ? sum + 1 : 0;
        endmodule""")
    chip = Chip(netlist)
    assert len(chip.run(100)) == 0
    chip.set("go", 1)
    assert set(chip.run(100)[:, 1].tolist()) == {0, 1}
    chip.set("go", 0)
    assert (chip.get("ring"), chip.get("sum")) == (0, 0)
