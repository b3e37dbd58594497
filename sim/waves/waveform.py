"""The VCD file."""

import atexit
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from io import StringIO
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import IO

import numpy as np
from vcd import VCDWriter
from vcd.writer import Variable

from ...hdl.errors import BadInput
from ...hdl.writing import BLANK_SEAL, OutputFile, uninterrupted, warn, write_errors
from .layouts import write_layouts
from .trace import ROOT, Changes, Raw, Recorder, Shown, Trace, plain

__all__ = ["Recorder", "Trace", "VcdFile", "check_vcd_name"]

BATCH_CHARACTERS = 2**18
MOST_BYTES = 200 * 10**6
_OTHER_FORMATS = {
    ".fst": "convert it with vcd2fst",
    ".lxt": "convert it with vcd2lxt",
    ".lxt2": "convert it with vcd2lxt2",
    ".vzt": "convert it with vcd2vzt",
    ".ghw": "open that in the same viewer",
    ".gtkw": "its layout for GTKWave is written beside it",
    ".sucl": "its layout for Surfer is written beside it",
    ".gz": "compress it with gzip",
    ".svg": "use --diagram for a drawing",
}


class VcdFile:
    """A value change dump in nanoseconds. It takes its name when it is closed, whole however the run ended.

    Text gathers in memory and goes to a scratch file in batches, with signals held, so Ctrl-C never cuts a line.
    It has the `signals` that match any of these glob patterns, or with none, those that the engine records by default.
    """

    def __init__(self, path: Path, signals: Sequence[str] = ()) -> None:
        check_vcd_name(path)
        self.signals = [signals] if isinstance(signals, str) else list(signals)
        self._output = OutputFile(path)
        self._scratch: IO[bytes] | None = None  # Only while recording.
        self.catch_up: Callable[[], None] = lambda: None  # Asks the engine for the changes that it has not sent yet.
        self._unsaved: list[str] = []
        self._unsaved_characters = 0
        self._ns = self._saved_ns = 0  # The last time in all the text, and in what is saved of it.
        self._is_full = False

    def start(self, traces: Sequence[Trace]) -> None:
        header = StringIO()
        writer = VCDWriter(header, timescale="1 ns", date="", version=f"Igroteka {BLANK_SEAL}")
        self._traces = _as_named_in_file(traces)
        self._codes: dict[int, str] = {}  # What stands for each trace in the text. Only a wire's first name has one.
        wires: dict[Hashable, Variable[Shown]] = {}
        for number, trace in enumerate(self._traces):
            scope = ROOT, *trace.scope
            if trace.wire is not None and trace.wire in wires:
                writer.register_alias(scope, trace.name, wires[trace.wire])
                continue
            if trace.is_text:
                variable = writer.register_var(scope, trace.name, "string", init=plain(str(trace.init)))
            else:
                variable = writer.register_var(scope, trace.name, "wire", trace.width, trace.init)
            wires[trace.wire] = variable
            self._codes[number] = variable.ident
        writer.flush()
        self._append(header.getvalue())
        self._scratch = self._output.scratch()
        _unclosed[self._output.place] = self

    def record(self, batch: Sequence[Changes]) -> None:
        """pyvcd takes microseconds for each change, so it writes only the header."""
        batch = [changes for changes in batch if changes.trace in self._codes]
        if self._is_full or self._scratch is None or not batch:
            return
        change_ns = np.concatenate([changes.ns for changes in batch])
        order = np.argsort(change_ns, kind="stable")
        change_ns = change_ns[order]
        lines = np.fromiter(chain.from_iterable(map(self._lines, batch)), object, len(order))[order]
        firsts = np.flatnonzero(np.diff(change_ns, prepend=self._ns))  # Each time's first line.
        times = np.array([f"#{ns}" for ns in change_ns[firsts].tolist()], object)
        text = "\n".join(np.insert(lines, firsts, times).tolist())
        with uninterrupted():
            self._ns = int(change_ns[-1])
            self._append(text + "\n")
            if self._unsaved_characters > BATCH_CHARACTERS:
                self._save()

    def close(self, ns: int = 0) -> None:
        if self._scratch is None:
            return
        self.catch_up()
        with uninterrupted():
            if not self._is_full and ns > self._ns:  # An interrupted engine's clock may be behind its last change.
                self._ns = ns
                self._append(f"#{ns}\n")
            self._save()
        try:
            self._output.write(self._scratch)
        finally:
            self._stop()
        if not self._output.is_stream:
            write_layouts(self._output.place, self._traces, self._ns)
        if self._is_full:
            warn(
                f"{self._output.path} ends at {self._ns / 10**6:,.3f} ms: a waveform holds {MOST_BYTES / 10**6:g} MB "
                "at most; choose fewer signals with --signals"
            )

    def _lines(self, changes: Changes) -> Iterator[str]:
        lines = _format(self._traces[changes.trace], self._codes[changes.trace], set(changes.raws))
        return map(lines.__getitem__, changes.raws)

    def _append(self, text: str) -> None:
        self._unsaved.append(text)
        self._unsaved_characters += len(text)

    def _save(self) -> None:
        assert self._scratch is not None
        content = "".join(self._unsaved).encode()
        self._unsaved, self._unsaved_characters = [], 0
        room = MOST_BYTES - self._scratch.tell()
        if len(content) > room:
            content = self._cut(content, room)
        with write_errors(self._output.path):
            try:
                self._scratch.write(content)
                self._scratch.flush()
            except OSError:
                self._stop()
                raise
        self._saved_ns = self._ns

    def _cut(self, content: bytes, room: int) -> bytes:
        """Ends the waveform at the last time whose line fits, before the changes that have no room."""
        self._is_full = True
        fitting = b"\n" + content[: content.rfind(b"\n", 0, room) + 1]
        before, mark, after = fitting.rpartition(b"\n#")
        if not mark:
            self._ns = self._saved_ns
            return b""
        time, _, _ = after.partition(b"\n")
        self._ns = int(time)
        return (before + mark + time + b"\n").removeprefix(b"\n")

    def _stop(self) -> None:
        _unclosed.pop(self._output.place, None)
        if self._scratch is not None:
            with suppress(OSError):  # On a full disk, closing fails as writing did.
                self._scratch.close()
        self._scratch = None


