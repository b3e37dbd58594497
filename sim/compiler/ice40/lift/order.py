"""Guesses which stored bits make a word, and in which order. Any order is right; a good one needs no shuffling.

A carry chain says that `a1` comes after `a0`. If two like lanes have `x <= a0 & p` and `y <= a1 & q`, then `y`
comes after `x`, and `q` after `p`. In this way an order spreads from the sums to all that feeds them or is fed.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import pairwise

from ...netlist import Update
from ...nodes import Node, Op
from .gates import FlipFlops, is_gate, without_not
from .rows import Row

FEWEST_ALIKE = 4


def kinds_of(flip_flops: FlipFlops, counted: Mapping[Node, Node]) -> dict[Node, Hashable]:
    """Only bits of one kind can be in one word: those with the same clock and enable, or in the same counter."""
    kinds: dict[Node, Hashable] = {bit: tuple(map(_control, updates)) for bit, updates in flip_flops.items()}
    return kinds | {bit: without_not(place)[0].args[0] for bit, place in counted.items()}


def _control(update: Update) -> Hashable:
    if update.value.op is Op.MUX and update.register in update.value.args[1:]:
        return update.edge, update.value.args[0], update.value.args[1] is update.register
    return update.edge


def data_of(bit: Node, value: Node) -> Node:
    """What a flip-flop takes when it is enabled and not reset."""
    while value.op is Op.MUX:
        live = [arm for arm in value.args[1:] if arm is not bit and arm.op is not Op.CONST]
        if len(live) != 1:
            break
        (value,) = live
    return value


class Order:
    """Links each bit to the next. A `match` is a list of tuples of bits, in which the same place has the same role."""

    def __init__(self, kinds: Mapping[Node, Hashable]) -> None:
        self._kinds = kinds
        self._ranks = {kind: rank for rank, kind in enumerate(dict.fromkeys(kinds.values()))}
        self._next: dict[Node, Node] = {}
        self._previous: dict[Node, Node] = {}
        self._fresh: deque[Node] = deque()  # Those whose links have not spread yet.
        self._matches: list[list[tuple[Node, ...]]] = []
        self._uses: dict[Node, dict[tuple[int, int], tuple[Node, ...]]] = defaultdict(dict)

    def rank(self, bit: Node) -> int:
        return self._ranks.get(self._kinds.get(bit), -1)

    def add_row(self, inputs: Mapping[Node, Node]) -> None:
        """`inputs` has what some stored bits take."""
        matches = defaultdict(list)
        for bit, lane in zip(inputs, Row(list(inputs.values()), self.rank).lanes, strict=True):
            if lane.data:
                matches[lane.behaviour].append((bit, *lane.data))
        for match in matches.values():
            self.add_match(match)

    def add_match(self, match: list[tuple[Node, ...]]) -> None:
        for lane in match:
            for role, bit in enumerate(lane):
                self._uses[bit][len(self._matches), role] = lane
        self._matches.append(match)

    def follow(self, word: Sequence[Node]) -> None:
        """Takes the order of the data of a word's lanes from the word."""
        if not any(map(is_gate, word)):
            self._link(pairwise(word))
            return
        for low, high in pairwise(Row(word, self.rank).lanes):
            if low.behaviour == high.behaviour:
                self._link(zip(low.data, high.data, strict=True))

    def spread(self) -> None:
        while self._fresh:
            low = self._fresh.popleft()
            high_uses = self._uses[self._next[low]]
            for role, lane in self._uses[low].items():
                if role in high_uses:
                    self._link(zip(lane, high_uses[role], strict=True))

    def follow_shifts(self) -> None:
        """A bit that takes the value of a like bit is its neighbour in a shift register."""
        for number, match in enumerate(self._matches):
            for bit, *data in match:
                self._link((bit, source) for source in data if (number, 0) in self._uses[source])
        self.spread()

    def join_the_rest(self) -> None:
        """Where nothing gives an order, any will do, so long as the bits that the lanes read can follow it."""
        for match in sorted(self._matches, key=lambda match: -len(match)):
            groups = defaultdict(list)
            for lane in match:
                groups[tuple(map(self._kinds.get, lane))].append(lane)
            for lanes in (lanes for lanes in groups.values() if len(lanes) >= FEWEST_ALIKE):
                for low in lanes:
                    for high in lanes if low[0] not in self._next else ():
                        if all(map(self._can_link, low, high)):
                            self._link(zip(low, high, strict=True))
                            self.spread()
                            break

    def words(self) -> list[list[Node]]:
        """Every bit is in one of them."""
        words = [[bit] for bit in self._kinds if bit not in self._previous]
        for word in words:
            while word[-1] in self._next:
                word.append(self._next[word[-1]])
        return words

    def _can_link(self, low: Node, high: Node) -> bool:
        if low in self._next or high in self._previous:
            return False
        if low not in self._kinds or self._kinds[low] != self._kinds.get(high):
            return False
        while high in self._next:
            high = self._next[high]
        return high is not low

    def _link(self, pairs: Iterable[tuple[Node, Node]]) -> None:
        for low, high in pairs:
            if self._can_link(low, high):
                self._next[low], self._previous[high] = high, low
                self._fresh.append(low)
