"""Lowers what stores a value: Amaranth's flip-flop cells, and the triggers of Verilog's `always` blocks."""

from collections import defaultdict
from itertools import pairwise

from ....hdl.errors import BadInput
from ..logic import const, mux, not_
from ..netlist import Edge, Update
from ..nodes import Node, Op, Register, Wire
from .context import Context
from .nets import LEVEL, Driver, Scope, node_driver
from .rtlil import Bits, Cell, Chunk, Process, Trigger, cut, place_of, width_of

Reset = tuple[Node, Node]  # While the first is high, the register is the second.


def _new_register(scope: Scope, target: Bits) -> Register:
    init = 0
    for chunk in reversed(target):
        own_bits = (scope.nets[chunk.wire].init >> chunk.low) % 2**chunk.width
        init = (init << chunk.width) | own_bits
    return Register(width_of(target), init, ".".join([*scope.path, target[0].wire[1:]]))


def _updates(register: Register, value: Node, edge: Edge, resets: list[Reset]) -> list[Update]:
    """The first reset has priority."""
    idle: Node = register
    for active, forced in reversed(resets):
        value, idle = mux(active, forced, value), mux(active, forced, idle)
    clocked = Update(register, value, edge)
    return [clocked] if idle is register else [clocked, Update(register, idle, None)]


def lower_flip_flop(context: Context, scope: Scope, cell: Cell) -> None:
    if not width_of(cell.ports["Q"]):
        return
    register = _new_register(scope, cell.ports["Q"])
    scope.drive(cell.ports["Q"], node_driver(register))

    def connect() -> None:
        edge = Edge(scope.value(cell.ports["CLK"]), bool(cell.number("CLK_POLARITY")))
        resets = []
        if "ARST" in cell.ports:
            resets = [(scope.value(cell.ports["ARST"]), const(cell.number("ARST_VALUE"), register.width))]
        context.netlist.updates += _updates(register, scope.value(cell.ports["D"]), edge, resets)

    context.later(connect)


def lower_triggers(context: Context, scope: Scope, process: Process) -> None:
    for target, stores in _stores_by_target(process).items():
        if all(trigger.kind == "always" for trigger, _ in stores):
            _lower_unclocked(context, scope, process, target, stores[0][1])
        else:
            _lower_clocked(context, scope, process, target, stores)


def _stores_by_target(process: Process) -> dict[Chunk, list[tuple[Trigger, Bits]]]:
    """A wire is cut only where its triggers differ, as when a reset leaves some of its bits alone."""
    found: list[tuple[Trigger, Chunk, Bits]] = []
    borders: dict[str, set[int]] = defaultdict(set)
    for trigger in process.triggers:
        for update in trigger.updates:
            offset = 0
            for chunk in update.target:
                found.append((trigger, chunk, cut(update.value, offset, chunk.width)))
                borders[chunk.wire] |= {chunk.low, chunk.low + chunk.width}
                offset += chunk.width
    stores = defaultdict(list)
    for trigger, chunk, value in found:
        within = sorted(border for border in borders[chunk.wire] if 0 <= border - chunk.low <= chunk.width)
        for low, high in pairwise(within):
            stores[Chunk(chunk.wire, low, high - low)].append((trigger, cut(value, low - chunk.low, high - low)))
    return stores


def _lower_clocked(
    context: Context, scope: Scope, process: Process, target: Chunk, stores: list[tuple[Trigger, Bits]]
) -> None:
    clocked = [(trigger, value) for trigger, value in stores if trigger.kind not in ("high", "low")]
    if len(clocked) != 1 or clocked[0][0].kind not in ("posedge", "negedge"):
        raise BadInput(
            f"{place_of(process.attributes)}: no flip-flop can hold {target.wire[1:]}; "
            "give this block one clock edge, and test each of its other edges in an `if` as a reset"
        )
    [(clock, value)] = clocked
    register = _new_register(scope, [target])
    scope.drive([target], node_driver(register))

    def connect() -> None:
        resets = []
        for trigger, forced in stores:
            if trigger is not clock:
                level = scope.value(trigger.signal)
                resets.append((level if trigger.kind == "high" else not_(level), scope.value(forced)))
        edge = Edge(scope.value(clock.signal), clock.kind == "posedge")
        context.netlist.updates += _updates(register, scope.value(value), edge, resets)

    context.later(connect)


def _lower_unclocked(context: Context, scope: Scope, process: Process, target: Chunk, value: Bits) -> None:
    """An `always @*` gives plain logic, or a latch if some branch leaves the old value."""
    if target.wire.startswith("$"):  # One of Yosys's own, such as the address of a memory's first contents.
        scope.drive([target], Driver(target.width, lambda reading: scope.read(value, reading), process.attributes))
        return
    wire = Wire(target.width, place_of(process.attributes))
    driver = Driver(target.width, lambda reading: wire if reading is LEVEL else scope.read(value, reading), {})
    scope.drive([target], driver)

    def connect() -> None:
        wire.driver = scope.value(value)
        if _keeps(wire.driver, wire):
            latch = _new_register(scope, [target])
            context.netlist.updates.append(Update(latch, wire.driver, None))
            wire.driver = latch

    context.later(connect)


def _keeps(tree: Node, old: Node) -> bool:
    """Whether a leaf of the tree has bits of `old` in their own places."""
    waiting = [(tree, 0)]  # Each with the place in the tree of its bit 0.
    seen = set(waiting)
    while waiting:
        node, place = waiting.pop()
        below = []
        if node.op is Op.MUX:
            below = [(arm, place) for arm in node.args[1:]]
        elif node.op is Op.SLICE:
            below = [(node.args[0], place - node.number)]
        elif node.op is Op.CONCAT:
            for part in node.args:
                below.append((part, place))
                place += part.width
        waiting += set(below) - seen
        seen.update(below)
    return (old, 0) in seen
