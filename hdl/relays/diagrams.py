"""Binary decision diagrams of a circuit's logic. They tell which states of its contacts can occur together."""

from collections.abc import Container, Iterable
from functools import reduce
from math import inf
from typing import NamedTuple

from .circuit import Circuit
from .logic import ALWAYS, NEVER, Budget, Gate, Input, Logic, Term, TooLarge, invert

Diagram = int  # As a term is: twice a decision's number, plus one if it is inverted. NEVER and ALWAYS are the same.

# A term with more variables and more decisions than these is abridged: below the first few variables, it is
# a new variable itself. That keeps a large network cheap, and at worst lets through states that cannot occur.
MOST_VARIABLES, MOST_DECISIONS, FIRST_FEW = 12, 100, 6


class Decision(NamedTuple):
    variable: float  # The lowest is decided first. The constant's is infinite.
    low: Diagram  # It is never inverted, which makes each function's diagram unique.
    high: Diagram


class Diagrams:
    """Variables are decided in the order in which they are first met."""

    def __init__(self, logic: Logic, circuit: Circuit, budget: Budget) -> None:
        self._logic, self._circuit, self._budget = logic, circuit, budget
        self._decisions = [Decision(inf, NEVER, NEVER)]
        self._unique: dict[tuple[float, Diagram, Diagram], Diagram] = {}
        self._conjunctions: dict[tuple[Diagram, Diagram], Diagram] = {}
        self._variables: dict[Term, int] = {}
        self._diagrams: dict[int, Diagram] = {0: NEVER}  # By the number of a node of the logic.
        self._terms: dict[int, Term] = {0: NEVER}  # By the number of a decision.

    def from_term(self, term: Term) -> Diagram:
        for number in self._logic.cone([term], known=self._diagrams):
            node = self._logic.nodes[number]
            if isinstance(node, Gate):
                self._diagrams[number] = self.all(map(self._operand, node))
            elif isinstance(node, Input):
                self._diagrams[number] = self._from_input(node)
        return self._diagrams[term // 2] ^ (term & 1)

    def to_term(self, diagram: Diagram) -> Term:
        """A multiplexer for each decision."""
        selects = list(self._variables)

        def term(diagram: Diagram) -> Term:
            return self._terms[diagram // 2] ^ (diagram & 1)

        for number in sorted(self._below(diagram, known=self._terms)):
            variable, low, high = self._decisions[number]
            self._terms[number] = self._logic.choose(selects[int(variable)], term(high), term(low))
        return term(diagram)

    def all(self, diagrams: Iterable[Diagram]) -> Diagram:
        lowest_first = sorted(diagrams, key=lambda diagram: self._decisions[diagram // 2].variable, reverse=True)
        try:
            return reduce(self._both, lowest_first, ALWAYS)
        except RecursionError:
            raise TooLarge from None

    def any(self, diagrams: Iterable[Diagram]) -> Diagram:
        return invert(self.all(map(invert, diagrams)))

    def example(self, diagram: Diagram) -> set[float]:
        """Variables that make a diagram other than NEVER true, if all the rest are false."""
        chosen = set()
        while diagram != ALWAYS:
            variable = self._decisions[diagram // 2].variable
            low, high = self._cofactors(diagram, variable)
            if low == NEVER:
                chosen.add(variable)
            diagram = high if low == NEVER else low
        return chosen

    def holds(self, diagram: Diagram, example: Container[float]) -> bool:
        while diagram not in (NEVER, ALWAYS):
            variable, low, high = self._decisions[diagram // 2]
            diagram = (high if variable in example else low) ^ (diagram & 1)
        return diagram == ALWAYS

    def _from_input(self, source: Input) -> Diagram:
        """A position is spelt in bits, so that no two of one owner's can be true together."""
        if source.position is None:
            return self._variable(self._logic.input(source))
        last = len(self._circuit.positions(source.owner)) - 1
        bits = [self._variable(self._logic.input(Input(source.owner, bit=bit))) for bit in range(last.bit_length())]
        return self.all(is_set if source.position >> bit & 1 else invert(is_set) for bit, is_set in enumerate(bits))

    def _operand(self, term: Term) -> Diagram:
        number = term // 2
        below = self._below(self._diagrams[number])
        self._budget.spend(len(below) // 2)
        if len(below) > MOST_DECISIONS and len({self._decisions[each].variable for each in below}) > MOST_VARIABLES:
            self._diagrams[number] = self._abridged(self._diagrams[number], self._variable(2 * number))
        return self._diagrams[number] ^ (term & 1)

    def _abridged(self, diagram: Diagram, rest: Diagram) -> Diagram:
        """With `rest` wherever the first few variables leave the answer open."""
        variable = self._decisions[diagram // 2].variable
        if variable >= min(FIRST_FEW, self._decisions[rest // 2].variable):
            return diagram if diagram in (NEVER, ALWAYS) else rest
        low, high = (self._abridged(cofactor, rest) for cofactor in self._cofactors(diagram, variable))
        return self._decide(variable, low, high)

    def _variable(self, term: Term) -> Diagram:
        return self._decide(self._variables.setdefault(term, len(self._variables)), NEVER, ALWAYS)

    def _both(self, first: Diagram, second: Diagram) -> Diagram:
        if first > second:
            first, second = second, first
        if first == NEVER or first == invert(second):
            return NEVER
        if first in (ALWAYS, second):
            return second
        result = self._conjunctions.get((first, second))
        if result is None:
            self._budget.spend(2)
            variable = min(self._decisions[first // 2].variable, self._decisions[second // 2].variable)
            first_low, first_high = self._cofactors(first, variable)
            second_low, second_high = self._cofactors(second, variable)
            result = self._decide(variable, self._both(first_low, second_low), self._both(first_high, second_high))
            self._conjunctions[first, second] = result
        return result

    def _cofactors(self, diagram: Diagram, variable: float) -> tuple[Diagram, Diagram]:
        """What is left of it when `variable`, which nothing in it comes before, is false and true."""
        top, low, high = self._decisions[diagram // 2]
        if top != variable:
            return diagram, diagram
        is_inverted = diagram & 1
        return low ^ is_inverted, high ^ is_inverted

    def _decide(self, variable: float, low: Diagram, high: Diagram) -> Diagram:
        if low == high:
            return low
        is_inverted = low & 1
        key = variable, low ^ is_inverted, high ^ is_inverted
        if key not in self._unique:
            self._unique[key] = 2 * len(self._decisions)
            self._decisions.append(Decision(*key))
        return self._unique[key] ^ is_inverted

    def _below(self, diagram: Diagram, known: Container[int] = (0,)) -> set[int]:
        """The numbers of its decisions, as far as those that are `known`."""
        found = set()
        pending = [diagram // 2]
        while pending:
            number = pending.pop()
            if number not in found and number not in known:
                found.add(number)
                _, low, high = self._decisions[number]
                pending += low // 2, high // 2
        return found