def _format(trace: Trace, code: str, raws: Collection[Raw]) -> dict[Raw, str]:
    """The line for each value."""
    if trace.is_text:
        return {raw: f"s{plain(str(trace.show(raw)))} {code}" for raw in raws}
    if trace.width == 1:
        return {raw: f"{trace.show(raw) if trace.floats or raw is None else raw}{code}" for raw in raws}
    return {raw: f"bx {code}" if raw is None else f"b{raw:b} {code}" for raw in raws}


def _as_named_in_file(traces: Sequence[Trace]) -> list[Trace]:
    """With names that a VCD can hold, and that still differ."""
    renamed = []
    taken = set()
    for trace in traces:
        scope, name = tuple(map(plain, trace.scope)), plain(trace.name)
        while (scope, name) in taken:
            name += "_"
        taken.add((scope, name))
        renamed.append(replace(trace, scope=scope, name=name))
    return renamed


def asked_vcd(path: str | PathLike[str] | None, signals: Sequence[str]) -> VcdFile | None:
    """For a user's `vcd` and `signals`."""
    if isinstance(signals, str):
        raise BadInput(f"signals is a list of patterns, as in signals=[{signals!r}]")
    if signals and not path:
        raise BadInput("signals is a list of patterns for a waveform, so it goes with vcd, which names the file")
    return VcdFile(Path(path), signals) if path else None


def check_vcd_name(path: Path) -> None:
    """Refuses a name that promises another format."""
    if cure := _OTHER_FORMATS.get(path.suffix.lower()):
        raise BadInput(f"a waveform is VCD text, not {path.suffix}; end the name {path} in .vcd, and {cure}")


_unclosed: dict[Path, VcdFile] = {}  # The latest recording for each path.


@atexit.register
def _close_all() -> None:
    """A script that forgets to close its bench still gets its waveform."""
    for recording in list(_unclosed.values()):
        recording.close()
