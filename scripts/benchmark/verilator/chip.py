"""A model that Verilator has built, as a `Chip`. A pin that floats reads 0."""

import ctypes
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import chdir

import numpy as np

from ....boards.toolchain.reading import VerilogSources
from ....hdl.errors import Failure
from ....sim.compiler.chip import Event, Log
from ....sim.engines.pins import WORD
from .build import LOG_SIZE, load_model
from .verilog import flatten, is_rising_only, source_files

GAVE_UP = "Verilator gave up on the design"
ERRORS = {-1: "too many output changes for one run", -2: GAVE_UP}


class Model:
    """Drives `harness.cpp`, which says what its numbers mean."""

    def __init__(self, library: ctypes.CDLL, inputs: Sequence[str], outputs: Sequence[str]) -> None:
        self.inputs, self.outputs = list(inputs), list(outputs)
        self._library = library
        library.make.restype = ctypes.c_void_p
        self._chip = ctypes.c_void_p(library.make())
        if not self._chip:
            raise Failure(GAVE_UP)
        self._log = np.empty(3 * LOG_SIZE, np.uint32)
        self._seen = (ctypes.c_uint32 * (len(outputs) // WORD + 1))()  # The outputs as last logged.

    def run(self, cycles: int, stimulus: Iterable[Event] = ()) -> Log:
        sentinel = (cycles, 0, 0)  # An event that never comes.
        events = np.array([*stimulus, sentinel], np.uint32).tobytes()
        logged = self._library.run(self._chip, cycles, events, self._log.ctypes, self._seen)
        if logged < 0:
            raise Failure(ERRORS[logged])
        return self._log[:logged].reshape(-1, 3).astype(np.int64)


class VerilatedChip(Model):
    """The module `top` of some Verilog, or a module of Yosys's JSON, flattened. `fast` compiles slowly."""

    def __init__(
        self,
        design: str | Mapping[str, object],
        clock: str | None,
        inputs: Sequence[str],
        outputs: Sequence[str],
        *,
        fast: bool = False,
    ) -> None:
        flat = flatten(design, clock, inputs, outputs)
        super().__init__(load_model({"flat.v": flat}, rising_only=is_rising_only(flat), fast=fast), inputs, outputs)


class VerilatedSource(Model):
    """A design as its author wrote it. `rising_only` promises that it ignores the clock's level and its fall."""

    def __init__(
        self,
        sources: VerilogSources,
        clock: str | None,
        inputs: Sequence[str],
        outputs: Sequence[str],
        *,
        rising_only: bool,
        rings: Collection[str] = (),
    ) -> None:
        library = load_model(source_files(sources, clock, inputs, outputs, rings), rising_only=rising_only, fast=True)
        with chdir(sources.folder):  # For `$readmemh`.
            super().__init__(library, inputs, outputs)
