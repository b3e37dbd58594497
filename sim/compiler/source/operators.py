"""Lowers Yosys's operator cells, whose operands have any widths and may be signed, to the netlist's unsigned words."""

from collections.abc import Callable
from typing import NamedTuple

from .. import logic
from ..logic import add, and_, bits, const, equal, less, mux, nonzero, not_, or_, resize, shl, shr, sub, xor
from ..nodes import Node
from .nets import Driver, Reading, Scope, choose, firm_driver
from .rtlil import Cell, number, width_of


class Operand(NamedTuple):
    node: Node
    signed: bool

    def sized(self, width: int) -> Node:
        return resize(self.node, width, signed=self.signed)

    @property
    def is_negative(self) -> Node:
        return bits(self.node, self.node.width - 1, 1) if self.signed and self.node.width else logic.FALSE

    @property
    def is_true(self) -> Node:
        return nonzero(self.node)


Operator = Callable[[Operand, Operand, int], Node]  # Gives at least the low bits of a result of that width.


def _negative(a: Node) -> Node:
    return sub(const(0, a.width), a)


def _negative_if(condition: Node, a: Node) -> Node:
    return mux(condition, _negative(a), a)


def _wrapping(operation: Callable[[Node, Node], Node]) -> Operator:
    return lambda a, b, width: operation(a.sized(width), b.sized(width))


def _alike(a: Operand, b: Operand) -> tuple[Node, Node]:
    width = max(a.node.width, b.node.width, 1)
    return a.sized(width), b.sized(width)


def _less(a: Operand, b: Operand) -> Node:
    return logic.less_signed(*_alike(a, b)) if a.signed and b.signed else less(*_alike(a, b))


def _divide(a: Operand, b: Operand, width: int, *, floor: bool) -> tuple[Node, Node]:
    """The quotient and remainder. Verilog rounds towards zero, and Amaranth down."""
    width = max(a.node.width, b.node.width, width)
    dividend, divisor = _negative_if(a.is_negative, a.sized(width)), _negative_if(b.is_negative, b.sized(width))
    signs_differ = xor(a.is_negative, b.is_negative)
    quotient = _negative_if(signs_differ, logic.div(dividend, divisor))
    remainder = _negative_if(a.is_negative, logic.mod(dividend, divisor))
    if not floor:
        return quotient, remainder
    rounded_up = and_(signs_differ, nonzero(remainder))
    floored = mux(rounded_up, sub(quotient, const(1, width)), quotient)
    return floored, mux(rounded_up, add(remainder, b.sized(width)), remainder)


def _power(a: Operand, b: Operand, width: int) -> Node:
    base = a.sized(max(width, a.node.width))
    zero, one = const(0, base.width), const(1, base.width)
    result, square = one, base
    for place in range(b.node.width):
        result = mux(bits(b.node, place, 1), logic.mul(result, square), result)
        square = logic.mul(square, square)
    is_unit = or_(equal(base, one), and_(a.is_negative, equal(base, not_(zero))))
    return mux(and_(b.is_negative, not_(is_unit)), zero, result)


def _shift_right(a: Operand, b: Operand, width: int) -> Node:
    return shr(a.sized(max(a.node.width, width)), b.node)


def _shift_right_with_sign(a: Operand, b: Operand, width: int) -> Node:
    word = a.sized(max(a.node.width, width))
    if b.node.op is logic.CONST and a.signed:
        places = min(b.node.number, word.width - 1)
        return logic.sign_extend(bits(word, places, word.width - places), word.width)
    sign = logic.sign_extend(a.is_negative, word.width)
    return xor(shr(xor(word, sign), b.node), sign)


def _shift_either_way(a: Operand, b: Operand, width: int) -> Node:
    right = bits(_shift_right(a, b, width), 0, width)
    return mux(b.is_negative, shl(a.sized(width), _negative(b.node)), right)


