"""What the benchmarks share."""

import random
import time
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from ...hdl.panel import Machine
from ...hdl.panel.controls import as_typed

T = TypeVar("T")
Rows = Iterable[Sequence[object]]  # The first is the heading.


def timed(job: Callable[[], T], clock: Callable[[], float] = time.perf_counter) -> tuple[float, T]:
    """Its seconds and its result."""
    start = clock()
    result = job()
    return clock() - start, result


def cpu_timed(job: Callable[[], T]) -> tuple[float, T]:
    """In seconds of this thread's CPU time, which other programs disturb less than the clock's."""
    return timed(job, time.thread_time)


def best_of(runs: int, job: Callable[[], object]) -> float:
    return min(timed(job)[0] for _ in range(runs))


def random_keys(machine: Machine, chance: random.Random, count: int) -> list[str]:
    """Words that mean something to the machine, with a new game now and then."""
    words_by_control = [[word for word, _ in control.words] for control in machine.panel.controls.values()]
    weights = [4] * (len(words_by_control) - 1) + [1]  # A new game is the last control.
    chosen = chance.choices(words_by_control, weights, k=count)
    return [as_typed(chance.choice(words)) for words in chosen]
