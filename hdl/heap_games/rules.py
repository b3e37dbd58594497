"""The rules of a heap game, from a `.toml` file or a table like one."""

import math
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..errors import BadInput, blaming
from ..expressions import Tree, parse, plain, terms
from ..files import read_text
from ..language import _, english_or, speaking
from .conditions import Scope
from .entries import keyed, one_of, text_of, texts_of
from .moves import Move, read_moves

MOST_BYTES = 64 * 1024
KEYS = ("start", "range", "moves", "end", "mover_wins_if", "no_repeat", "counting")
COUNTINGS = ("credited", "own_moves")
# The catalogue's `heaps`.
FIRST_GAME = {"start": ["S"], "range": {"S": [1, 38]}, "moves": ["+1", "+3", "*2"], "end": "a >= 39"}


class Ends(NamedTuple):
    """Of an unknown's range, inclusive."""

    low: int
    high: int | None  # None for no end.


@dataclass(frozen=True)
class Game:
    """A position has a number for each of `names`: the `heaps`, then what `once` and `no_repeat` remember."""

    heaps: tuple[str, ...]
    names: tuple[str, ...]
    start: tuple[Tree, ...]
    unknowns: Mapping[str, Ends]
    moves: tuple[Move, ...]
    end: Tree
    mover_wins_if: Tree
    counting: str
    no_repeat: str | None
    end_text: str
    mover_wins_text: str

    @property
    def endless(self) -> set[str]:
        """The unknowns with no upper end."""
        return {name for name, ends in self.unknowns.items() if ends.high is None}

    @property
    def ending(self) -> str:
        """In English, for a panel."""
        with speaking("en"):
            return self.describe_ending()

    def describe_ending(self) -> str:
        if self.mover_wins_if == 1:
            text = _("It ends when {end}; whoever ends it wins.")
        elif self.mover_wins_if == 0:
            text = _("It ends when {end}; whoever ends it loses.")
        else:
            text = _("It ends when {end}; whoever ends it wins if {condition}.")
        if self.no_repeat == "own":
            text += " " + _("Nobody may repeat their own last move.")
        elif self.no_repeat:
            text += " " + _("Nobody may repeat the last move.")
        return text.format(end=self.end_text, condition=self.mover_wins_text)

    def constants(self) -> list[int]:
        trees = [self.end, self.mover_wins_if, *self.start]
        for move in self.moves:
            trees += [move.when, *move.to, *(move.span or ())]
        return [term for tree in trees for term in terms(tree) if isinstance(term, int)]


def read_game(path: Path) -> Game:
    text = re.sub("[“”„«»]", '"', read_text(path, MOST_BYTES))  # As a word processor would have them.
    with blaming(str(path)):
        try:
            return game_of(tomllib.loads(text))
        except tomllib.TOMLDecodeError as error:
            message = _('{error}; this is TOML, so moves and expressions go in "plain quotes"')
            raise BadInput(message.format(error=_describe_toml_error(str(error)))) from None
        except RecursionError:
            raise BadInput(_("it is nested too deeply")) from None
        except BadInput:
            raise
        except ValueError:
            raise BadInput(_("a number in it is too long")) from None


def _describe_toml_error(english: str) -> str:
    is_repeat = english.startswith(("Cannot overwrite", "Duplicate"))
    fault = _("a key is given twice") if is_repeat else _("the syntax is wrong")
    if place := re.search(r"line (\d+), column (\d+)", english):
        ours = _("{fault} at line {line}, column {column}").format(fault=fault, line=place[1], column=place[2])
    else:
        ours = _("{fault} at the end of the file").format(fault=fault)
    return english_or(english, ours)


