"""Which signals of a synthesised machine go into a waveform."""

import re
from collections.abc import Iterator

from ...hdl.console.cabinet import Cabinet
from ...hdl.panel import Machine
from ...hdl.parts.timer import CYCLES_PER_MS
from ..compiler.netlist import Netlist
from ..compiler.source import SourceSignal, read_amaranth
from ..probing.flip_flops import FlipFlops, in_netlist, without_number
from ..probing.wiring import registers_in
from .machine_signals import CABINET, MACHINE, inside_entries, own_ports, panel_entries
from .machine_traces import panel_ports
from .repeats import constant_registers
from .trace import Group
from .traces import Entry

SERIAL_PINS = "rx", "tx"  # A script's every millisecond is a byte on each.


def gate_entries(machine: Machine, netlist: Netlist, flip_flops: FlipFlops) -> list[Entry]:
    """The panel, the machine's registers, the console's registers and the pins, as nodes of the chip's `netlist`."""
    return [*_machine_entries(machine, flip_flops), *_console_entries(flip_flops), *_pin_entries(netlist)]


def _machine_entries(machine: Machine, flip_flops: FlipFlops) -> Iterator[Entry]:
    """The source gives names and words, and the logic by which the panel follows from the registers."""
    cabinet = Cabinet(machine)
    ports = {name: port for name, port in panel_ports(machine, controls=True).items() if name.count(".") == 1}
    ports |= {"due": cabinet.switchboard.due, "key": cabinet.keys.payload, "pressed": cabinet.keys.valid}
    design = read_amaranth(cabinet, ports | own_ports(machine), {"clk": 1000 * CYCLES_PER_MS})
    holders = constant_registers(design.netlist) | flip_flops.holding(design, CABINET)

    registers = [entry for entry in inside_entries(machine, design, (MACHINE,)) if registers_in(entry.signal.node)]
    for entry in *panel_entries(machine, design), *registers:
        if node := in_netlist(entry.signal.node, holders):
            yield entry._replace(signal=entry.signal._replace(node=node))


def _console_entries(flip_flops: FlipFlops) -> Iterator[Entry]:
    for path, signal in flip_flops.whole_registers().items():
        is_machines = path[: len(CABINET) + 1] == (*CABINET, MACHINE)
        name, _ = without_number(path[-1])
        if not is_machines and name != "prescaler":  # That would fill a disk.
            yield Entry((*path[:-1], name), signal, Group.SIGNALS, by_default=False)


def _pin_entries(netlist: Netlist) -> Iterator[Entry]:
    """The port `led_0__io` is the pin `led0`, and `uart_0__rx__io` is `rx`."""
    for port, level in *netlist.outputs.items(), *netlist.inputs.items():
        if port.endswith("__io"):
            name = re.sub(r"^uart_0|_|io$", "", port)
            yield Entry((name,), SourceSignal(level, False, {}), Group.PINS, by_default=name not in SERIAL_PINS)
