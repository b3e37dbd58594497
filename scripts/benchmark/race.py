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

LAP = 2**22
PIECE = 2**19  # Verilator's log has room for so many cycles.
RIVAL_SECONDS = 0.4
SIGNS_OF_LIFE, PATIENCE = 4, 2**26  # So many toggles after power-on are awaited, for so many cycles.
OUR_SECONDS, LONGEST_SOLO = 0.05, 2**30


class Disagreement(Failure):
    """Two simulators gave different pins."""


@dataclass
class Tally:
    cycles: int = 0
    seconds: float = 0

    @property
    def speed(self) -> float:
        """In millions of cycles a CPU second."""
        return self.cycles / self.seconds / 1e6


def race(
    ours: Harness, rival: Harness, traffic: Traffic, referee: Harness | None = None, *, compared: bool = True
) -> tuple[Tally, Tally]:
    """Our pins must be the rival's. If there is a referee they must be its, and the rival is only timed."""
    our_tally, rival_tally, referee_tally = Tally(), Tally(), Tally()
    toggles = 0
    while rival_tally.seconds < RIVAL_SECONDS or (toggles < SIGNS_OF_LIFE and rival_tally.cycles < PATIENCE):
        seen = _run(ours, our_tally, traffic, LAP)
        expected = _run_in_pieces(rival, rival_tally, traffic)
        if referee:
            expected = _run_in_pieces(referee, referee_tally, traffic)
        if compared:
            compare(seen, expected)
        toggles += sum(int(np.count_nonzero(cycles)) for cycles in expected.values())
    # Where ours skips nearly every cycle, those laps timed little but the calls. It goes on alone, in longer ones.
    while our_tally.seconds < OUR_SECONDS and our_tally.cycles <= LONGEST_SOLO:
        _run(ours, our_tally, traffic, our_tally.cycles)
    return our_tally, rival_tally


def compare(seen: Mapping[str, Toggles], expected: Mapping[str, Toggles]) -> None:
    """A pin that is missing from `seen` is one that is never driven."""
    for pin, cycles in expected.items():
        our_cycles = seen.get(pin, cycles[:0])
        if not np.array_equal(our_cycles, cycles):
            raise Disagreement(f"we and Verilator disagree on {pin} in cycle {np.setxor1d(our_cycles, cycles)[0]}")


def _run_in_pieces(harness: Harness, tally: Tally, traffic: Traffic) -> dict[str, Toggles]:
    pieces = [_run(harness, tally, traffic, PIECE) for _ in range(LAP // PIECE)]
    return {pin: np.concatenate([piece[pin] for piece in pieces]) for pin in pieces[0]}


def _run(harness: Harness, tally: Tally, traffic: Traffic, cycles: int) -> dict[str, Toggles]:
    """Only the simulator's own work is timed. The toggles are counted from power-on."""
    start = tally.cycles
    stimulus = harness.stimulus(traffic(start, cycles))
    seconds, log = cpu_timed(partial(harness.simulator.run, cycles, stimulus))
    tally.cycles += cycles
    tally.seconds += seconds
    return {pin: toggles + start for pin, toggles in harness.toggles(log).items()}
