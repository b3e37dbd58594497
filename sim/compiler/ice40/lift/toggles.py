"""Guesses which flip-flops make a counter, and in which order, from when they toggle.

    x toggles only if   enable
    y toggles only if   enable, x
    z toggles only if   enable, x, not y

So x, then y inverted, then z are the bits of a counter. This needs no carry chain, and it finds a counter that
goes down as one that goes up with all its bits inverted.
"""

from collections import Counter as Tally
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cache

from ...nodes import Node, Op, cone
from .diagrams import ALWAYS, NEVER, Diagrams, TooHard
from .gates import FlipFlops, Literal, is_gate, without_not

NARROWEST = 3
MOST_GATES = 60  # Between a flip-flop and its own input.
MOST_STEPS = 1000  # Of work on the diagram of that path.
CONTROL = 3  # A gate with this many readers is taken to steer the bits, and not to be part of one.

Needs = dict[Node, frozenset[Literal]]


def guess_counters(flip_flops: FlipFlops, support: dict[Node, int], taken: Container[Node]) -> Iterator[list[Literal]]:
    """Each from its lowest bit up, with the level at which that passes a carry on. The best guesses come first.

    The caller adds to `taken` the bits of those that it believes, and they come in no further guess.
    """
    needs = _needs_to_toggle(flip_flops, support)
    needed_by: dict[Node, list[Node]] = defaultdict(list)
    for bit, literals in needs.items():
        for other in {other for other, _ in literals} - {bit}:
            if [update.edge for update in flip_flops[other]] == [update.edge for update in flip_flops[bit]]:
                needed_by[other].append(bit)

    def counter_from(lowest: Node) -> list[Literal]:
        return _counter_from(lowest, [bit for bit in needed_by[lowest] if bit not in taken], needs)

    def promise(lowest: Node) -> int:
        """The longer the better. But a flag that ends a count toggles too, and shows itself by needing the count."""
        members = {bit for bit, _ in counter_from(lowest)}
        return len(members) - 2 * sum(bit in members for bit, _ in needs[lowest])

    for lowest in sorted(needs, key=promise, reverse=True):
        if lowest not in taken and len(counter := counter_from(lowest)) >= NARROWEST:
            yield counter


def _counter_from(lowest: Node, above: list[Node], needs: Needs) -> list[Literal]:
    # A bit that waits for something else as well belongs to a slower counter.
    allowed = {lowest, *above, *(bit for bit, _ in needs[lowest])}
    carries = {bit: needs[bit] - needs[lowest] for bit in above if all(other in allowed for other, _ in needs[bit])}

    counter = []
    bit = lowest
    votes = Tally(literal for literals in carries.values() for literal in literals)
    while True:
        level = votes[bit, True] >= votes[bit, False]
        counter.append((bit, level))
        carries = {other: literals for other, literals in carries.items() if (bit, level) in literals}
        if not carries:
            return counter
        # The next bit is the one that most of the others need.
        votes = Tally(literal for literals in carries.values() for literal in literals)
        bit = max(carries, key=lambda other: (max(votes[other, True], votes[other, False]), -len(carries[other])))
        del carries[bit]


def _needs_to_toggle(flip_flops: FlipFlops, support: dict[Node, int]) -> Needs:
    """The levels of other flip-flops without which each cannot toggle. Those that never can are left out."""

    @cache
    def implied(node: Node, level: bool) -> frozenset[Literal]:
        if node in flip_flops:
            return frozenset([(node, level)])
        if node.op is Op.NOT:
            return implied(node.args[0], not level)
        if node.op in (Op.AND, Op.OR):
            first, second = (implied(arg, level) for arg in node.args)
            return first | second if (node.op is Op.AND) == level else first & second
        return frozenset()

    gates = [node for node in support if is_gate(node) and node.op is not Op.NOT]
    readers = Tally(without_not(arg)[0] for gate in gates for arg in gate.args)
    controls = {gate for gate in gates if readers[gate] >= CONTROL and gate.op is not Op.XOR}
    needs: Needs = {}
    for bit, updates in flip_flops.items():
        sides = _sides_to_toggle(bit, updates[-1].value, support, controls)
        if sides is None:
            sides = _sides_to_toggle(bit, updates[-1].value, support, set())
        if sides is not None:
            needs[bit] = frozenset().union(*(implied(*side) for side in sides))
    return needs


def _sides_to_toggle(bit: Node, value: Node, support: dict[Node, int], controls: set[Node]) -> list[Literal] | None:
    """The levels that the gates beside the path from `bit` to `value` must have to invert it. None if they cannot."""
    own = support.get(bit, 0)

    def is_beside(node: Node) -> bool:
        return not support[node] & own or (node in controls and node is not value)

    nodes = cone([value], stop=is_beside)
    path = [node for node in nodes if not is_beside(node)]
    if bit not in path or len(path) > MOST_GATES or not _can_invert(path):
        return None
    diagrams = Diagrams(MOST_STEPS)
    sides = {node: diagrams.variable(node) for node in reversed(nodes) if is_beside(node) and node.op is not Op.CONST}
    try:
        from_low, from_high = (diagrams.of(value, sides | {bit: level}) for level in (NEVER, ALWAYS))
        toggles = diagrams.choose(from_high, NEVER, from_low)
        return None if toggles == NEVER else diagrams.needs(toggles)
    except TooHard:
        return None


def _can_invert(path: list[Node]) -> bool:
    """A quick test that spares most flip-flops a diagram: they only hold their value, through multiplexers."""
    if any(node.op in (Op.NOT, Op.XOR) for node in path):
        return True
    return any(node.op is Op.MUX and node.args[0] in path for node in path)
