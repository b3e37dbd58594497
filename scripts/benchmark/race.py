"""Runs two simulators of one design on the same input, times them, and compares their pins."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...hdl.errors import Failure
from .measure import cpu_timed
from .pins import Change, Harness, Toggles

# The changes of the inputs in so many cycles from this one on, counted from it.
Traffic = Callable[[int, int], list[Change]]

LAP = 2**22  # Cycles from one comparison to the next.
PIECE = 2**19  # Verilator's log has room for so many cycles.
# A race lasts until the rival has run for so long, and its pins have toggled so often or so many cycles have passed.
RIVAL_SECONDS = 0.4
FEWEST_TOGGLES = 4
MOST_QUIET_CYCLES = 2**26
# Ours then runs alone until it has had so long, or so many cycles.
OUR_SECONDS = 0.05
LONGEST_SOLO = 2**30


class Disagreement(Failure):
    """Two simulators gave different pins."""


@dataclass
class Timing:
    cycles: int = 0
    seconds: float = 0

    @property
    def speed(self) -> float:
        """In millions of cycles a CPU second."""
        return self.cycles / self.seconds / 1e6


def race(
    ours: Harness, rival: Harness, traffic: Traffic, referee: Harness | None = None, *, compared: bool = True
) -> tuple[Timing, Timing]:
    """Our pins must be the rival's. If there is a referee they must be its, and the rival is only timed."""
    our_timing, rival_timing, referee_timing = Timing(), Timing(), Timing()
    toggles = 0
    while not _is_enough(rival_timing, toggles):
        seen = _run(ours, our_timing, traffic, LAP)
        expected = _run_in_pieces(rival, rival_timing, traffic)
        if referee:
            expected = _run_in_pieces(referee, referee_timing, traffic)
        if compared:
            compare(seen, expected)
        toggles += sum(int(np.count_nonzero(cycles)) for cycles in expected.values())  # Those of cycle 0 aside.
    # Where ours skips nearly every cycle, those laps timed little but the calls. It goes on alone, in longer ones.
    while our_timing.seconds < OUR_SECONDS and our_timing.cycles <= LONGEST_SOLO:
        _run(ours, our_timing, traffic, our_timing.cycles)
    return our_timing, rival_timing


def _is_enough(rival: Timing, toggles: int) -> bool:
    has_shown_life = toggles >= FEWEST_TOGGLES or rival.cycles >= MOST_QUIET_CYCLES
    return rival.seconds >= RIVAL_SECONDS and has_shown_life


def compare(seen: Mapping[str, Toggles], expected: Mapping[str, Toggles]) -> None:
    """A pin that is missing from `seen` is one that is never driven."""
    for pin, cycles in expected.items():
        our_cycles = seen.get(pin, cycles[:0])
        if not np.array_equal(our_cycles, cycles):
            raise Disagreement(f"we and Verilator disagree on {pin} in cycle {np.setxor1d(our_cycles, cycles)[0]}")


def _run_in_pieces(harness: Harness, timing: Timing, traffic: Traffic) -> dict[str, Toggles]:
    pieces = [_run(harness, timing, traffic, PIECE) for _ in range(LAP // PIECE)]
    return {pin: np.concatenate([piece[pin] for piece in pieces]) for pin in pieces[0]}


def _run(harness: Harness, timing: Timing, traffic: Traffic, cycles: int) -> dict[str, Toggles]:
    """Only the simulator's own work is timed. The toggles are counted from power-on."""
    start = timing.cycles
    stimulus = harness.stimulus(traffic(start, cycles))
    seconds, log = cpu_timed(partial(harness.simulator.run, cycles, stimulus))
    timing.cycles += cycles
    timing.seconds += seconds
    return {pin: toggles + start for pin, toggles in harness.toggles(log).items()}
