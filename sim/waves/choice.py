"""Which of a design's signals each recorder gets."""

from collections.abc import Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase

from ...hdl.errors import BadInput
from .trace import ROOT, Recorder, Trace
from .waveform import VcdFile

NEAREST = 3


class Choice:
    """`offer` every signal. Those that some recorder takes are numbered from 0, and `send` passes their changes on."""

    def __init__(self, recorders: Sequence[Recorder]) -> None:
        self._patterns = [recorder.signals if isinstance(recorder, VcdFile) else () for recorder in recorders]
        self._recorders = recorders
        self._unmatched = dict.fromkeys(pattern for patterns in self._patterns for pattern in patterns)
        self._offered: list[Trace] = []
        self._taken: list[list[int]] = [[] for _ in recorders]
        self._routes: list[list[tuple[Recorder, int]]] = []  # Of each trace: its recorders, and their numbers for it.
        self.traces: list[Trace] = []
        self.is_default = not self._unmatched

    def offer(self, trace: Trace, *, by_default: bool = True) -> int | None:
        """Its number, unless nobody takes it."""
        self._offered.append(trace)
        number, routes = len(self.traces), []
        for recorder, patterns, taken in zip(self._recorders, self._patterns, self._taken, strict=True):
            matching = [pattern for pattern in patterns if _matches(pattern, trace)]
            for pattern in matching:
                self._unmatched.pop(pattern, None)
            if matching or (by_default and not patterns):
                routes.append((recorder, len(taken)))
                taken.append(number)
        if not routes:
            return None
        self._routes.append(routes)
        self.traces.append(trace)
        return number

    def start(self) -> None:
        for pattern in self._unmatched:
            raise BadInput(f"no signal matches {pattern!r}; the nearest are {', '.join(self._nearest(pattern))}")
        for recorder, taken in zip(self._recorders, self._taken, strict=True):
            recorder.start([self.traces[number] for number in taken])

    def send(self, ns: int, trace: int, value: int | str) -> None:
        for recorder, number in self._routes[trace]:
            recorder.change(ns, number, value)

    def close(self, ns: int) -> None:
        recorders, self._recorders = self._recorders, []
        for recorder in recorders:
            recorder.close(ns)

    def _nearest(self, pattern: str) -> list[str]:
        paths: dict[str, str] = {}
        for trace in self._offered:
            for name in [*_names(trace), trace.name]:
                paths.setdefault(name.casefold(), trace.path)
        close = get_close_matches(pattern.casefold(), paths, n=4 * NEAREST, cutoff=0)
        return list(dict.fromkeys(paths[name] for name in close))[:NEAREST]


def _names(trace: Trace) -> list[str]:
    """Its path from the file's root, from below that, and from inside the machine or the top module."""
    inside = ".".join((*trace.scope[1:], trace.name))
    return [f"{ROOT}.{trace.path}", trace.path, inside]


def _matches(pattern: str, trace: Trace) -> bool:
    """A name such as `leds[3]` matches itself, though its brackets mean something else in a pattern."""
    whole, *shorter = _names(trace)
    names = [whole] if pattern.startswith(f"{ROOT}.") else shorter
    return any(name == pattern or fnmatchcase(name, pattern) for name in names)
