"""Where engines send their signals, and the VCD file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from vcd import VCDWriter

from ...hdl.errors import BadInput


@dataclass(frozen=True)
class Trace:
    scope: tuple[str, ...]  # Empty for the panel's controls and indicators.
    name: str
    width: int
    init: int | str  # A trace that starts as a word is always a word.
    of_grid: bool = False


class Recorder(Protocol):
    def start(self, traces: Sequence[Trace]) -> None: ...

    def change(self, ns: int, trace: int, value: int | str) -> None:
        """Trace number `trace` has this value from `ns` on. It may be the one it had."""

    def close(self, ns: int) -> None: ...


def plain(word: str) -> str:
    """Blanks and `$` end a VCD's token, and viewers read brackets and dots as structure."""
    return re.sub(r"[^\w,+-]", "_", word) or "_"


class VcdFile:
    """A value change dump in nanoseconds, written as it happens."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def start(self, traces: Sequence[Trace]) -> None:
        try:
            self._file = self._path.open("w", encoding="utf-8")
        except OSError as error:
            raise BadInput(f"cannot write {self._path}: {error.strerror}") from None
        self._writer = VCDWriter(self._file, timescale="1 ns", date="", version="Igroteka")
        self._variables = []
        taken = set()
        for trace in traces:
            scope, name = ("igroteka", *map(plain, trace.scope)), plain(trace.name)
            while (scope, name) in taken:
                name += "_"
            taken.add((scope, name))
            if isinstance(trace.init, str):
                variable = self._writer.register_var(scope, name, "string", init=plain(trace.init))
            else:
                variable = self._writer.register_var(scope, name, "wire", trace.width, trace.init)
            self._variables.append(variable)

    def change(self, ns: int, trace: int, value: int | str) -> None:
        self._writer.change(self._variables[trace], ns, plain(value) if isinstance(value, str) else value)

    def close(self, ns: int) -> None:
        self._writer.close(ns)
        self._file.close()
