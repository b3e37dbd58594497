"""Runs a netlist: compiles it, and drives the module in wasmtime."""

import ctypes
import struct
from collections.abc import Collection, Iterable
from functools import lru_cache

import numpy as np
import wasmtime
from numpy.typing import NDArray

from ...hdl.errors import Failure
from .backend.layout import EVENT_SIZE, EVENTS, LOG, RESULTS, SLOT, STATE, STIMULUS
from .netlist import Netlist
from .pipeline import compile_netlist

Event = tuple[int, int, int]  # From this cycle of a run on, the input or output with this number has this value.
Log = NDArray[np.int64]  # An event to a row. A value of 2**63 or more reads as negative.
LONGEST_CALL = 2**24  # Steps are fewer, so Ctrl-C is heard within about a second.

_EVENT = np.dtype([("cycle", "<u4"), ("place", "<u4"), ("value", "<i8")])
_WASMTIME = wasmtime.Engine()


@lru_cache(maxsize=8)
def _compiled(text: str) -> wasmtime.Module:
    return wasmtime.Module(_WASMTIME, text)


class Chip:
    """A running design. A cycle is a rising and then a falling edge of its fastest oscillator, of which there are `hz`.

    `cycle` counts those since power-on, and `steps` those of them that were not skipped.
    """

    def __init__(self, netlist: Netlist, *, stop_on: Collection[str] = ()) -> None:
        self.inputs, self.outputs = list(netlist.inputs), list(netlist.outputs)
        self.cycle = self.steps = 0
        self._load(netlist, stop_on)

    def _load(self, netlist: Netlist, stop_on: Collection[str]) -> None:
        self._program, self.hz = compile_netlist(netlist, stop_on)
        self._places = [(self._program.inputs[name], register.ones) for name, register in netlist.inputs.items()]
        self._input_numbers = {name: number for number, name in enumerate(netlist.inputs)}
        self._stops = [number for number, name in enumerate(self.outputs) if name in stop_on]
        self._is_stale = True

        self._store = wasmtime.Store(_WASMTIME)
        exports = wasmtime.Instance(self._store, _compiled(self._program.text), []).exports(self._store)
        run, memory = exports["run"], exports["memory"]
        assert isinstance(run, wasmtime.Func) and isinstance(memory, wasmtime.Memory)
        self._run = run
        start = ctypes.addressof(memory.data_ptr(self._store).contents)  # It never grows, so it never moves.
        self._memory = memoryview((ctypes.c_ubyte * self._program.end).from_address(start)).cast("B")

    def set(self, name: str, value: int) -> None:
        address, ones = self._places[self._input_numbers[name]]
        struct.pack_into("<Q", self._memory, address, value & ones)
        self._is_stale = True

    def get(self, name: str) -> int:
        """An output, once the logic has settled."""
        if self._is_stale:
            self.settle()
        return self.peek(name)

    def settle(self) -> None:
        """Lets the inputs act on all that needs no clock."""
        self._call(0, [])

    def peek(self, name: str) -> int:
        """An output as the last run left it, whatever has been set since."""
        return int(struct.unpack_from("<Q", self._memory, self._program.outputs[name])[0])

    def run(self, cycles: int, stimulus: Iterable[Event] = ()) -> Log:
        """Inputs change before their cycle, and outputs are read after it. It may stop early: see `cycle`.

        Returns each change of an output. They count as 0 before the first cycle.
        """
        waiting = [event for event in stimulus if event[0] < cycles]
        events = bytearray()  # It grows in place, where joining arrays would touch all that memory twice.
        start, taken = 0, 0
        while start < cycles:  # More than once only if it is long, or the stimulus or the log outgrows its room.
            batch = waiting[taken : taken + EVENTS]
            end = min(batch[-1][0] if len(batch) == EVENTS else cycles, start + LONGEST_CALL)
            due = [(cycle - start, port, value) for cycle, port, value in batch if cycle < end]
            done, log = self._call(end - start, due)
            log[:, 0] += start
            events += log.data
            start += done
            taken += sum(cycle < start for cycle, _, _ in batch)
            if self._stops and any(port in self._stops for port in log[-len(self.outputs) :, 1].tolist()):
                break
        return np.frombuffer(events, np.int64).reshape(-1, 3)

    def log_from_here(self) -> None:
        """Lets the next log begin from the outputs' present values."""
        for name, address in self._program.outputs.items():
            struct.pack_into("<Q", self._memory, address + SLOT, self.get(name))

    def snapshot(self) -> bytes:
        """All of the design's state, and its inputs."""
        return bytes(self._memory[STATE:])

    def restore(self, snapshot: bytes) -> None:
        self._memory[STATE:] = snapshot
        self._is_stale = True

    def _call(self, cycles: int, stimulus: list[Event]) -> tuple[int, Log]:
        for index, (cycle, port, value) in enumerate(stimulus):
            address, ones = self._places[port]
            struct.pack_into("<IIQ", self._memory, STIMULUS + index * EVENT_SIZE, cycle, address, int(value) & ones)
        struct.pack_into("<I", self._memory, STIMULUS + len(stimulus) * EVENT_SIZE, cycles)
        self._run(self._store, cycles)
        done, skipped, logged, hung = struct.unpack_from("<4I", self._memory, RESULTS)
        self.cycle += done
        self.steps += done - skipped
        self._is_stale = False
        if hung:
            raise Failure(f"the logic oscillates within cycle {self.cycle}; put a register in its loop")
        events = np.frombuffer(self._memory, _EVENT, logged, LOG)
        log = np.empty((logged, 3), np.int64)
        log[:, 0], log[:, 1], log[:, 2] = events["cycle"], events["place"], events["value"]
        return done, log
