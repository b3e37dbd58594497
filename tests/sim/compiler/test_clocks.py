"""Several oscillators, and clocks that are made from them, against plain arithmetic."""

from fractions import Fraction
from math import ceil

import pytest

from igroteka.hdl.errors import Failure
from igroteka.sim.compiler.chip import Chip
from igroteka.sim.compiler.logic import add, and_, bits, const, mux, not_
from igroteka.sim.compiler.netlist import Edge, Netlist, Update
from igroteka.sim.compiler.nodes import Register


def oscillator(netlist, hz):
    netlist.oscillators[source := Register(1)] = Fraction(hz)
    return source


def edge_counter(netlist, name, clock, rising=True):
    netlist.outputs[name] = count = Register(40)
    netlist.updates.append(Update(count, add(count, const(1, 40)), Edge(clock, rising)))
    return count


@pytest.mark.parametrize("slow_hz", [48_000, 32_000, 25_125, 16_000, 12_000, 10])
def test_a_slower_oscillator_gives_each_of_its_edges(slow_hz):
    netlist = Netlist()
    fast, slow = oscillator(netlist, 48_000), oscillator(netlist, slow_hz)
    edge_counter(netlist, "fast", fast)
    edge_counter(netlist, "rises", slow)
    edge_counter(netlist, "falls", slow, rising=False)
    chip = Chip(netlist)
    assert chip.hz == 48_000
    for cycles in [1] * 200 + [9973] * 5:
        chip.run(cycles)
        last_edge = chip.cycle - Fraction(1, 2)  # Both rose at time 0.
        halves = int(2 * last_edge * slow_hz / 48_000) + 1
        assert (chip.get("fast"), chip.get("rises"), chip.get("falls")) == (chip.cycle, ceil(halves / 2), halves // 2)


def test_a_ripple_of_clocks_is_skipped_between_its_edges():
    netlist = Netlist()
    divider = edge_counter(netlist, "divider", oscillator(netlist, 12_000_000))
    second = edge_counter(netlist, "second", bits(divider, 20, 1))
    edge_counter(netlist, "third", not_(bits(second, 0, 1)))
    del netlist.outputs["divider"]
    chip = Chip(netlist)
    chip.run(100 * 2**21)
    assert (chip.get("second"), chip.get("third")) == (100, 50)
    assert chip.steps < 1000


def test_a_gated_clock_samples_what_was_there_before_the_edge():
    netlist = Netlist()
    clock = oscillator(netlist, 1000)
    count = edge_counter(netlist, "count", clock)
    netlist.inputs["enable"] = enable = Register(1, init=1)
    netlist.outputs["copy"] = copy = Register(40)
    netlist.updates.append(Update(copy, count, Edge(and_(clock, enable))))
    chip = Chip(netlist)
    chip.run(20, [(10, 0, 0)])
    assert (chip.get("count"), chip.get("copy")) == (20, 9)


def test_an_idle_asynchronous_reset_does_not_stop_skipping():
    netlist, count, zero = Netlist(), Register(48), const(0, 48)
    netlist.inputs["reset"] = reset = Register(1)
    netlist.updates.append(Update(count, mux(reset, zero, add(count, const(1, 48))), Edge(oscillator(netlist, 1))))
    netlist.updates.append(Update(count, mux(reset, zero, count), None))
    netlist.outputs["top"] = bits(count, 24, 24)
    chip = Chip(netlist)
    chip.run(5 * 2**24)
    assert chip.get("top") == 5 and chip.steps < 50
    chip.set("reset", 1)
    assert chip.get("top") == 0


def test_logic_that_never_settles_is_reported():
    ring = Register(1)
    with pytest.raises(Failure, match="oscillates"):
        Chip(Netlist(outputs={"ring": ring}, updates=[Update(ring, not_(ring), None)])).run(1)
