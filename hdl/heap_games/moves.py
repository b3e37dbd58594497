"""A game's moves, and how the `moves` of a rules file are read."""

import keyword
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..errors import BadInput, blaming
from ..expressions import Tree, join, parse, plain, substitute, unparse
from ..language import _, grouped, speaking
from .arrays import Batch, folded
from .conditions import PARAMETER, Scope
from .entries import keyed, text_of, texts_of
from .faults import check_defined

MOST_MOVES, MOST_ONCE = 200, 8
MOST_VALUES = 1_000_000  # In one `for` range.
LAST, LAST_BUT_ONE = "last move", "last move but one"  # What `no_repeat` remembers.


@dataclass(frozen=True)
class Move:
    """A `for` move has a `span`, and stands for one move for each value of PARAMETER in it."""

    label: str  # What it does, as `+1` or `a-k,b`.
    when: Tree
    to: tuple[Tree, ...]  # For each of the game's `names`.
    heaps: int  # How many of those are heaps.
    span: tuple[Tree, Tree] | None = None  # Inclusive.
    span_text: str = ""
    when_text: str = ""
    once: bool = False
    guarded: str = ""  # For a short move: its long forms, each forbidden where it would change nothing.

    @property
    def text(self) -> str:
        """In English, for a panel."""
        with speaking("en"):
            return self.describe()

    def describe(self) -> str:
        text = self.label
        if self.span_text:
            text = _("{move} for {values}").format(move=text, values=self.span_text)
        if self.when_text:
            text = _("{move} if {condition}").format(move=text, condition=self.when_text)
        return _("{move} once").format(move=text) if self.once else text

    def at(self, value: Tree) -> "Move":
        """The plain move that a `for` move makes with this value. It is allowed only where the span has the value."""
        assert self.span
        low, high = self.span
        in_span: Tree = ("and", ("<=", low, value), ("<=", value, high))
        if value in self.span:  # The same, in a form that intervals can decide.
            in_span = ("<=", low, high)
        when = folded(("and", in_span, substitute(self.when, {PARAMETER: value})))
        to = tuple(folded(substitute(tree, {PARAMETER: value})) for tree in self.to)
        label = ",".join(map(unparse, to[: self.heaps]))
        return Move(label, when, to, self.heaps, once=self.once)


class Moves(NamedTuple):
    moves: tuple[Move, ...]
    memory: tuple[str, ...]  # The names of what a position holds for `once` and `no_repeat`.


Entry = list[Move]  # What `once` and `no_repeat` count as one move. A short entry has a Move for each heap.


def read_moves(written: object, scope: Scope, no_repeat: str | None) -> Moves:
    if isinstance(written, str):
        written = _split(plain(written))
    if not isinstance(written, list) or not 1 <= len(written) * len(scope.names) <= 3 * MOST_MOVES:
        raise BadInput(_('it is a list of 1 to {limit} moves, as in ["+1", "*2"]').format(limit=MOST_MOVES))
    entries: list[Entry] = []
    for item in written:
        entries += _long(item, scope) if isinstance(item, dict) else [_short(item, tuple(scope.names))]
    entries = _without_repeats(entries)
    if sum(entry[0].once for entry in entries) > MOST_ONCE or sum(map(len, entries)) > MOST_MOVES:
        message = _("the limit is {moves} moves over all heaps, {once} of them with once")
        raise BadInput(message.format(moves=MOST_MOVES, once=MOST_ONCE))
    return _with_memory(entries, no_repeat)


def _without_repeats(entries: list[Entry]) -> list[Entry]:
    """A move that is written twice is one move, unless it has `once`: then it may be made twice."""
    distinct = {}
    for number, entry in enumerate(entries):
        effect = tuple((move.when, move.to, move.span) for move in entry)
        distinct[number if entry[0].once else effect] = entry
    return list(distinct.values())


def _with_memory(entries: list[Entry], no_repeat: str | None) -> Moves:
    """Turns `once` and `no_repeat` into more numbers in a position, which moves test and set like any heap."""
    used = {number: f"used {number}" for number, entry in enumerate(entries, 1) if entry[0].once}
    recent = {None: [], "opponent": [LAST], "own": [LAST, LAST_BUT_ONE]}[no_repeat]
    moves = []
    for number, entry in enumerate(entries, 1):
        identity: Tree = number
        if entry[0].span:  # Each value is a move of its own. No identity is 0, which stands for no move yet.
            identity = "+", number, ("*", PARAMETER, len(entries) + 1)
        guards: list[Tree] = [("==", used[number], 0)] if number in used else []
        memory: list[Tree] = [1 if other == number else name for other, name in used.items()]
        if recent:
            guards.append(("!=", recent[-1], identity))
            memory += [identity, *recent[:-1]]
        for move in entry:
            moves.append(replace(move, when=join("and", [*guards, move.when]), to=(*move.to, *memory)))
    return Moves(tuple(moves), (*used.values(), *recent))


def _split(text: str) -> list[str]:
    if joined := re.search(r"([-+*/^xх]+\d+)([-+*/^xх]+\d+)", text):
        message = _(
            '{both!r} can be read in two ways; write "{first} {second}" for two moves, '
            'or in a file {{ to = "a{both}" }} for one'
        )
        raise BadInput(message.format(both=joined[0], first=joined[1], second=joined[2]))
    return re.findall(r"[^\d,; ][^\d,;]*\d*|\d+", text)


