"""From RTLIL's modules to one flat netlist."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction

from ....hdl.errors import BadInput
from ..logic import const, is_const, resize
from ..nodes import WORD, Node, Register, compiling
from ..passes.wires import connect_wires
from .context import Context
from .design import SourceDesign, SourceSignal
from .instances import lower_instance
from .memories import MemoryLowering
from .messages import Message, kind_of, lower_message
from .nets import DRIVEN, LEVEL, Driver, Net, Piece, Reading, Scope, firm_driver, overlay
from .operators import OPERATORS, lower_multiplexer, lower_operator, lower_tri_state_buffer
from .processes import ProcessLowering
from .registers import lower_flip_flop, lower_triggers
from .rtlil import (
    Attributes,
    Bits,
    Cell,
    Chunk,
    Declaration,
    Module,
    cut,
    ones_of,
    place_of,
    source_name,
    text,
    width_of,
)

MOST_WIRES = 200_000  # Each operator has one for its result.
FRAMES_A_WIRE = 12
Oscillators = Mapping[str, Fraction | int]


def lower(
    modules: Mapping[str, Module],
    top_name: str,
    oscillators: Oscillators,
    inits: Mapping[str, int],
    is_heard: Callable[[Cell], bool],
    latches: bool = False,
) -> SourceDesign:
    """`inits` has what inputs start at, if not 0. Of the cells that print and check, only those heard are lowered.

    With `latches`, combinational loops become latches and ring oscillators. Without, the `wires` pass refuses them.
    """
    top = modules[top_name]
    try:
        with compiling(FRAMES_A_WIRE * MOST_WIRES):
            _check_size(modules, top)
            design = _Lowering(modules, is_heard).design(top, oscillators, inits)
            return _with_latches(design) if latches else design
    except RecursionError:
        raise BadInput("the design's logic is too deep to emulate; put registers in its longest path") from None


def _with_latches(design: SourceDesign) -> SourceDesign:
    """The signals pose as outputs, so that they see the same latches. No port's name has a space."""
    posing = {f"signal {number}": signal.node for number, signal in enumerate(design.signals.values())}
    netlist = connect_wires(replace(design.netlist, outputs=design.netlist.outputs | posing), latches=True)
    signals = {
        path: signal._replace(node=netlist.outputs.pop(name))
        for name, (path, signal) in zip(posing, design.signals.items(), strict=True)
    }
    return replace(design, netlist=netlist, signals=signals)


def _check_size(modules: Mapping[str, Module], top: Module) -> None:
    sizes: dict[int, int] = {}

    def size(module: Module) -> int:
        if id(module) not in sizes:
            sizes[id(module)] = MOST_WIRES + 1  # For a module that contains itself.
            below = [size(modules[cell.type]) for cell in module.cells if cell.type in modules]
            sizes[id(module)] = 1 + len(module.wires) + sum(below)
        return sizes[id(module)]

    if size(top) > MOST_WIRES:
        raise BadInput(f"the design is too large to emulate: it has more than {MOST_WIRES:,} signals and operators")


