"""What recording a waveform costs."""

import random
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ...hdl.load import load
from ...hdl.machines import CATALOGUE
from ...sim import Bench
from ...sim.engines.engine import ENGINES
from .measure import Rows, cpu_timed, random_keys

KEYS, GAP_MS = 50, 200
RUNS = 3


def _play(name: str, engine: str, vcd: Path | None) -> tuple[float, float]:
    """The seconds to start, and then to play and close."""
    start, bench = cpu_timed(lambda: Bench(load(name), engine, vcd=vcd))

    def play() -> None:
        with bench:
            for word in random_keys(bench.machine, random.Random(1), KEYS):
                bench.type(word)
                bench.wait(GAP_MS)
                dict(bench)

    return start, cpu_timed(play)[0]


def _best(runs: Sequence[tuple[float, float]]) -> tuple[float, float]:
    """The first start, since later ones find their module compiled, and the quickest play."""
    first_start, _ = runs[0]
    return first_start, min(play for _, play in runs)


def figures(name: str, engine: str) -> list[str]:
    with TemporaryDirectory() as folder:
        vcd = Path(folder, "game.vcd")
        # This pays for imports and synthesis, but compiles another module than either run does.
        Bench(load(name), engine, vcd=vcd, signals=["new_game"]).close()
        runs = [(_play(name, engine, None), _play(name, engine, vcd)) for _ in range(RUNS)]
        plain, recorded = (_best(times) for times in zip(*runs, strict=True))
        ratios = sum(recorded) / sum(plain), recorded[1] / plain[1]
        return [*(f"{ratio:.2f}" for ratio in ratios), f"{vcd.stat().st_size / 1000:,.0f}"]


def waves() -> Rows:
    """CPU time with the default waveform over that without, for 50 words 200 ms apart: the whole run; play and close"""
    yield "machine", *(f"{engine}: {what}" for engine in ENGINES for what in ("whole", "play", "KB"))
    for name in CATALOGUE:
        yield f"`{name}`", *(figure for engine in ENGINES for figure in figures(name, engine))