def game_of(table: Mapping[str, object]) -> Game:
    table = keyed(table, KEYS)
    for key in ("moves", "end"):
        if key not in table:
            raise BadInput(_("the key {key} is missing").format(key=key))
    with blaming("range"):
        unknowns = _unknowns(table.get("range", {} if "start" in table else {"S": [1, math.inf]}))
    with blaming("start"):
        start = _start(table.get("start", list(unknowns)), unknowns)
    heaps = tuple("abc"[: len(start)])
    scope = Scope(heaps, list(unknowns), start)
    with blaming("no_repeat"):
        no_repeat = one_of(table["no_repeat"], ("opponent", "own")) if table.get("no_repeat") else None
    with blaming("moves"):
        moves, memory = read_moves(table["moves"], scope, no_repeat)
    with blaming("counting"):
        counting = one_of(table.get("counting", "credited"), COUNTINGS)
    end, end_text = _condition(table, "end", scope)
    mover_wins_if, mover_wins_text = _condition(table, "mover_wins_if", scope)
    return Game(
        heaps=heaps,
        names=heaps + memory,
        start=start + (0,) * len(memory),
        unknowns=unknowns,
        moves=moves,
        end=end,
        mover_wins_if=mover_wins_if,
        counting=counting,
        no_repeat=no_repeat,
        end_text=end_text,
        mover_wins_text=mover_wins_text,
    )


def _condition(table: Mapping[str, object], key: str, scope: Scope) -> tuple[Tree, str]:
    """A condition and its text. One that begins with a sign, as `>= 59` does, is about the total."""
    with blaming(key):
        text = text_of(table.get(key, True))
        _check_not_a_total(key, plain(text))
        if plain(text).startswith(tuple("<>=!")):
            text = f"{' + '.join(scope.names)} {text}"
        return scope.comparison(text), plain(text)


def _check_not_a_total(key: str, text: str) -> None:
    """A bare number would hold always, or never. For `mover_wins_if`, 0 and 1 can only mean that."""
    if re.fullmatch(r"[-+*\d ]*\d", text) and (key == "end" or text not in ("0", "1")):
        message = _('{number} is a number, not a condition; write ">={number}", "<={number}" or "=={number}"')
        if text == "0":
            message += _("; False is never")
        raise BadInput(message.format(number=text))


def _unknowns(table: object) -> dict[str, Ends]:
    if not isinstance(table, dict) or len(table) > 2 or len(set(map(plain, table))) < len(table):
        raise BadInput(_("it names one or two unknowns, as in { S = [1, 53] }"))
    unknowns = {}
    for name, ends in table.items():
        if not name.isidentifier() or name in ("winner", "moves", "unlucky"):  # Those are keys of the JSON.
            raise BadInput(_("{name!r} cannot name an unknown; use a letter").format(name=name))
        match ends:
            case [int(low), int(high)] if low <= high:
                unknowns[name] = Ends(low, high)
            case [int(low), math.inf | "inf"]:
                unknowns[name] = Ends(low, None)
            case _:
                message = _("{name} needs [lowest, highest] in whole numbers, or inf for no end, not {ends!r:.60}")
                raise BadInput(message.format(name=name, ends=ends))
    return unknowns


def _start(entries: object, unknowns: Collection[str]) -> tuple[Tree, ...]:
    texts = texts_of(entries)
    if not unknowns and any(character.isalpha() for character in "".join(texts)):
        raise BadInput(_("its unknown needs a range, as in range = { S = [1, 53] }"))
    if len(texts) == 1:
        _check_commas(texts[0])
    start = tuple(tree for text in texts for tree in parse(text, unknowns))
    if not 1 <= len(start) <= 3:
        raise BadInput(_("a game has one to three heaps, not {count}").format(count=len(start)))
    for name in unknowns:
        if not any(name in terms(tree) for tree in start):
            raise BadInput(_("it does not use {name}, which has a range").format(name=name))
    return start


def _check_commas(start: str) -> None:
    """`7 S` could be two heaps or a product."""
    gap = r"(?<=\w)(?<!\band)(?<!\bnot)(?<!\bor)\s+(?!(?:and|or)\b)(?=\w)"  # Between two words, but for and, or, not.
    if re.search(gap, start):
        message = _("{start!r} lacks a sign; write {heaps!r} for separate heaps, or {product!r} for a product")
        raise BadInput(message.format(start=start, heaps=re.sub(gap, ", ", start), product=re.sub(gap, "*", start)))