class _Lowering:
    def __init__(self, modules: Mapping[str, Module], is_heard: Callable[[Cell], bool]) -> None:
        self._modules, self._is_heard = modules, is_heard
        self._context = Context()
        self._scopes: list[Scope] = []
        self._messages: list[Message] = []

    def design(self, top: Module, oscillators: Oscillators, inits: Mapping[str, int]) -> SourceDesign:
        scope = Scope(top, ())
        self._add_module(scope)
        ports = {source_name(wire): wire for wire, net in scope.nets.items() if net.declaration.direction}
        # Every pin must be known before anything is read.
        connections = [
            self._add_port(scope, wire, inits.get(name, 0), oscillators.get(name))
            for name, wire in ports.items()
            if top.wires[wire].width
        ]
        signals = self._signals()  # First, because the source's order mostly keeps the recursion shallow.
        for connect in connections:
            connect()
        self._context.finish()
        pins = {name: top.wires[wire].bit_names(name) for name, wire in ports.items() if top.wires[wire].width}
        return SourceDesign(self._context.netlist, signals, self._messages, pins)

    def _add_port(self, scope: Scope, wire: str, init: int, hz: Fraction | int | None) -> Callable[[], None]:
        """Returns what connects it to the netlist."""
        netlist, name, net = self._context.netlist, source_name(wire), scope.nets[wire]
        declaration, width = net.declaration, net.declaration.width
        if width > (1 if hz else WORD):
            raise BadInput(
                f"{place_of(declaration.attributes)}: the port {name} has {width} bits, "
                f"but a {'clock has one' if hz else f'port has at most {WORD}'}"
            )
        outside = Register(width, init % (1 << width) | (0 if hz else self._context.pads.get(wire, 0)), name)

        def own(reading: Reading) -> Node:
            return net.read(0, width, reading) or const(0 if reading is LEVEL else -1, width)

        def seen() -> Node:
            return overlay(outside, own(LEVEL), own(DRIVEN))

        # The design reads a pin through this net, unless it is a plain output.
        if declaration.direction != "output" or wire in self._context.pads:
            pin = scope.pins[wire] = Net(declaration)
            pin.drivers.append(Piece(0, width, firm_driver(width, seen, declaration.attributes)))

        def connect() -> None:
            driven = own(DRIVEN)
            always, never = is_const(driven, driven.ones), is_const(driven, 0)
            if hz:
                netlist.oscillators[outside] = Fraction(hz)
            elif not always:
                netlist.inputs[name] = outside
            if not never or declaration.direction == "output":
                netlist.outputs[name] = seen()
                if not always:
                    netlist.outputs[f"{name}$enable"] = driven

        return connect

    def _add_module(self, scope: Scope) -> None:
        self._scopes.append(scope)
        module = scope.module
        for target, value in module.connections:
            scope.drive(target, _connection(scope, value, width_of(target), _attributes_of(module, target, value)))
        for process in module.processes:
            ProcessLowering(scope, process).drive_wires()
            lower_triggers(self._context, scope, process)
        memory_ports = defaultdict(list)
        for cell in module.cells:
            if cell.type.startswith("$mem"):
                memory_ports[text(cell.parameters["MEMID"])[1:]].append(cell)
            else:
                self._add_cell(scope, cell)
        for name, declaration in module.memories.items():
            MemoryLowering(self._context, scope, declaration).add_ports(memory_ports[source_name(name)])

    def _add_cell(self, scope: Scope, cell: Cell) -> None:
        if cell.type in OPERATORS:
            lower_operator(scope, cell)
        elif cell.type == "$mux":
            lower_multiplexer(scope, cell)
        elif cell.type == "$tribuf":
            lower_tri_state_buffer(scope, cell)
        elif cell.type in ("$dff", "$adff"):
            lower_flip_flop(self._context, scope, cell)
        elif cell.type in ("$print", "$check"):
            if kind_of(cell) in ("print", "assert", "assume") and self._is_heard(cell):
                self._messages.append(lower_message(self._context, scope, cell, f"$message{len(self._messages)}"))
        elif cell.type in self._modules and "blackbox" not in self._modules[cell.type].attributes:
            self._add_submodule(scope, cell)
        else:
            lower_instance(self._context, scope, cell)

    def _add_submodule(self, parent: Scope, cell: Cell) -> None:
        child = Scope(self._modules[cell.type], (*parent.path, source_name(cell.name)), parent)
        for port, outside in cell.ports.items():
            wire = f"\\{port}"
            declaration = child.module.wires.get(wire)
            if declaration is None or not declaration.direction:
                raise BadInput(f"{place_of(cell.attributes)}: {cell.type[1:]} has no port {port}")
            inside = [Chunk(wire, 0, declaration.width)]
            if not outside:
                continue
            child.ports[wire] = parent, outside
            if declaration.direction == "output":
                parent.drive(outside, _connection(child, inside, width_of(outside), cell.attributes))
                continue
            child.drive(inside, _connection(parent, outside, declaration.width, cell.attributes))
            if declaration.direction == "inout":
                child.inouts[wire] = parent, [cut(outside, bit, 1)[0] for bit in range(width_of(outside))]
        self._add_module(child)

    def _signals(self) -> dict[tuple[str, ...], SourceSignal]:
        signals = {}
        for scope in self._scopes:
            for wire, declaration in scope.module.wires.items():
                if wire[0] == "\\" and declaration.width and not wire.startswith("\\port$"):
                    node = scope.value([Chunk(wire, 0, declaration.width)])
                    signals[*scope.path, source_name(wire)] = SourceSignal(
                        node, declaration.signed, _words(declaration)
                    )
        return signals


def _connection(scope: Scope, signal: Bits, width: int, attributes: Attributes) -> Driver:
    def lower(reading: Reading) -> Node | None:
        value = scope.read(signal, reading)
        return value and resize(value, width)

    return Driver(width, lower, attributes)


def _attributes_of(module: Module, target: Bits, value: Bits) -> Attributes:
    """A connection has no place in the source. The nearest is that of an operator in it, or else its target's."""
    wires = [chunk.wire for chunk in value if chunk.wire.startswith("$")] + [chunk.wire for chunk in target]
    return next((module.wires[wire].attributes for wire in wires if wire), {})


def _words(declaration: Declaration) -> dict[int, str]:
    return {
        ones_of(name.removeprefix("enum_value_")): text(word).removeprefix("\\").lower()
        for name, word in declaration.attributes.items()
        if name.startswith("enum_value_")
    }
