"""A chip that remembers what was done to it, so that a fuller build of its design can take its place."""

import pickle
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from ..compiler.chip import Chip, Event, Log
from ..compiler.netlist import Netlist

Call = tuple[str, tuple[object, ...]]  # A method of `Chip`, and its arguments.
CALLS_A_PAGE = 512


class _History:
    """Full pages are compressed, so a long run takes a few bytes for each change of an input."""

    def __init__(self) -> None:
        self._pages: list[bytes] = []
        self._latest: list[Call] = []

    def add(self, call: Call) -> None:
        self._latest.append(call)
        if len(self._latest) == CALLS_A_PAGE:
            self._pages.append(zlib.compress(pickle.dumps(self._latest), level=1))
            self._latest = []

    def __iter__(self) -> Iterator[Call]:
        for page in self._pages:
            yield from pickle.loads(zlib.decompress(page))
        yield from self._latest


class ReplayingChip(Chip):
    """Use `restart` and `aside` to go back in time: the history knows nothing of `restore`."""

    def __init__(self, netlist: Netlist, *, stop_on: Collection[str] = ()) -> None:
        super().__init__(netlist, stop_on=stop_on)
        self.netlist, self._stop_on = netlist, stop_on
        self._history: _History | None = _History()
        self._power_on = self.snapshot()

    def extend(self, netlist: Netlist) -> None:
        """Goes on, once, as `netlist`: the same design with more ports after its own. The lists of ports stay."""
        history, cycle, steps = self._history, self.cycle, self.steps
        assert history is not None, "the history is forgotten"
        self._load(netlist, self._stop_on)
        self._power_on = self.snapshot()
        self._history = None
        for method, arguments in history:
            getattr(self, method)(*arguments)
        self.cycle, self.steps = cycle, steps

    def forget(self) -> None:
        """For a run that will never be probed, and may never end."""
        self._history = None

    def restart(self) -> None:
        """Back to power-on. `cycle` runs on."""
        self.restore(self._power_on)
        if self._history is not None:
            self._history = _History()

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Whatever is done within is taken back."""
        before, cycle, history = self.snapshot(), self.cycle, self._history
        self._history = None
        try:
            yield
        finally:
            self.restore(before)
            self.cycle, self._history = cycle, history

    def set(self, name: str, value: int) -> None:
        self._note("set", name, int(value))
        super().set(name, value)

    def settle(self) -> None:
        self._note("settle")
        super().settle()

    def log_from_here(self) -> None:
        super().log_from_here()
        self._note("log_from_here")

    def run(self, cycles: int, stimulus: Iterable[Event] = ()) -> Log:
        start, events = self.cycle, list(stimulus)
        try:
            return super().run(cycles, events)
        finally:
            self._note("run", self.cycle - start, events)

    def _note(self, method: str, *arguments: object) -> None:
        if self._history is not None:
            self._history.add((method, arguments))
