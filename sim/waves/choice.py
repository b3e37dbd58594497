"""Which of a design's signals each recorder gets."""

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase

from ...hdl.errors import BadInput
from .trace import ROOT, Changes, Recorder, Trace
from .waveform import VcdFile

NEAREST = 3


class Choice:
    """`offer` every signal. Those that some recorder takes are numbered from 0, and `send` passes their changes on."""

    def __init__(self, recorders: Sequence[Recorder]) -> None:
        self._patterns = [recorder.signals if isinstance(recorder, VcdFile) else () for recorder in recorders]
        self._recorders = recorders
        self._unmatched = dict.fromkeys(pattern for patterns in self._patterns for pattern in patterns)
        self._offered: list[Trace] = []
        self._count = 0  # Of the traces that are taken.
        self._numbers: list[dict[int, int]] = [{} for _ in recorders]  # Each recorder's own, for those that it takes.
        self.is_default = not self._unmatched

    def offer(self, trace: Trace, *, by_default: bool) -> bool:
        """Whether any recorder takes it."""
        self._offered.append(trace)
        is_taken = False
        for patterns, numbers in zip(self._patterns, self._numbers, strict=True):
            matching = [pattern for pattern in patterns if _matches(pattern, trace)]
            for pattern in matching:
                self._unmatched.pop(pattern, None)
            if matching or (by_default and not patterns):
                numbers[self._count] = len(numbers)
                is_taken = True
        self._count += is_taken
        return is_taken

    def start(self, traces: Sequence[Trace], flush: Callable[[], None]) -> None:
        """`traces` are those that were taken, with their first values. `flush` sends the changes that are waiting."""
        if self._unmatched:
            pattern = next(iter(self._unmatched))
            raise BadInput(f"no signal matches {pattern!r}; the nearest are {', '.join(self._nearest(pattern))}")
        for recorder, numbers in zip(self._recorders, self._numbers, strict=True):
            recorder.start([traces[number] for number in numbers])
            if isinstance(recorder, VcdFile):
                recorder.catch_up = flush

    def send(self, batch: Sequence[Changes]) -> None:
        for recorder, numbers in zip(self._recorders, self._numbers, strict=False):  # There are none after `close`.
            recorder.record([Changes(numbers[trace], ns, raws) for trace, ns, raws in batch if trace in numbers])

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
