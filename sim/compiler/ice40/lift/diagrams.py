"""Binary decision diagrams, in which equal functions are one number however their gates were arranged."""

from collections.abc import Iterable, Sequence
from functools import cache
from sys import maxsize

from ...logic import FALSE, TRUE, and_, mux, not_, or_
from ...nodes import Node, Op

Function = int
NEVER, ALWAYS = 0, 1


class TooHard(Exception):
    """The diagrams have outgrown what it is worth spending on them."""


class Diagrams:
    """Variables are tested in the order in which they were first asked for."""

    def __init__(self, most_steps: int) -> None:
        self._most_steps = most_steps
        self._tests: list[tuple[int, Function, Function]] = [(maxsize, NEVER, NEVER), (maxsize, ALWAYS, ALWAYS)]
        self._numbers: dict[tuple[int, Function, Function], Function] = {}
        self._chosen: dict[tuple[Function, Function, Function], Function] = {}
        self._ranks: dict[Node, int] = {}
        self._variables: list[Node] = []

    def variable(self, node: Node) -> Function:
        if node not in self._ranks:
            self._ranks[node] = len(self._variables)
            self._variables.append(node)
        return self._test(self._ranks[node], ALWAYS, NEVER)

    def of(self, node: Node, known: dict[Node, Function]) -> Function:
        """The function of a gate, from those of the nodes that are `known`. It adds to them what it works out."""
        if node not in known:
            args = [self.of(arg, known) for arg in node.args]
            known[node] = node.number if node.op is Op.CONST else self._gate(node.op, args)
        return known[node]

    def _gate(self, op: Op, args: Sequence[Function]) -> Function:
        if op is Op.MUX:
            return self.choose(*args)
        if op is Op.NOT:
            return self.invert(*args)
        a, b = args
        if op is Op.XOR:
            return self.differ(a, b)
        return self.choose(a, b, NEVER) if op is Op.AND else self.choose(a, ALWAYS, b)

    def invert(self, a: Function) -> Function:
        return self.choose(a, NEVER, ALWAYS)

    def differ(self, a: Function, b: Function) -> Function:
        return self.choose(a, self.invert(b), b)

    def agree(self, a: Function, b: Function) -> Function:
        return self.choose(a, b, self.invert(b))

    def all_of(self, functions: Iterable[Function]) -> Function:
        result = ALWAYS
        for function in functions:
            result = self.choose(result, function, NEVER)
        return result

    def choose(self, condition: Function, if_set: Function, if_clear: Function) -> Function:
        if condition <= ALWAYS or if_set == if_clear:
            return if_set if condition else if_clear
        if if_set == ALWAYS and if_clear == NEVER:
            return condition
        key = condition, if_set, if_clear
        if key not in self._chosen:
            if len(self._chosen) > self._most_steps:
                raise TooHard
            tests = self._tests
            rank = min(tests[condition][0], tests[if_set][0], tests[if_clear][0])
            high = [tests[function][1] if tests[function][0] == rank else function for function in key]
            low = [tests[function][2] if tests[function][0] == rank else function for function in key]
            self._chosen[key] = self._test(rank, self.choose(*high), self.choose(*low))
        return self._chosen[key]

    def _test(self, rank: int, high: Function, low: Function) -> Function:
        if high == low:
            return high
        number = self._numbers.setdefault((rank, high, low), len(self._tests))
        if number == len(self._tests):
            self._tests.append((rank, high, low))
        return number

    def needs(self, function: Function) -> list[tuple[Node, bool]]:
        """The levels of variables without which the function is low."""

        @cache
        def needed(function: Function) -> frozenset[tuple[int, bool]]:
            if function == ALWAYS:
                return frozenset()
            rank, high, low = self._tests[function]
            if low == NEVER:
                return needed(high) | {(rank, True)}
            if high == NEVER:
                return needed(low) | {(rank, False)}
            return needed(high) & needed(low)

        return [(self._variables[rank], level) for rank, level in needed(function)]

    def without_rare(self, function: Function, first: Node) -> Function:
        """Low wherever the variables before `first` leave it high for under half of the others' values."""

        @cache
        def share(function: Function) -> float:
            return function if function <= ALWAYS else sum(map(share, self._tests[function][1:])) / 2

        @cache
        def kept(function: Function) -> Function:
            rank, high, low = self._tests[function]
            if rank < self._ranks[first]:
                return self._test(rank, kept(high), kept(low))
            return function if share(function) >= 0.5 else NEVER

        return kept(function)

    def gates(self, function: Function, most: int) -> Node:
        """The function as logic, if it has at `most` so many tests."""
        made: dict[Function, Node] = {NEVER: FALSE, ALWAYS: TRUE}

        def make(function: Function) -> Node:
            if function not in made:
                if len(made) > most:
                    raise TooHard
                rank, high, low = self._tests[function]
                node = self._variables[rank]
                if low == NEVER:
                    made[function] = and_(node, make(high))
                elif high == NEVER:
                    made[function] = and_(not_(node), make(low))
                elif high == ALWAYS:
                    made[function] = or_(node, make(low))
                elif low == ALWAYS:
                    made[function] = or_(not_(node), make(high))
                else:
                    made[function] = mux(node, make(high), make(low))
            return made[function]

        return make(function)
