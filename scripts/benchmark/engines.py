"""The Python API, on each engine."""

import random

from ...hdl.load import load
from ...hdl.machines import CATALOGUE
from ...sim import Bench
from ...sim.engines.engine import ENGINES, open_engine
from .measure import Rows, random_keys, timed

KEYS = 20
LIVE_MS, FRAME_MS, FRAMES_PER_KEY = 3200, 16, 20


def _script(name: str, engine: str, count: int) -> float:
    """Milliseconds a word."""
    with Bench(load(name), engine) as bench:
        keys = random_keys(bench.machine, random.Random(1), count)

        def play() -> None:
            for word in keys:
                bench.type(word)
                dict(bench)

        seconds, _ = timed(play)
        return seconds * 1000 / count


def _live(name: str, engine: str) -> float:
    """How many times faster than real time."""
    machine = load(name)
    running = open_engine(machine, engine, None, [], None)
    running.run(b"", FRAME_MS)
    keys = random_keys(machine, random.Random(2), LIVE_MS // FRAME_MS)

    def play() -> None:
        for frame, key in enumerate(keys):
            typed = key.encode() if frame % FRAMES_PER_KEY == 0 else b""
            running.run(typed, FRAME_MS)

    seconds, _ = timed(play)
    return LIVE_MS / 1000 / seconds


def engines() -> Rows:
    """Milliseconds for `Bench` to type a word and read every indicator, over 20 and 200; live play over real time"""
    yield "machine", *(f"{engine}: {what}" for engine in ENGINES for what in (KEYS, 10 * KEYS, "live"))
    for name in CATALOGUE:
        figures = []
        for engine in ENGINES:
            figures += [_script(name, engine, KEYS), _script(name, engine, 10 * KEYS), _live(name, engine)]
        yield f"`{name}`", *(f"{figure:.1f}" for figure in figures)