def _short(item: object, heaps: tuple[str, ...]) -> Entry:
    text = re.sub("^[xх]", "*", plain(str(item)).replace(" ", ""))
    if not isinstance(item, str) or not re.fullmatch(r"([-+*/]|//|/\^|\*\*)[0-9]+", text):
        message = _(
            '{value!r:.60} is no move; write "+1", "-3", "*2", "**2", "//4" or "/^2" in quotes, or {{ to = "a + 1" }}'
        )
        raise BadInput(message.format(value=item))
    if re.fullmatch(r"/.0+", text):
        raise BadInput(_("{move} divides by zero").format(move=text))
    moves = []
    for heap in heaps:
        with blaming(text):
            (after,) = parse(heap + text, heaps)
        label = heap + text if len(heaps) > 1 else text
        to = tuple(after if name == heap else name for name in heaps)
        moves.append(Move(label, (">=", after, 0), to, len(heaps), guarded=_guarded(text, heaps)))
    return moves


def _guarded(short: str, heaps: tuple[str, ...]) -> str:
    forms = []
    for heap in heaps:
        to = ", ".join(name + short if name == heap else name for name in heaps)
        forms.append(f'{{ to = "{to}", when = "{heap}{short} != {heap}" }}')
    return ", ".join(forms)


def _long(table: Mapping[str, object], scope: Scope) -> list[Entry]:
    table = keyed(table, ("to", "when", "once", "for"))
    once = table.get("once", False)
    if "to" not in table or not isinstance(once, bool):
        raise BadInput(_('a long move is { to = "...", when = "...", for = "...", once = true }, and needs its to'))
    to_text = ", ".join(texts_of(table["to"]))
    with blaming("when"):
        when_text = text_of(table.get("when", True))

    span, span_text = None, ""
    if "for" in table:
        with blaming("for"):
            variable, span = _for(table["for"], scope, f"{to_text} {when_text}")
        scope = replace(scope, variable=variable)
        span_text = plain(str(table["for"]))
    with blaming("to"):
        to = tuple(scope.expressions(to_text))
        if len(to) != len(scope.names):
            message = _("{text!r} gives {given} heaps, and the game has {count}")
            raise BadInput(message.format(text=to_text, given=len(to), count=len(scope.names)))
    with blaming("when"):
        when = scope.condition(when_text)

    label = plain(to_text).replace(" ", "")
    move = Move(label, when, to, len(to), span, span_text, plain(when_text) if when != 1 else "", once)
    if not span:
        return [[move]]
    with blaming("for"):
        values = _fixed_values(span)
        if not once:
            return [[move]]
        if values is None or len(values) > MOST_ONCE:
            message = _("with once, each value may be used once, so the range has fixed ends and up to {limit} values")
            raise BadInput(message.format(limit=MOST_ONCE))
    return [[move.at(value)] for value in values] or [[move]]


def _for(written: object, scope: Scope, uses: str) -> tuple[str, tuple[Tree, Tree]]:
    """The variable and the two ends of `k = 1..a`. `uses` is the text of the move's other expressions."""
    pattern = r"\s*([^\W\d]\w*)\s*(?:=|∈|\sin\s)([^.…]+)(?:\.\.\.?|…)([^.…]*)"
    found = re.fullmatch(pattern, written) if isinstance(written, str) else None
    malformed = _('it gives one variable its range, as in "k = 1..a", not {value!r:.60}').format(value=written)
    if not found:
        raise BadInput(malformed)
    name, low, high = found.groups()
    variable = plain(name)
    if variable in (*scope.names, "true", "false") or keyword.iskeyword(variable):
        raise BadInput(_("{name!r} is taken; call the variable k").format(name=name))
    for unknown in scope.unknowns:
        if plain(unknown) == variable and unknown != name and re.search(rf"(?<![^\W\d]){unknown}\b", uses):
            message = _("{name} and {unknown} are one name, since letter case does not matter; rename the variable")
            raise BadInput(message.format(name=name, unknown=unknown))
    if plain(high).lstrip("+") in ("", "inf", "∞"):
        raise BadInput(_('the range needs an upper end, as in "k = 1..a" or "k = 1..100"'))
    ends = [*scope.expressions(low.strip()), *scope.expressions(high.strip())]
    if len(ends) != 2:
        raise BadInput(malformed)
    return variable, (ends[0], ends[1])


def _fixed_values(span: tuple[Tree, Tree]) -> range | None:
    """The values of a range that does not depend on the heaps."""
    low, high = map(folded, span)
    if not (isinstance(low, int) and isinstance(high, int)):
        return None
    check_defined(Batch((), ()), ("+", *span), True, _("the range"))
    if high - low >= MOST_VALUES:
        raise BadInput(too_many_values(high - low + 1))
    return range(low, high + 1)


def too_many_values(count: int) -> str:
    shown = grouped(count) if count < 10**30 else "> 10**30"
    return _("the range has {count} values, and the limit is {limit}").format(count=shown, limit=grouped(MOST_VALUES))
