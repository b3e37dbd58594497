"""The VCD file."""

import atexit
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from io import StringIO
from os import PathLike
from pathlib import Path
from typing import IO

from vcd import VCDWriter

from ...hdl.errors import BadInput
from ...hdl.writing import BLANK_SEAL, OutputFile, uninterrupted, warn, write_errors
from .layouts import write_layouts
from .trace import ROOT, Recorder, Trace, plain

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
        self._batch = StringIO()
        self._ns = 0
        self._is_full = False

    def start(self, traces: Sequence[Trace]) -> None:
        self._writer = VCDWriter(self._batch, timescale="1 ns", date="", version=f"Igroteka {BLANK_SEAL}")
        self._variables = []
        self._traces: list[Trace] = []  # As the file names them.
        taken = set()
        for trace in traces:
            scope, name = (ROOT, *map(plain, trace.scope)), plain(trace.name)
            while (scope, name) in taken:
                name += "_"
            taken.add((scope, name))
            self._traces.append(replace(trace, scope=scope[1:], name=name))
            if isinstance(trace.init, str):
                variable = self._writer.register_var(scope, name, "string", init=plain(trace.init))
            else:
                variable = self._writer.register_var(scope, name, "wire", trace.width, trace.init)
            self._variables.append(variable)
        self._scratch = self._output.scratch()
        _unclosed[self._output.place] = self

    def change(self, ns: int, trace: int, value: int | str) -> None:
        if ns > self._ns and not self._is_full:
            if self._ns == 0 or self._batch.tell() > BATCH_CHARACTERS:  # The header ends with time 0.
                self._save_batch()
            self._ns = ns
        if not self._is_full:
            self._writer.change(self._variables[trace], ns, plain(value) if isinstance(value, str) else value)

    def close(self, ns: int = 0) -> None:
        if self._scratch is None:
            return
        is_cut = self._is_full
        end = self._ns if is_cut else max(ns, self._ns)  # An interrupted engine's clock may be behind its last change.
        self._save_batch(end)
        try:
            self._output.write(self._scratch)
        finally:
            self._stop()
        if not self._output.is_stream:
            write_layouts(self._output.place, self._traces, end)
        if is_cut:
            warn(
                f"{self._output.path} ends at {end / 10**6:,.3f} ms: a waveform holds {MOST_BYTES / 10**6:g} MB "
                "at most; choose fewer signals with --signals"
            )

    def _save_batch(self, ns: int | None = None) -> None:
        if self._scratch is None:
            return
        with uninterrupted(), write_errors(self._output.path):
            self._writer.flush(ns)
            try:
                self._scratch.write(self._batch.getvalue().encode())
                self._scratch.flush()
            except OSError:
                self._stop()
                raise
            self._is_full = self._scratch.tell() + 4 * BATCH_CHARACTERS > MOST_BYTES  # A character may take 4 bytes.
            self._batch.seek(0)
            self._batch.truncate()

    def _stop(self) -> None:
        _unclosed.pop(self._output.place, None)
        if self._scratch is not None:
            with suppress(OSError):  # On a full disk, closing fails as writing did.
                self._scratch.close()
        self._scratch = None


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