OPERATORS: dict[str, Operator] = {
    "$pos": lambda a, _, width: a.sized(width),
    "$neg": lambda a, _, width: _negative(a.sized(width)),
    "$not": lambda a, _, width: not_(a.sized(width)),
    "$and": _wrapping(and_),
    "$or": _wrapping(or_),
    "$xor": _wrapping(xor),
    "$xnor": _wrapping(lambda a, b: not_(xor(a, b))),
    "$add": _wrapping(add),
    "$sub": _wrapping(sub),
    "$mul": _wrapping(logic.mul),
    "$div": lambda a, b, width: _divide(a, b, width, floor=False)[0],
    "$mod": lambda a, b, width: _divide(a, b, width, floor=False)[1],
    "$divfloor": lambda a, b, width: _divide(a, b, width, floor=True)[0],
    "$modfloor": lambda a, b, width: _divide(a, b, width, floor=True)[1],
    "$pow": _power,
    "$shl": lambda a, b, width: shl(a.sized(width), b.node),
    "$sshl": lambda a, b, width: shl(a.sized(width), b.node),
    "$shr": _shift_right,
    "$sshr": _shift_right_with_sign,
    "$shift": _shift_either_way,
    "$shiftx": _shift_either_way,
    "$eq": lambda a, b, _: equal(*_alike(a, b)),
    "$eqx": lambda a, b, _: equal(*_alike(a, b)),
    "$ne": lambda a, b, _: not_(equal(*_alike(a, b))),
    "$nex": lambda a, b, _: not_(equal(*_alike(a, b))),
    "$lt": lambda a, b, _: _less(a, b),
    "$gt": lambda a, b, _: _less(b, a),
    "$le": lambda a, b, _: not_(_less(b, a)),
    "$ge": lambda a, b, _: not_(_less(a, b)),
    "$logic_not": lambda a, *_: not_(a.is_true),
    "$logic_and": lambda a, b, _: and_(a.is_true, b.is_true),
    "$logic_or": lambda a, b, _: or_(a.is_true, b.is_true),
    "$reduce_bool": lambda a, *_: a.is_true,
    "$reduce_or": lambda a, *_: a.is_true,
    "$reduce_and": lambda a, *_: equal(a.node, const(-1, a.node.width)),
    "$reduce_xor": lambda a, *_: logic.parity(a.node),
    "$reduce_xnor": lambda a, *_: not_(logic.parity(a.node)),
}


def lower_operator(scope: Scope, cell: Cell) -> None:
    width = width_of(cell.ports["Y"])

    def operand(port: str) -> Operand:
        signed = number(cell.parameters.get(f"{port}_SIGNED", "0"))
        return Operand(scope.value(cell.ports.get(port, [])), bool(signed))

    def lower() -> Node:
        return resize(OPERATORS[cell.type](operand("A"), operand("B"), width), width)

    def extend(reading: Reading) -> Node:
        """Yosys widens the z of `pull ? 0 : 1'bz` with this operator, and it must stay z."""
        driven = scope.read(cell.ports["A"], reading) if reading is Reading.DRIVEN else None
        if driven:
            return logic.not_(resize(logic.not_(driven), width, signed=bool(cell.number("A_SIGNED"))))
        return lower() if reading is Reading.LEVEL else logic.const(-1, width)

    is_extension = cell.type == "$pos"
    driver = Driver(width, extend, cell.attributes) if is_extension else firm_driver(width, lower, cell.attributes)
    scope.drive(cell.ports["Y"], driver)


def lower_multiplexer(scope: Scope, cell: Cell) -> None:
    def lower(reading: Reading) -> Node | None:
        condition = scope.value(cell.ports["S"])
        if condition.op is logic.CONST:
            return scope.read(cell.ports["B" if condition.number else "A"], reading)
        return choose(condition, scope.read(cell.ports["B"], reading), scope.read(cell.ports["A"], reading))

    scope.drive(cell.ports["Y"], Driver(width_of(cell.ports["Y"]), lower, cell.attributes))


def lower_tri_state_buffer(scope: Scope, cell: Cell) -> None:
    width = width_of(cell.ports["Y"])

    def lower(reading: Reading) -> Node:
        if reading is Reading.LEVEL:
            return scope.value(cell.ports["A"])
        return logic.sign_extend(scope.value(cell.ports["EN"]), width)

    scope.drive(cell.ports["Y"], Driver(width, lower, cell.attributes))
