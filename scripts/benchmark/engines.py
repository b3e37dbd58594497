"""The Python API, on each engine."""

import random
from functools import partial

from ...hdl.load import load
from ...hdl.machines import CATALOGUE
from ...sim import Bench
from ...sim.engines.engine import ENGINES, open_engine
from .measure import Rows, random_keys, timed

KEYS, LIVE_MS, FRAME_MS = 20, 3200, 16


def _script(name: str, engine: str, count: int) -> float:
    with Bench(load(name), engine) as bench:
        keys = random_keys(bench.machine, random.Random(1), count)

        def play() -> None:
            for word in keys:
                bench.type(word)
                dict(bench)

        return timed(play)[0] * 1000 / count


def _live(name: str, engine: str) -> float:
    machine = load(name)
    running = open_engine(machine, engine, None, [], None)
    running.run(b"", FRAME_MS)
    keys = [it.encode() for it in random_keys(machine, random.Random(2), LIVE_MS // FRAME_MS)]
    frames = [partial(running.run, b"" if number % 20 else key, FRAME_MS) for number, key in enumerate(keys)]
    return LIVE_MS / 1000 / timed(lambda: [frame() for frame in frames])[0]


def engines() -> Rows:
    """Milliseconds for `Bench` to type a word and read every indicator, over 20 and 200; live play over real time"""
    yield "machine", *(f"{engine}: {what}" for engine in ENGINES for what in (KEYS, 10 * KEYS, "live"))
    for name in CATALOGUE:
        figures = [[_script(name, it, KEYS), _script(name, it, 10 * KEYS), _live(name, it)] for it in ENGINES]
        yield f"`{name}`", *(f"{it:.1f}" for three in figures for it in three)
