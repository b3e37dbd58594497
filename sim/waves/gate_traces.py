"""Which signals of a synthesised machine go into a waveform."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ...hdl.console.cabinet import Cabinet
from ...hdl.panel import Machine
from ...hdl.parts.timer import CYCLES_PER_MS
from ..compiler.chip import Event, Log
from ..compiler.ice40 import CellDesign
from ..compiler.logic import FALSE, TRUE, bits, concat, not_
from ..compiler.netlist import Netlist
from ..compiler.nodes import Node, Op, Register, cone
from ..compiler.source import SourceDesign, SourceSignal, read_amaranth
from .choice import Choice
from .decoder import Decoder, Field, shown
from .machine_signals import MACHINE, Entry, SignalPath, inside_entries, panel_entries, source_name
from .machine_traces import panel_ports
from .repeats import constant_registers
from .trace import Group, Recorder, Trace

WORD = 32  # Pins.
CABINET = "console", "cabinet"
SERIAL_PINS = "rx", "tx"  # A script's every millisecond is a byte on each.


class GateTracer:
    """Sends the recorders the panel, the machine's registers, the pins, and the console's registers.

    It adds those as one-bit outputs to `cells`, which were read from Yosys's `module`. Then `start` it.
    """

    def __init__(self, machine: Machine, module: Any, cells: CellDesign, recorders: Sequence[Recorder]) -> None:
        self._choice = Choice(recorders)
        self._decoder = Decoder(self._choice)
        outputs = cells.netlist.outputs
        entries = list(_entries(machine, _registers(module, cells)))
        for pin, level in outputs.items():
            if pin.endswith("__io"):
                name = _pin_name(pin)
                entries.append(Entry((name,), SourceSignal(level, False, {}), Group.PINS, name not in SERIAL_PINS))
        for path, signal, group, by_default in entries:
            node = signal.node
            trace = Trace(path[:-1], path[-1], node.width, shown(signal, 0), group, signal.signed)
            number = self._choice.offer(trace, by_default=by_default)
            if number is None:
                continue
            self._decoder.add(number, signal, brief=self._choice.is_default and group is Group.SIGNALS)
            while len(outputs) % WORD:  # So that each word of the log is one signal's.
                outputs[f"gap {len(outputs)}"] = FALSE
            for low in range(0, node.width, WORD):
                self._decoder.place((len(outputs) + low) // WORD, Field(number, low, min(WORD, node.width - low)))
            outputs |= {f"trace {number} {place}": bits(node, place, 1) for place in range(node.width)}

    def start(self, inputs: list[str], outputs: list[str], clock_hz: int) -> None:
        """The chip's pins are numbered in these orders, 32 to a word."""
        self._input_word = len(outputs) // WORD + 1  # The inputs are decoded as words after the outputs.
        self._has_inputs = False
        for offset, pin in enumerate(inputs, self._input_word * WORD):
            if not pin.endswith("__io"):
                continue
            name = _pin_name(pin)
            number = self._choice.offer(Trace((), name, 1, 0, Group.PINS), by_default=name not in SERIAL_PINS)
            if number is not None:
                self._decoder.add(number, SourceSignal(FALSE, False, {}))
                self._decoder.place(offset // WORD, Field(number, 0, 1, shift=offset % WORD))
                self._has_inputs = True
        self._decoder.start(clock_hz, self._input_word + len(inputs) // WORD + 1)
        self._choice.start()

    def record(self, start: int, stimulus: list[Event], events: Log) -> None:
        """One run of the chip, from the cycle `start`."""
        if self._has_inputs and stimulus:
            events = np.concatenate([np.add(stimulus, (0, self._input_word, 0)), events])
            events = events[np.argsort(events[:, 0], kind="stable")]
        self._decoder.record(events, start)

    def close(self, cycle: int) -> None:
        self._choice.close(self._decoder.nanoseconds(cycle))


def _pin_name(port: str) -> str:
    return re.sub(r"^uart_0|_|io$", "", port)


def _registers(module: Any, cells: CellDesign) -> dict[SignalPath, SourceSignal]:
    """The registers that survived synthesis whole, as its flip-flops hold them."""
    registers = {}
    for name, register in module["registers"].items():
        if "x" in register["bits"]:  # A bit that cannot be found may still be at work, so any value could be wrong.
            continue
        levels = [cells.nets.get(net, TRUE if net == "1" else FALSE) for net in register["bits"]]
        levels = [not_(level) if register["inverted"] >> place & 1 else level for place, level in enumerate(levels)]
        words = {int(raw): word for raw, word in register["words"].items()}
        registers[tuple(name.split("."))] = SourceSignal(concat(levels), False, words)
    return registers


def _entries(machine: Machine, registers: Mapping[SignalPath, SourceSignal]) -> Iterator[Entry]:
    """The source gives names and words, and the logic by which the panel follows from the registers."""
    ports = {name: port for name, port in panel_ports(machine, controls=True).items() if name.count(".") == 1}
    cabinet = Cabinet(machine)
    ports |= {"due": cabinet.switchboard.due, "key": cabinet.keys.payload, "pressed": cabinet.keys.valid}
    design = read_amaranth(cabinet, ports, {"clk": 1000 * CYCLES_PER_MS})
    flops = _flip_flops(design, registers)

    def has_survived(entry: Entry) -> bool:
        return all(node.args or node.op is Op.CONST or node in flops for node in cone([entry.signal.node]))

    entries = [*panel_entries(machine, design), *inside_entries(machine, design, (MACHINE,))]
    entries = [entry for entry in entries if len(entry.path) == 1 or _parts(entry.signal.node)]
    entries = list(filter(has_survived, entries))
    sources = Netlist(outputs={str(number): entry.signal.node for number, entry in enumerate(entries)})
    for entry, node in zip(entries, sources.substitute(flops).outputs.values(), strict=True):
        yield entry._replace(signal=entry.signal._replace(node=node))

    for (*scope, name), signal in registers.items():
        if tuple(scope[: len(CABINET) + 1]) != (*CABINET, MACHINE) and name != "prescaler":  # That would fill a disk.
            yield Entry((*scope, source_name(name)), signal, Group.SIGNALS, by_default=False)


def _flip_flops(design: SourceDesign, registers: Mapping[SignalPath, SourceSignal]) -> dict[Node, Node]:
    """What holds each register of the source: flip-flops, or a constant if it never changes."""
    namesakes = defaultdict(list)  # Their numbers differ from one elaboration to another.
    for (*scope, name), register in registers.items():
        namesakes[*scope, source_name(name), register.node.width].append(register.node)
    candidates = defaultdict(set)
    for (*scope, name), signal in design.signals.items():
        if _parts(signal.node):
            candidates[*CABINET, *scope, source_name(name), signal.node.width].add(signal.node)

    flops = constant_registers(design.netlist)
    for path, signal in design.signals.items():
        key = *CABINET, *path[:-1], source_name(path[-1]), signal.node.width
        if len(namesakes[key]) == len(candidates[key]) == 1:
            held = namesakes[key][0]
        elif (exact := registers.get((*CABINET, *path))) and exact.node.width == signal.node.width:
            held = exact.node
        else:
            continue
        flops |= {part: bits(held, low, part.width) for part, low in _parts(signal.node).items()}
    return flops


def _parts(node: Node) -> dict[Node, int]:
    """The registers that a signal consists of, each with its lowest bit. None if there is logic in it."""
    parts: dict[Node, int] = {}
    low = 0
    for part in node.args if node.op is Op.CONCAT else [node]:
        if isinstance(part, Register):
            parts[part] = low
        elif part.op is not Op.CONST:
            return {}
        low += part.width
    return parts
