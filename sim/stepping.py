"""Amaranth's simulator, driven one clock cycle at a time from ordinary code.

Its public interface runs coroutines to their end, and cannot say whether a cycle changed anything. This
is the only file that reaches behind it, and the reason why Amaranth's version is bounded so tightly.
"""

from collections.abc import Iterator
from contextlib import suppress
from dis import get_instructions
from functools import partial
from inspect import getclosurevars
from itertools import pairwise
from typing import Any

from amaranth import ClockDomain, Elaboratable, Format, Fragment, Module, Signal, Value
from amaranth.sim import Simulator


class Wire:
    """One signal of the running design."""

    def __init__(self, slot: Any) -> None:
        self._slot = slot
        self.signal: Signal = slot.signal
        self.set = slot.update  # Takes effect in the next `cycle`.

    @property
    def value(self) -> int:
        return self._slot.curr  # type: ignore[no-any-return]


def words_of(signal: Signal) -> dict[int, str]:
    """The names of an enum's values or of a state machine's states; empty for any other signal."""
    if isinstance(signal._format, Format.Enum):
        return {raw: name.lower() for raw, name in signal._format._variants.items()}
    words = {}
    for raw in range(2 ** min(len(signal), 8)) if signal.decoder else ():
        with suppress(KeyError):
            words[raw] = str(signal.decoder(raw)).partition("/")[0].lower()
    return words


class Simulation:
    fs_per_delta = 0  # The engine takes this object for a waveform writer, and so reports each change.

    def __init__(self, design: Elaboratable | Fragment) -> None:
        m = Module()
        m.domains.sync = domain = ClockDomain(reset_less=True)
        m.submodules.design = design
        simulator = Simulator(m)
        self._design, self._engine = simulator._design, simulator._engine
        self._clock = self.wire(domain.clk)
        self.changed: set[int] = set()  # The ids of signals, until the caller clears it.
        self._active = False
        self._engine._vcd_writers.append(self)
        self._clocked: list[Any] = []
        self._due: set[Any] = set()
        self._take_over_the_clock()
        self._engine.step_design()

    def _take_over_the_clock(self) -> None:
        """Amaranth runs all clocked logic at every edge. Only that which has seen a change needs to."""
        wakers, slots = self._clock._slot.wakers, self._engine.state.slots
        for waker in list(wakers):
            captured = getclosurevars(waker).nonlocals
            if captured.get("polarity") == 1:
                wakers.remove(waker)
                self._clocked.append(process := captured["process"])
                code = list(get_instructions(process.run))
                for index in {after.argval for it, after in pairwise(code) if it.argval == "slots"}:
                    slots[index].wakers.append(partial(self._wake, process))
        self._due.update(self._clocked)
        self._clock_is_read = bool(wakers)

    def _wake(self, process: Any, *_: object) -> bool:
        self._due.add(process)
        return True

    def wire(self, signal: Any) -> Wire:
        state = self._engine.state
        return Wire(state.slots[state.get_signal(Value.cast(signal))])

    def named_signals(self, *scope: str) -> Iterator[tuple[tuple[str, ...], str, Signal]]:
        """Each signal at or below a submodule of the design, with its scope and name."""
        for info in self._design.fragments.values():
            if scope[0] in info.name:
                for signal, name in info.signal_names.items():
                    if signal is not self._clock.signal and len(signal):
                        yield info.name[info.name.index(scope[0]) :], name, signal

    def memories(self) -> list[list[int]]:
        return [list(slot.data) for slot in self._engine.state.slots if hasattr(slot, "data")]

    def power_on(self) -> None:
        self._engine.reset()
        self._due.update(self._clocked)
        self._engine.step_design()

    def propagate(self) -> None:
        """Let the inputs that were set reach the logic."""
        self._clock.set(0)
        if self._engine.state.pending:
            self._engine.step_design()

    def cycle(self) -> bool:
        """One rising clock edge. Returns whether it changed anything."""
        self.propagate()
        self._active = False
        if self._due or self._clock_is_read:
            self._clock.set(int(self._clock_is_read))
            while self._due:
                self._due.pop().runnable = True
            self._engine.step_design()
        return self._active

    def update_signal(self, _time: int, signal: Signal) -> None:
        if signal is not self._clock.signal:
            self._active = True
            self.changed.add(id(signal))

    def update_memory(self, _time: int, _memory: object, _address: int) -> None:
        pass
