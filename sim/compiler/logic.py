"""Makes nodes, and folds what can be folded as it does, so that no pass has to tidy up after another.

For example, Verilog's `count + 1` arrives as the low 8 bits of a 32-bit sum of `count` padded with zeros.
`bits` moves the slice inside the sum, where it meets the padding, and leaves ADD(count, 1): a counter.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce

from .nodes import Memory, Node, Op, intern

CONST, NOT, SLICE, CONCAT, MUX = Op.CONST, Op.NOT, Op.SLICE, Op.CONCAT, Op.MUX


def const(number: int, width: int) -> Node:
    return intern(CONST, width, (), number & (1 << width) - 1)


FALSE, TRUE = const(0, 1), const(1, 1)


def is_const(node: Node, number: int) -> bool:
    return node.op is CONST and node.number == number


def read(memory: Memory, address: Node) -> Node:
    assert address.width == memory.address_width
    return intern(Op.READ, memory.width, (memory, address))


# Bit by bit.


def not_(a: Node) -> Node:
    if a.op is CONST:
        return const(~a.number, a.width)
    return a.args[0] if a.op is NOT else intern(NOT, a.width, (a,))


def and_(a: Node, b: Node) -> Node:
    a, b = _in_order(a, b)
    if b.op is CONST:
        if a.op is CONST:
            return const(a.number & b.number, a.width)
        if b.number in (0, b.ones):
            return a if b.number else b
        if a.op is Op.AND and a.args[1].op is CONST:
            return and_(a.args[0], and_(a.args[1], b))
    if _are_opposite(a, b):
        return const(0, a.width)
    return a if a is b else intern(Op.AND, a.width, (a, b))


def or_(a: Node, b: Node) -> Node:
    a, b = _in_order(a, b)
    if b.op is CONST:
        if a.op is CONST:
            return const(a.number | b.number, a.width)
        if b.number in (0, b.ones):
            return b if b.number else a
    if _are_opposite(a, b):
        return const(-1, a.width)
    return a if a is b else intern(Op.OR, a.width, (a, b))


def xor(a: Node, b: Node) -> Node:
    a, b = _in_order(a, b)
    if b.op is CONST:
        if a.op is CONST:
            return const(a.number ^ b.number, a.width)
        if b.number in (0, b.ones):
            return not_(a) if b.number else a
    return const(0, a.width) if a is b else intern(Op.XOR, a.width, (a, b))


def _in_order(a: Node, b: Node) -> tuple[Node, Node]:
    """The operands of a commutative operation: a constant last, and otherwise the older first."""
    assert a.width == b.width
    if b.op is not CONST and (a.op is CONST or a.serial > b.serial):
        return b, a
    return a, b


def _are_opposite(a: Node, b: Node) -> bool:
    return b.op is NOT and b.args[0] is a


def mux(condition: Node, if_set: Node, if_clear: Node) -> Node:
    assert condition.width == 1 and if_set.width == if_clear.width
    if condition.op is CONST:
        return if_set if condition.number else if_clear
    if condition.op is NOT:
        return mux(condition.args[0], if_clear, if_set)
    if if_set.op is MUX and if_set.args[0] is condition:
        if_set = if_set.args[1]
    if if_clear.op is MUX and if_clear.args[0] is condition:
        if_clear = if_clear.args[2]
    if if_set is if_clear:
        return if_set
    if if_set.width == 1 and if_set.op is CONST and if_clear.op is CONST:
        return condition if if_set.number else not_(condition)
    return intern(MUX, if_set.width, (condition, if_set, if_clear))


# Arithmetic.


def add(a: Node, b: Node) -> Node:
    a, b = _in_order(a, b)
    if b.op is CONST:
        if a.op is CONST:
            return const(a.number + b.number, a.width)
        if b.number == 0:
            return a
        if a.op is Op.ADD and a.args[1].op is CONST:
            return add(a.args[0], add(a.args[1], b))
    return xor(a, b) if a.width == 1 else intern(Op.ADD, a.width, (a, b))


def sub(a: Node, b: Node) -> Node:
    assert a.width == b.width
    if b.op is CONST:
        return add(a, const(-b.number, b.width))
    return xor(a, b) if a.width == 1 else intern(Op.SUB, a.width, (a, b))


def mul(a: Node, b: Node) -> Node:
    a, b = _in_order(a, b)
    if b.op is CONST:
        if a.op is CONST or b.number == 0:
            return const(a.number * b.number, a.width)
        if b.number.bit_count() == 1:
            return shl(a, const(b.number.bit_length() - 1, b.width))
    return intern(Op.MUL, a.width, (a, b))


def div(a: Node, b: Node) -> Node:
    assert a.width == b.width
    if b.op is CONST:
        if a.op is CONST or b.number == 0:
            return const(b.number and a.number // b.number, a.width)
        if b.number.bit_count() == 1:
            return shr(a, const(b.number.bit_length() - 1, b.width))
    return intern(Op.DIV, a.width, (a, b))


def mod(a: Node, b: Node) -> Node:
    assert a.width == b.width
    if b.op is CONST:
        if a.op is CONST or b.number == 0:
            return const(b.number and a.number % b.number, a.width)
        if b.number.bit_count() == 1:
            return resize(bits(a, 0, b.number.bit_length() - 1), a.width)
    return intern(Op.MOD, a.width, (a, b))


def shl(a: Node, amount: Node) -> Node:
    if amount.op is CONST:
        places = min(amount.number, a.width)
        return concat([const(0, places), bits(a, 0, a.width - places)])
    return a if is_const(a, 0) else intern(Op.SHL, a.width, (a, unpadded(amount)))


def shr(a: Node, amount: Node) -> Node:
    if amount.op is CONST:
        places = min(amount.number, a.width)
        return resize(bits(a, places, a.width - places), a.width)
    return a if is_const(a, 0) else intern(Op.SHR, a.width, (a, unpadded(amount)))


# Tests, which give one bit.


def equal(a: Node, b: Node) -> Node:
    a, b = _in_order(*_without_common_padding(a, b))
    if a is b or a.op is CONST:
        return const(a is b, 1)
    if a.width == 1:
        return not_(xor(a, b))
    if b.op is CONST and a.op is CONCAT:
        return _parts_equal(a.args, b.number)
    if b.op is CONST and a.op is NOT:
        return equal(a.args[0], not_(b))
    return intern(Op.EQ, 1, (a, b))


def _parts_equal(parts: Sequence[Node], number: int) -> Node:
    """Compares each word where it lies, under a mask, instead of gathering its bits first."""
    patterns: dict[Node, tuple[int, int]] = {}  # The mask and the value for each word.
    for part in parts:
        value, number = number & part.ones, number >> part.width
        if part.op is NOT:
            part, value = part.args[0], value ^ part.ones
        word, low = (part.args[0], part.number) if part.op is SLICE else (part, 0)
        mask, value = part.ones << low, value << low
        known_mask, known_value = patterns.get(word, (0, 0))
        if (known_value ^ value) & known_mask & mask:
            return FALSE
        patterns[word] = known_mask | mask, known_value | value
    return all_of(matches(word, mask, value) for word, (mask, value) in patterns.items())


def matches(word: Node, mask: int, value: int) -> Node:
    """Whether the bits of `word` under `mask` are those of `value`."""
    if mask.bit_count() == 1:
        bit = bits(word, mask.bit_length() - 1, 1)
        return bit if value & mask else not_(bit)
    word = bits(word, 0, mask.bit_length())
    return equal(and_(word, const(mask, word.width)), const(value & mask, word.width))


def less(a: Node, b: Node) -> Node:
    a, b = _without_common_padding(a, b)
    if a.op is CONST and b.op is CONST:
        return const(a.number < b.number, 1)
    if a is b or is_const(b, 0) or is_const(a, a.ones):
        return FALSE
    if b.op is CONST and b.number > unpadded(a).ones:
        return TRUE
    return intern(Op.LT, 1, (a, b))


def less_signed(a: Node, b: Node) -> Node:
    if is_const(bits(a, a.width - 1, 1), 0) and is_const(bits(b, b.width - 1, 1), 0):
        return less(a, b)
    half = const(1 << a.width - 1, a.width)  # Added, not flipped, so that a counter still counts.
    return less(add(a, half), add(b, half))


def nonzero(a: Node) -> Node:
    return not_(equal(a, const(0, a.width)))


def parity(a: Node) -> Node:
    if a.op is CONST:
        return const(a.number.bit_count(), 1)
    return a if a.width == 1 else intern(Op.PARITY, 1, (a,))


def all_of(conditions: Iterable[Node]) -> Node:
    return reduce(and_, conditions, TRUE)


def any_of(conditions: Iterable[Node]) -> Node:
    return reduce(or_, conditions, FALSE)


# Cutting and joining. A node of no bits is the constant 0.


def bits(a: Node, low: int, width: int) -> Node:
    """`width` bits of `a`, from bit `low` up."""
    assert 0 <= low <= low + width <= a.width
    if width == a.width:
        return a
    if a.op is CONST or width == 0:
        return const(a.number >> low, width)
    if a.op is SLICE:
        return bits(a.args[0], a.number + low, width)
    if a.op is CONCAT:
        return concat(_parts_within(a.args, low, low + width))
    if a.op is Op.SEXT:
        start = min(low, a.args[0].width - 1)
        return sign_extend(bits(a.args[0], start, min(width, a.args[0].width - start)), width)
    if a.op is NOT:
        return not_(bits(a.args[0], low, width))
    if low == 0 and a.op in (Op.ADD, Op.SUB, Op.MUL) and _is_shallow(a):
        return rebuild(a, [bits(arg, 0, width) for arg in a.args])
    if a.op is MUX and _is_shallow(a.args[1]) and _is_shallow(a.args[2]) and low == 0 and width > 1:
        return mux(a.args[0], bits(a.args[1], 0, width), bits(a.args[2], 0, width))
    return intern(SLICE, width, (a,), low)


def _is_shallow(a: Node, depth: int = 3) -> bool:
    """Whether a slice can be moved into it without copying much logic."""
    if a.op is CONCAT:
        return all(_is_shallow(part, depth) for part in a.args)
    if a.op not in (Op.ADD, Op.SUB, Op.MUL, MUX, NOT, Op.SEXT):
        return True
    return depth > 0 and all(_is_shallow(arg, depth - 1) for arg in a.args[-2:])


def _parts_within(parts: Iterable[Node], low: int, high: int) -> list[Node]:
    found = []
    start = 0
    for part in parts:
        if start < high and low < start + part.width:
            first = max(low - start, 0)
            found.append(bits(part, first, min(high - start, part.width) - first))
        start += part.width
    return found


def concat(parts: Iterable[Node]) -> Node:
    joined: list[Node] = []
    for part in parts:
        for piece in part.args if part.op is CONCAT else [part] if part.width else []:
            while joined and (both := _joined(joined[-1], piece)):
                joined.pop()
                piece = both
            joined += piece.args if piece.op is CONCAT else [piece]
    if len(joined) < 2:
        return joined[0] if joined else const(0, 0)
    return intern(CONCAT, sum(part.width for part in joined), tuple(joined))


def _joined(low: Node, high: Node) -> Node | None:
    """Two neighbours as one node, if they are one."""
    width = low.width + high.width
    if low.op is CONST or high.op is CONST:
        return const(low.number | high.number << low.width, width) if low.op is high.op else None
    if low.op is NOT and high.op is NOT:
        both = _joined(low.args[0], high.args[0])
        return both and not_(both)
    if high.op is SLICE and high.number >= low.width and bits(high.args[0], high.number - low.width, low.width) is low:
        return bits(high.args[0], high.number - low.width, width)
    repeated = high.args[0] if high.op is Op.SEXT else high
    if repeated.width == 1 and bits(low, low.width - 1, 1) is repeated:
        return sign_extend(low, width)
    return None


def resize(a: Node, width: int, *, signed: bool = False) -> Node:
    """Cut to `width`, or extended."""
    if width <= a.width:
        return bits(a, 0, width)
    return sign_extend(a, width) if signed and a.width else concat([a, const(0, width - a.width)])


def sign_extend(a: Node, width: int) -> Node:
    """Of one bit, this is that bit `width` times."""
    if width == a.width:
        return a
    top = a.args[-1] if a.op is CONCAT else a
    if top.op is CONST:
        return concat([a, const(-(top.number >> top.width - 1), width - a.width)])
    return intern(Op.SEXT, width, (a.args[0] if a.op is Op.SEXT else a,))


def unpadded(a: Node) -> Node:
    """Without the top bits that are plainly 0."""
    top = a.args[-1] if a.op is CONCAT else a
    zeros = top.width - top.number.bit_length() if top.op is CONST else 0
    return bits(a, 0, max(a.width - zeros, min(a.width, 1)))


def _without_common_padding(a: Node, b: Node) -> tuple[Node, Node]:
    assert a.width == b.width
    width = max(unpadded(a).width, unpadded(b).width)
    return bits(a, 0, width), bits(b, 0, width)


_MAKERS: dict[Op, Callable[..., Node]] = {
    Op.READ: read,
    NOT: not_,
    Op.AND: and_,
    Op.OR: or_,
    Op.XOR: xor,
    Op.ADD: add,
    Op.SUB: sub,
    Op.MUL: mul,
    Op.DIV: div,
    Op.MOD: mod,
    Op.SHL: shl,
    Op.SHR: shr,
    Op.EQ: equal,
    Op.LT: less,
    Op.PARITY: parity,
    MUX: mux,
}


def rebuild(node: Node, args: Sequence[Node]) -> Node:
    """The same operation on other operands."""
    if all(new is old for new, old in zip(args, node.args, strict=True)):
        return node
    if node.op is SLICE:
        return bits(args[0], node.number, node.width)
    if node.op is CONCAT:
        return concat(args)
    if node.op is Op.SEXT:
        return sign_extend(args[0], node.width)
    return _MAKERS[node.op](*args)
