"""The console as a serial terminal meets it, on the emulated chip."""

import random

import pytest

from igroteka.hdl.console.protocol import FRAME_END, HOLD_MS, QUEUE_DEPTH, RESTART, Command
from igroteka.hdl.load import load
from igroteka.sim import Bench
from igroteka.sim.engines.gates import RX
from tests.support import emulated, on_a_terminal


def screen_after(line, ms):
    output = line.drain(ms)
    assert output.endswith(FRAME_END.encode())
    return on_a_terminal(output[-5000:])


def expected(name, keys):
    bench = Bench(load(name))
    bench.type(keys)
    return bench.screen


def test_it_draws_at_power_on_falls_silent_and_redraws_on_any_key():
    line = emulated("knight")
    first = line.drain(500)
    assert on_a_terminal(first) == expected("knight", "")
    assert line.drain(500) == b""
    line.write(b"?")
    assert line.drain(500) == first


def test_a_paste_equals_typing():
    keys = "ss s sss r" * 4 + "s "
    line = emulated("stepper")
    line.write(keys.encode())
    assert screen_after(line, 12_000) == expected("stepper", keys)


def test_an_overflow_loses_the_end_of_a_paste_and_never_its_middle():
    line = emulated("knight")
    # Each tap takes 100 ms, in which 1,150 more bytes arrive.
    line.write(b"b4 " * QUEUE_DEPTH + b"e3 f4 " * 2000)
    assert screen_after(line, 19_000) == expected("knight", "b4 ")
    line.write(b"rd2 ")
    assert screen_after(line, 600) == expected("knight", "d2 ")


def test_glitches_and_a_break_change_nothing():
    line = emulated("knight")
    line.write(b"d2 ")
    line.drain(500)
    line.drive(RX, 0)
    line.drain(30)
    line.drive(RX, 1)
    line.drain(1)
    for width in range(1, 45, 4):
        line._chip.run(2000, [(100, 0, 0), (100 + width, 0, 1)])
    assert line.drain(300) == b""
    line.write(b"e3 ")
    assert screen_after(line, 600) == expected("knight", "d2 e3 ")


@pytest.mark.parametrize("seed", range(3))
def test_noise_never_wedges_it(seed):
    chance = random.Random(seed)
    line = emulated("knight")
    line.write(chance.randbytes(1500) + (RESTART if seed else b"") + chance.randbytes(20 * seed))
    line.drain(HOLD_MS + 2000)
    line.write(b"\0rd2 ")
    assert screen_after(line, 600) == expected("knight", "d2 ")


@pytest.mark.parametrize(("release", "ms"), [(bytes([Command.FREE]), 600), (b"", HOLD_MS + 600)])
def test_held_time_runs_again_when_the_driver_lets_go_or_dies(release, ms):
    line = emulated("knight")
    line.drain(300)
    line.write(RESTART)
    line.drain(300)
    line.write(b"d2 ")
    assert line.drain(1000) == b""
    line.write(release)
    assert screen_after(line, ms) == expected("knight", "d2 ")
