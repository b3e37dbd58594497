"""Runs a design on the compiler and in Amaranth's simulator, and compares them in every cycle."""

from amaranth import ClockDomain, Module, Value
from amaranth.sim import Simulator

from igroteka.sim.compiler.chip import Chip
from igroteka.sim.compiler.source import read_amaranth

WORD = 64


def module_with_clock():
    m = Module()
    m.domains.sync = domain = ClockDomain(reset_less=True)
    return m, domain.clk


def words_of(values):
    """Each value in slices that fit a port, by name."""
    values = [Value.cast(value) for value in values]
    return {
        f"{getattr(value, 'name', 'out')}_{index}_{low}": value[low : low + WORD]
        for index, value in enumerate(values)
        for low in range(0, len(value), WORD)
    }


def compare(build, cycles):
    """`build` gives a fresh module, its clock, its inputs, the values to compare, and (cycle, input, value) events.

    Returns the chip.
    """
    m, clock, inputs, watched, stimulus = build()
    outputs = words_of(watched)
    ports = {"clock": clock, **{f"input{index}": signal for index, signal in enumerate(inputs)}, **outputs}
    chip = Chip(read_amaranth(m, ports, {"clock": 12_000_000}).netlist)
    log = chip.run(cycles, [(cycle, chip.inputs.index(f"input{port}"), value) for cycle, port, value in stimulus])
    found = sorted((cycle, chip.outputs[port], value % 2**WORD) for cycle, port, value in log.tolist())
    expected = _simulated(*build(), cycles)
    differing = sorted(set(found) ^ set(expected))[:4]
    assert not differing, [("compiled" if event in found else "simulated", *event) for event in differing]
    assert found == expected
    return chip


def _simulated(m, clock, inputs, watched, stimulus, cycles):
    outputs, log = words_of(watched), []
    waiting = stimulus[::-1]

    async def bench(ctx):
        last = dict.fromkeys(outputs, 0)
        for cycle in range(cycles):
            while waiting and waiting[-1][0] == cycle:
                _, port, value = waiting.pop()
                ctx.set(inputs[port], value)
            ctx.set(clock, 1)
            ctx.set(clock, 0)
            for name, output in outputs.items():
                if (value := ctx.get(output)) != last[name]:
                    log.append((cycle, name, value))
                    last[name] = value

    simulator = Simulator(m)
    simulator.add_testbench(bench)
    simulator.run()
    return sorted(log)
