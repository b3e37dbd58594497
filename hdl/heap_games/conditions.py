"""Reads the expressions in a game's rules, and refuses those that say something other than they seem to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..errors import BadInput
from ..expressions import COMPARISONS, Tree, parse, plain, substitute, terms
from ..language import _
from .faults import divides_by_zero

PARAMETER = "for"  # The name of a `for` variable in a tree. As a keyword, it can be nothing else's.


@dataclass(frozen=True)
class Scope:
    """The names in a rule. An unknown may stand for its heap where the start has nothing but bare unknowns.

    `variable` is the `k` of a `for` move. It hides an unknown of the same name.
    """

    names: Sequence[str]
    unknowns: Sequence[str] = ()
    start: Sequence[Tree] = ()
    variable: str | None = None

    def expressions(self, text: str) -> list[Tree]:
        visible = [*self.names, self.variable] if self.variable else list(self.names)
        unknowns = {name for name in self.unknowns if plain(name) not in visible}
        trees = parse(text, [*visible, *sorted(unknowns)])
        if self.variable:
            trees = [substitute(tree, {self.variable: PARAMETER}) for tree in trees]
        used = {term for tree in trees for term in terms(tree) if isinstance(term, str)} - {PARAMETER}
        if used.isdisjoint(unknowns):
            return trees

        heap_of: dict[Tree, Tree] = dict(zip(self.start, self.names, strict=True))
        each_heap_is_an_unknown = len(heap_of) == len(self.names) and set(heap_of) <= unknowns
        if each_heap_is_an_unknown and used <= unknowns:
            return [substitute(tree, heap_of) for tree in trees]
        unknown = min(used & unknowns)
        raise self._looks_back(unknown, heap_of.get(unknown))

    def condition(self, text: str) -> Tree:
        """As in Python, a value such as `a` or `a % 2` holds unless it is zero."""
        tree, *more = self.expressions(text)
        if more:
            raise BadInput(_("{text!r} has a comma; join conditions with and, or").format(text=text))
        for clause in _clauses(tree):
            is_whole = clause is tree
            # In `a == 0 or 1`, the 1 is a slip unless it was spelt True.
            is_flag = clause == 0 or (clause == 1 and (is_whole or "true" in plain(text)))
            is_constant = not any(isinstance(term, str) for term in terms(clause))
            if is_constant and _is_amount(clause) and not is_flag:
                raise self._not_compared(text, alone=is_whole)
        return tree

    def comparison(self, text: str) -> Tree:
        """A condition in which a bare heap or total is a slip too, as in `a or b >= 20`."""
        tree = self.condition(text)
        if any(_is_amount(clause) and not isinstance(clause, int) for clause in _clauses(tree)):
            if _is_amount(tree):
                message = _('{text!r} is an amount, not a condition; compare it, as in "{amount} >= 20"')
                raise BadInput(message.format(text=text, amount=plain(text)))
            raise self._not_compared(text, alone=False)
        return tree

    def _looks_back(self, unknown: str, heap: Tree | None) -> BadInput:
        if heap:
            cure = _("{heap} for its heap").format(heap=heap)
        else:
            cure = _("{heaps} for the heaps").format(heaps=", ".join(self.names))
        if len(self.names) > 1:
            cure += _(", or {total} for the total").format(total=" + ".join(self.names))
        message = _("{unknown} is a number at the start, which the rules cannot look back to; write {cure}")
        return BadInput(message.format(unknown=unknown, cure=cure))

    def _not_compared(self, text: str, alone: bool) -> BadInput:
        name = self.names[-1] if self.names else "S"
        if alone:
            message = _('{text!r} is a number, not a condition; compare with it, as in "{name} == {number}"')
            return BadInput(message.format(text=text, name=name, number=plain(text)))
        message = _('in {text!r}, each side of and, or needs its own comparison, as in "{name} == 20 or {name} == 30"')
        return BadInput(message.format(text=text, name=name))


def _clauses(tree: Tree) -> Iterator[Tree]:
    """What `and` and `or` join, less the guards of divisions, such as the first in `a and 12 % a == 0`."""
    if isinstance(tree, tuple) and tree[0] in ("and", "or"):
        left, right = tree[1:]
        if not divides_by_zero(right):
            yield from _clauses(left)
        yield from _clauses(right)
    else:
        yield tree


def _is_amount(tree: Tree) -> bool:
    return not any(isinstance(term, tuple) and term[0] in (*COMPARISONS, "%", "prime") for term in terms(tree))
