"""Cuts everything that is wider than 64 bits into limbs of 32, so that a limb's sum or product still fits a word.

An 80-bit `count + 1` becomes three registers. The lowest takes ADD(low, 1), and so is still a counter. The next
takes ADD(middle, carry), where the carry is bit 32 of the same sum made one bit wider.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

from ....hdl.errors import BadInput
from .. import logic
from ..logic import add, all_of, bits, concat, const, equal, less, mux, nonzero, not_, resize, shl, shr, unpadded
from ..netlist import Netlist, Update, Write
from ..nodes import WORD, Memory, Node, Op, Register, cone

LIMB = 32
WIDEST = {Op.MUL: 2048, Op.DIV: 512, Op.MOD: 512}  # Their cost grows with the square of the width.
Limbs = list[Node]  # The lowest first. Only the last may be short.


def split_wide(netlist: Netlist) -> Netlist:
    """The netlist must have no wires."""
    nodes = cone([*netlist.roots(), *(update.register for update in netlist.updates)])
    if all(node.width <= WORD for node in nodes):
        return netlist
    splitter = _Splitter()
    for node in [*{write.memory: None for write in netlist.writes}, *nodes]:
        splitter.visit(node)
    updates = [part for update in netlist.updates for part in splitter.updates(update)]
    writes = [part for write in netlist.writes for part in splitter.writes(write)]
    return replace(netlist, updates=updates, writes=writes).map_roots(lambda node: splitter.narrow.get(node, node))


class _Splitter:
    def __init__(self) -> None:
        self.narrow: dict[Node, Node] = {}
        self._wide: dict[Node, Limbs] = {}
        self._memories: dict[Node, list[Memory]] = {}
        self._registers: dict[Node, list[Register]] = {}

    def visit(self, node: Node) -> None:
        """After its operands."""
        if node.width > WORD:
            self._wide[node] = self._wide.get(node) or self._split(node)
        elif all(arg.width <= WORD for arg in node.args):
            self.narrow[node] = logic.rebuild(node, [self.narrow[arg] for arg in node.args])
        else:
            self.narrow[node] = self._of_wide_operands(node)

    def updates(self, update: Update) -> list[Update]:
        if update.register.width <= WORD:
            return [update]
        pairs = zip(self._registers[update.register], self._wide[update.value], strict=True)
        return [Update(register, value, update.edge) for register, value in pairs]

    def writes(self, write: Write) -> list[Write]:
        if write.memory.width <= WORD:
            return [write]
        limbs = zip(self._memories[write.memory], self._wide[write.data], self._wide[write.mask], strict=True)
        return [replace(write, memory=memory, data=data, mask=mask) for memory, data, mask in limbs]

    def _limbs(self, node: Node) -> Limbs:
        return self._wide[node] if node.width > WORD else _regroup([self.narrow[node]])

    def _amount(self, node: Node) -> Node:
        """Of a shift. Any that does not fit a limb shifts everything out."""
        if node.width <= WORD:
            return self.narrow[node]
        low, *rest = self._wide[node]
        return mux(_is_zero(rest), low, const(-1, LIMB))

    def _of_wide_operands(self, node: Node) -> Node:
        if node.op in (Op.SHL, Op.SHR):
            return logic.rebuild(node, [self.narrow[node.args[0]], self._amount(node.args[1])])
        operands = [self._limbs(arg) for arg in node.args]
        match node.op:
            case Op.SLICE:
                return _cut(operands[0], node.number, node.width)
            case Op.EQ:
                return all_of(map(equal, *operands))
            case Op.LT:
                return _less(*operands)
        return reduce(logic.xor, map(logic.parity, operands[0]))

    def _split(self, node: Node) -> Limbs:
        spans = list(_spans(node.width))
        if isinstance(node, Register):
            self._registers[node] = [
                Register(width, node.number >> low & (1 << width) - 1, f"{node.name}[{low}]") for low, width in spans
            ]
            return list(self._registers[node])
        if isinstance(node, Memory):
            self._memories[node] = [
                Memory(width, node.address_width, [word >> low & (1 << width) - 1 for word in node.contents])
                for low, width in spans
            ]
            return list(self._memories[node])
        match node.op:
            case Op.CONST:
                return [const(node.number >> low, width) for low, width in spans]
            case Op.READ:
                return [logic.read(memory, self.narrow[node.args[1]]) for memory in self._memories[node.args[0]]]
            case Op.MUX:
                condition, if_set, if_clear = node.args
                return _choose(self.narrow[condition], self._wide[if_set], self._wide[if_clear])
            case Op.SHL | Op.SHR:
                return _shift(self._wide[node.args[0]], self._amount(node.args[1]), left=node.op is Op.SHL)
        return _operate(node, [self._limbs(arg) for arg in node.args])


def _operate(node: Node, operands: list[Limbs]) -> Limbs:
    if node.width > WIDEST.get(node.op, node.width):
        name = "multiplication" if node.op is Op.MUL else "division"
        raise BadInput(f"the design has a {name} of {node.width} bits, and at most {WIDEST[node.op]} can be emulated")
    match node.op:
        case Op.SLICE:
            return [_cut(operands[0], node.number + low, width) for low, width in _spans(node.width)]
        case Op.CONCAT:
            return _regroup([limb for operand in operands for limb in operand])
        case Op.SEXT:
            top = operands[0][-1]
            sign = bits(top, top.width - 1, 1)
            padding = [logic.sign_extend(sign, width) for _, width in _spans(node.width - node.args[0].width)]
            return _regroup(operands[0] + padding)
        case Op.ADD:
            return _add(operands[0], operands[1])
        case Op.SUB:
            return _subtract(*operands)
        case Op.MUL:
            return _multiply(*operands)
        case Op.DIV | Op.MOD:
            quotient, remainder = _divide(*operands)
            return quotient if node.op is Op.DIV else remainder
    return [logic.rebuild(node, limbs) for limbs in zip(*operands, strict=True)]


def _spans(width: int) -> Iterator[tuple[int, int]]:
    """The lowest bit and the width of each limb."""
    return ((low, min(LIMB, width - low)) for low in range(0, width, LIMB))


def _regroup(parts: Sequence[Node]) -> Limbs:
    """Of parts of any widths."""
    groups: list[list[Node]] = []
    room = 0
    for part in parts:
        taken = 0
        while taken < part.width:
            if not room:
                groups.append([])
                room = LIMB
            width = min(room, part.width - taken)
            groups[-1].append(bits(part, taken, width))
            taken, room = taken + width, room - width
    return [concat(group) for group in groups]


def _cut(limbs: Limbs, low: int, width: int) -> Node:
    """At most a word."""
    parts = []
    for index in range(low // LIMB, (low + width - 1) // LIMB + 1):
        start, stop = max(low - index * LIMB, 0), min(low + width - index * LIMB, LIMB)
        parts.append(bits(limbs[index], start, stop - start))
    return concat(parts)


def _like(limbs: Limbs, model: Limbs) -> Limbs:
    """Cut or padded to the width of `model`."""
    padded = limbs + [const(0, LIMB)] * (len(model) - len(limbs))
    return [resize(limb, other.width) for limb, other in zip(padded, model, strict=False)]


def _choose(condition: Node, if_set: Limbs, if_clear: Limbs) -> Limbs:
    return [mux(condition, a, b) for a, b in zip(if_set, if_clear, strict=True)]


def _is_zero(limbs: Limbs) -> Node:
    return all_of(not_(nonzero(limb)) for limb in limbs)


def _less(a: Limbs, b: Limbs) -> Node:
    result = less(a[0], b[0])
    for left, right in zip(a[1:], b[1:], strict=True):
        result = mux(equal(left, right), result, less(left, right))
    return result


def _add(a: Limbs, b: Limbs, carry: Node = logic.FALSE) -> Limbs:
    sums = []
    for left, right in zip(a, b, strict=True):
        width = left.width
        sums.append(add(add(left, right), resize(carry, width)))
        padded = [resize(term, width + 1) for term in (left, right, carry)]
        carry = bits(reduce(add, padded), width, 1)
    return sums


def _subtract(a: Limbs, b: Limbs) -> Limbs:
    return _add(a, [not_(limb) for limb in b], logic.TRUE)


def _multiply(a: Limbs, b: Limbs) -> Limbs:
    product = [const(0, LIMB)] * len(a)
    for shift, factor in enumerate(b):
        carry = const(0, LIMB)
        for index, limb in enumerate(a[: len(a) - shift], shift):
            term = logic.mul(resize(limb, WORD), resize(factor, WORD))
            total = add(add(term, resize(product[index], WORD)), resize(carry, WORD))
            product[index], carry = bits(total, 0, LIMB), bits(total, LIMB, LIMB)
    return _like(product, a)


def _divide(a: Limbs, b: Limbs) -> tuple[Limbs, Limbs]:
    """The quotient and remainder, by long division: a limb at a time if the divisor is one limb, and else a bit."""
    digits: list[Node] = []
    while len(b) > 1 and logic.is_const(b[-1], 0):
        b = b[:-1]
    if len(b) == 1:
        divisor, rest = resize(b[0], WORD), const(0, LIMB)
        for limb in reversed(a):
            part = resize(concat([limb, rest]), WORD)
            digits.append(bits(logic.div(part, divisor), 0, limb.width))
            rest = bits(logic.mod(part, divisor), 0, LIMB)
        return digits[::-1], _like([rest], a)

    wider = _regroup([*b, logic.FALSE])
    remainder = _like([], wider)
    for place in reversed(range(sum(limb.width for limb in a))):
        remainder = _like(_regroup([_cut(a, place, 1), *remainder]), wider)
        digits.append(not_(_less(remainder, wider)))
        remainder = _choose(digits[-1], _subtract(remainder, wider), remainder)
    by_zero, zero = _is_zero(b), _like([], a)
    return _choose(by_zero, zero, _regroup(digits[::-1])), _choose(by_zero, zero, _like(remainder, a))


def _shift(a: Limbs, amount: Node, *, left: bool) -> Limbs:
    """By whole limbs for each high bit of the amount, and then by its low five bits."""
    zero = const(0, LIMB)
    limbs = [resize(limb, LIMB) for limb in a]
    amount = unpadded(amount)
    low_bits = min(amount.width, LIMB.bit_length() - 1)
    for place in range(low_bits, amount.width):
        step = min(1 << place - low_bits, len(limbs))
        moved = [zero] * step + limbs[:-step] if left else limbs[step:] + [zero] * step
        limbs = _choose(bits(amount, place, 1), moved, limbs)
    places = bits(amount, 0, low_bits)
    if left:
        pairs = zip([zero, *limbs], limbs, strict=False)
        return _like([bits(shl(concat(pair), places), LIMB, LIMB) for pair in pairs], a)
    pairs = zip(limbs, [*limbs[1:], zero], strict=True)
    return _like([bits(shr(concat(pair), places), 0, LIMB) for pair in pairs], a)
