import os
import random
import tracemalloc

import pytest

from igroteka.hdl.load import load
from igroteka.hdl.machines import CATALOGUE
from igroteka.scripts.benchmark.measure import random_keys
from igroteka.scripts.terminal.slow_motion import SLOWER
from igroteka.sim import Bench
from igroteka.sim.engines.engine import open_engine
from tests.support import Session, emulated


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_script_gives_the_same_values_at_the_same_times_as_on_rtl(name):
    chance = random.Random(name)
    benches = [Bench(load(name), engine) for engine in ("rtl", "gates")]
    for keys in random_keys(benches[0].machine, chance, 20):
        gap = chance.choice([None, None, 0, 1, 7, 130])
        for bench in benches:
            bench.type(keys, gap=gap)
        rtl, gates = ((bench.now, dict(bench)) for bench in benches)
        assert gates == rtl


@pytest.mark.parametrize("name", CATALOGUE)
def test_an_idle_second_is_nearly_all_skipped(name):
    line = emulated(name)
    line.drain(500)
    before = line._chip.chip.steps
    line.drain(1000)
    assert line._chip.chip.steps - before < 12_000_000 // 500


@pytest.mark.parametrize("seconds", [20, pytest.param(3600, marks=pytest.mark.sweep)])
def test_play_does_not_grow_memory(seconds):
    machine = load("knight")
    engine, keys = open_engine(machine, "gates", None, [], None), random_keys(machine, random.Random(0), seconds)
    tracemalloc.start()
    sizes = []
    for key in keys:
        for step in range(10):
            engine.run(key.encode() * (not step), 100)
        sizes[2:] = [tracemalloc.get_traced_memory()[0]]
    tracemalloc.stop()
    assert sizes[-1] - sizes[1] < 200_000


def test_live_play_says_that_it_has_no_slow_motion():
    pytest.importorskip("termios")
    with Session("knight", "--engine", "gates") as session:
        session.expect("Ctrl-C quit")
        os.write(session.master, SLOWER)
        session.expect("Only the rtl engine has slow motion")
        os.write(session.master, b"d2")
        session.expect("plug on d2")
