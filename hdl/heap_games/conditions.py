"""Reads the expressions in a game's rules, and refuses those that say something other than they seem to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..errors import BadInput
from ..expressions import COMPARISONS, Tree, divides_by_zero, parse, plain, substitute, terms


@dataclass(frozen=True)
class Scope:
    """The names in a rule. An unknown may stand for its heap where the start has nothing but bare unknowns."""

    names: Sequence[str]
    unknowns: Sequence[str] = ()
    start: Sequence[Tree] = ()

    def expressions(self, text: str) -> list[Tree]:
        unknowns = [name for name in self.unknowns if plain(name) not in self.names]
        trees = parse(text, [*self.names, *unknowns])
        used = {term for tree in trees for term in terms(tree) if isinstance(term, str)}
        if used.isdisjoint(unknowns):
            return trees
        heap_of: Mapping[Tree, Tree] = dict(zip(self.start, self.names, strict=True))
        if len(heap_of) == len(self.names) and set(heap_of) <= set(unknowns) and used <= set(unknowns):
            return [substitute(tree, heap_of) for tree in trees]
        unknown = min(used.intersection(unknowns))
        cure = f"{heap_of[unknown]} for its heap" if unknown in heap_of else f"{', '.join(self.names)} for the heaps"
        total = f", or {' + '.join(self.names)} for the total" if len(self.names) > 1 else ""
        raise BadInput(f"{unknown} is a number at the start, which the rules cannot look back to; write {cure}{total}")

    def condition(self, text: str) -> Tree:
        """As in Python, a value such as `a` or `a % 2` holds unless it is zero."""
        tree, *more = self.expressions(text)
        if more:
            raise BadInput(f"{text!r} has a comma; join conditions with and, or")
        for clause in _clauses(tree):
            is_flag = clause in (0, 1) and (clause is tree or clause == 0 or "true" in plain(text))
            if _is_amount(clause) and not is_flag and not any(isinstance(term, str) for term in terms(clause)):
                raise self._not_compared(text, clause is tree)
        return tree

    def comparison(self, text: str) -> Tree:
        """A condition in which a bare heap or total is a slip too, as in `a or b >= 20`."""
        tree = self.condition(text)
        if any(_is_amount(clause) and not isinstance(clause, int) for clause in _clauses(tree)):
            if _is_amount(tree):
                raise BadInput(f'{text!r} is an amount, not a condition; compare it, as in "{plain(text)} >= 20"')
            raise self._not_compared(text, alone=False)
        return tree

    def _not_compared(self, text: str, alone: bool) -> BadInput:
        name = self.names[-1] if self.names else "S"
        if alone:
            return BadInput(f'{text!r} is a number, not a condition; compare with it, as in "{name} == {plain(text)}"')
        return BadInput(
            f'in {text!r}, each side of and, or needs its own comparison, as in "{name} == 20 or {name} == 30"'
        )


def _clauses(tree: Tree) -> Iterator[Tree]:
    """What `and` and `or` join, less the guards of divisions, such as the first in `a and 12 % a == 0`."""
    if isinstance(tree, tuple) and tree[0] in ("and", "or"):
        _, left, right = tree
        if not divides_by_zero(right):
            yield from _clauses(left)
        yield from _clauses(right)
    else:
        yield tree


def _is_amount(tree: Tree) -> bool:
    return not any(isinstance(term, tuple) and term[0] in (*COMPARISONS, "%") for term in terms(tree))
