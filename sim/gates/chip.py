"""Runs the compiler's output in wasmtime."""

import ctypes
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import wasmtime

from ..engines.pins import Event, Log, pack, unpack
from .emit import EVENT_SIZE, EVENTS, LOG, STIMULUS, emit
from .netlist import Netlist

_WASMTIME = wasmtime.Engine()


def to_wasm(netlist: Netlist) -> bytes:
    return bytes(wasmtime.wat2wasm(emit(netlist)))


@lru_cache(maxsize=4)
def _compiled(wasm: bytes) -> wasmtime.Module:
    return wasmtime.Module(_WASMTIME, wasm)


class WasmChip:
    """A netlist as a `Chip`."""

    def __init__(self, netlist: Netlist) -> None:
        self.inputs, self.outputs = list(netlist.inputs), list(netlist.outputs)
        self._store = wasmtime.Store(_WASMTIME)
        exports: Any = wasmtime.Instance(self._store, _compiled(to_wasm(netlist)), []).exports(self._store)
        self._run = exports["run"]
        self._memory = ctypes.addressof(exports["memory"].data_ptr(self._store).contents)  # It never grows.

    def run(self, cycles: int, stimulus: Iterable[Event] = ()) -> Log:
        waiting = [event for event in stimulus if event[0] < cycles]
        logs = [unpack(b"")]
        start = 0
        while start < cycles:  # More than once only if the stimulus or the log outgrows its room.
            end = min(waiting[EVENTS - 1][0] if len(waiting) >= EVENTS else cycles, start + 2**31 - 1)
            batch = [(cycle - start, word, value) for cycle, word, value in waiting[: EVENTS - 1] if cycle < end]
            events = pack([*batch, (end - start, 0, 0)])
            ctypes.memmove(self._memory + STIMULUS, events, len(events))
            done, logged = self._run(self._store, end - start)
            events = ctypes.string_at(self._memory + LOG, logged * EVENT_SIZE)
            logs.append(unpack(events) + np.array([start, 0, 0]))
            start += done
            waiting = [event for event in waiting if event[0] >= start]
        return np.concatenate(logs)
