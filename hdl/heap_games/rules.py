"""The rules of a heap game, from a `.toml` file or a table like one."""

import math
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..errors import BadInput, blaming, suggest
from ..expressions import Tree, join, parse, plain, terms
from ..files import read_text
from .conditions import Scope

MOST_BYTES, MOST_MOVES, MOST_ONCE = 64 * 1024, 200, 8
KEYS = ("start", "range", "moves", "end", "mover_wins_if", "no_repeat", "counting")
COUNTINGS = ("credited", "own_moves")
# The catalogue's `heaps`.
FIRST_GAME = {"start": ["S"], "range": {"S": [1, 38]}, "moves": ["+1", "+3", "*2"], "end": "a >= 39"}


@dataclass(frozen=True)
class Move:
    text: str
    when: Tree
    to: tuple[Tree, ...]  # For each of the game's `names`.
    guarded: str = ""  # For a short move: its long forms, each forbidden where it would change nothing.


@dataclass(frozen=True)
class Game:
    """A position has a number for each of `names`: the `heaps`, then what `once` and `no_repeat` remember."""

    heaps: tuple[str, ...]
    names: tuple[str, ...]
    start: tuple[Tree, ...]
    unknowns: Mapping[str, tuple[int, int | None]]  # Inclusive. None has no upper end.
    moves: tuple[Move, ...]
    end: Tree
    mover_wins_if: Tree
    counting: str
    ending: str  # In words.

    @property
    def endless(self) -> set[str]:
        """The unknowns with no upper end."""
        return {name for name, (_, high) in self.unknowns.items() if high is None}

    def constants(self) -> list[int]:
        trees = [self.end, self.mover_wins_if, *self.start, *(tree for it in self.moves for tree in (it.when, *it.to))]
        return [term for tree in trees for term in terms(tree) if isinstance(term, int)]


def read_game(path: Path) -> Game:
    text = re.sub("[“”„«»]", '"', read_text(path, MOST_BYTES))  # As a word processor would have them.
    with blaming(str(path)):
        try:
            return game_of(tomllib.loads(text))
        except tomllib.TOMLDecodeError as error:
            raise BadInput(f'{error}; this is TOML, so moves and expressions go in "plain quotes"') from None
        except RecursionError:
            raise BadInput("it is nested too deeply") from None
        except BadInput:
            raise
        except ValueError:
            raise BadInput("a number in it is too long") from None


def game_of(table: Mapping[str, Any]) -> Game:
    table = _keyed(table, KEYS)
    for key in ("moves", "end"):
        if key not in table:
            raise BadInput(f"the key {key} is missing")
    with blaming("range"):
        unknowns = _unknowns(table.get("range", {} if "start" in table else {"S": [1, math.inf]}))
    with blaming("start"):
        start = _start(table.get("start", list(unknowns)), unknowns)
    heaps = tuple("abc"[: len(start)])
    scope = Scope(heaps, list(unknowns), start)
    with blaming("no_repeat"):
        no_repeat = _one_of(table["no_repeat"], ("opponent", "own")) if table.get("no_repeat") else None
    with blaming("moves"):
        names, moves = _moves(table["moves"], scope, no_repeat)
    with blaming("counting"):
        counting = _one_of(table.get("counting", "credited"), COUNTINGS)
    texts, conditions = [], []
    for key in ("end", "mover_wins_if"):
        with blaming(key):
            text = _text(table.get(key, True))
            _check_not_a_total(key, plain(text))
            texts.append(f"{' + '.join(heaps)} {text}" if plain(text).startswith(tuple("<>=!")) else text)
            conditions.append(scope.comparison(texts[-1]))
    ending = f"It ends when {plain(texts[0])}; whoever ends it "
    ending += "wins." if conditions[1] == 1 else f"wins if {plain(texts[1])}." if conditions[1] else "loses."
    ending += f" Nobody may repeat {'their own' if no_repeat == 'own' else 'the'} last move." if no_repeat else ""
    start += (0,) * (len(names) - len(heaps))
    return Game(heaps, names, start, unknowns, moves, conditions[0], conditions[1], counting, ending)


def _keyed(table: Mapping[str, Any], keys: Sequence[str]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for given, value in table.items():
        if (key := given.lower()) not in keys:
            raise BadInput(f"there is no key {given!r}; {suggest(given, keys)}")
        if key in found:
            raise BadInput(f"the key {key} is given twice")
        found[key] = value
    return found


def _text(value: object) -> str:
    if not isinstance(value, str | int):
        raise BadInput(f"{value!r:.60} should be a whole number or an expression in quotes")
    return str(value)


def _one_of(value: object, words: Sequence[str]) -> str:
    if (word := str(value).strip().lower()) not in words:
        raise BadInput(f"it cannot be {value!r:.60}; {suggest(word, words)}")
    return word


def _check_not_a_total(key: str, text: str) -> None:
    """A bare number would hold always, or never. For `mover_wins_if`, 0 and 1 can only mean that."""
    if re.fullmatch(r"[-+*\d ]*\d", text) and (key == "end" or text not in ("0", "1")):
        never = "; False is never" if text == "0" else ""
        raise BadInput(f'{text} is a number, not a condition; write ">={text}", "<={text}" or "=={text}"{never}')


def _unknowns(table: object) -> dict[str, tuple[int, int | None]]:
    if not isinstance(table, dict) or len(table) > 2 or len(set(map(plain, table))) < len(table):
        raise BadInput("it names one or two unknowns, as in { S = [1, 53] }")
    unknowns = {}
    for name, ends in table.items():
        if not name.isidentifier() or name in ("winner", "moves", "unlucky"):
            raise BadInput(f"{name!r} cannot name an unknown; use a letter")
        match ends:
            case [int(low), int(high)] if low <= high:
                unknowns[name] = low, high
            case [int(low), math.inf | "inf"]:
                unknowns[name] = low, None  # type: ignore[assignment]
            case _:
                raise BadInput(f"{name} needs [lowest, highest] in whole numbers, or inf for no end, not {ends!r:.60}")
    return unknowns  # type: ignore[return-value]


def _start(entries: object, unknowns: Mapping[str, object]) -> tuple[Tree, ...]:
    texts = [_text(it) for it in (entries if isinstance(entries, list) else [entries])]
    if not unknowns and any(character.isalpha() for character in "".join(texts)):
        raise BadInput("its unknown needs a range, as in range = { S = [1, 53] }")
    if len(texts) == 1:
        _check_commas(texts[0])
    start = tuple(tree for text in texts for tree in parse(text, unknowns))
    if not 1 <= len(start) <= 3:
        raise BadInput(f"a game has one to three heaps, not {len(start)}")
    if unused := [name for name in unknowns if not any(name in terms(tree) for tree in start)]:
        raise BadInput(f"it does not use {unused[0]}, which has a range")
    return start


def _check_commas(start: str) -> None:
    """`7 S` could be two heaps or a product."""
    gap = r"(?<=\w)(?<!\band)(?<!\bnot)(?<!\bor)\s+(?!(?:and|or)\b)(?=\w)"
    if re.search(gap, start):
        heaps, product = re.sub(gap, ", ", start), re.sub(gap, "*", start)
        raise BadInput(f"{start!r} lacks a sign; write {heaps!r} for separate heaps, or {product!r} for a product")


def _split_moves(text: str) -> list[str]:
    if joined := re.search(r"([-+*/^xх]+\d+)([-+*/^xх]+\d+)", text):
        raise BadInput(
            f'{joined[0]!r} can be read in two ways; write "{joined[1]} {joined[2]}" for two moves, '
            f'or in a file {{ to = "a{joined[0]}" }} for one'
        )
    return re.findall(r"[^\d,; ][^\d,;]*\d*|\d+", text)


def _moves(entries: object, scope: Scope, no_repeat: str | None) -> tuple[tuple[str, ...], tuple[Move, ...]]:
    heaps = tuple(scope.names)
    if isinstance(entries, str):
        entries = _split_moves(plain(entries))
    if not isinstance(entries, list) or not 1 <= len(entries) * len(heaps) <= 3 * MOST_MOVES:
        raise BadInput(f'it is a list of 1 to {MOST_MOVES} moves, as in ["+1", "*2"]')
    read = [_long(it, scope) if isinstance(it, dict) else (_short(it, heaps), False) for it in entries]
    read = list(
        {
            (tuple((it.when, it.to) for it in ways), once and n): (ways, once) for n, (ways, once) in enumerate(read, 1)
        }.values()
    )
    used = {number: f"used {number}" for number, (_, once) in enumerate(read, 1) if once}
    if len(used) > MOST_ONCE or sum(len(ways) for ways, _ in read) > MOST_MOVES:
        raise BadInput(f"the limit is {MOST_MOVES} moves over all heaps, {MOST_ONCE} of them with once")
    recent = {None: [], "opponent": ["last"], "own": ["last", "last but one"]}[no_repeat]

    moves = []
    for number, (ways, once) in enumerate(read, 1):
        guards: list[Tree] = [("==", used[number], 0)] if once else []
        guards += [("!=", name, number) for name in recent[-1:]]
        memory: list[Tree] = [1 if it == number else name for it, name in used.items()]
        memory += (number, "last")[: len(recent)]
        moves += [replace(it, when=join("and", [*guards, it.when]), to=(*it.to, *memory)) for it in ways]
    return (*heaps, *used.values(), *recent), tuple(moves)


def _short(entry: object, heaps: tuple[str, ...]) -> list[Move]:
    text = re.sub("^[xх]", "*", plain(str(entry)).replace(" ", ""))
    if not isinstance(entry, str) or not re.fullmatch(r"([-+*/]|//|/\^)[0-9]+", text):
        raise BadInput(
            f'{entry!r:.60} is no move; write "+1", "-3", "*2", "//4" or "/^2" in quotes, or {{ to = "a + 1" }}'
        )
    if re.fullmatch(r"/.0+", text):
        raise BadInput(f"{text} divides by zero")
    moves = []
    for heap in heaps:
        with blaming(text):
            (after,) = parse(heap + text, heaps)
        label = f"{heap}{text}" if len(heaps) > 1 else text
        to = tuple(after if name == heap else name for name in heaps)
        moves.append(Move(label, (">=", after, 0), to, _guarded(text, heaps)))
    return moves


def _guarded(short: str, heaps: tuple[str, ...]) -> str:
    forms = []
    for heap in heaps:
        to = ", ".join(name + short if name == heap else name for name in heaps)
        forms.append(f'{{ to = "{to}", when = "{heap}{short} != {heap}" }}')
    return ", ".join(forms)


def _long(entry: dict[str, Any], scope: Scope) -> tuple[list[Move], bool]:
    heaps = scope.names
    entry = _keyed(entry, ("to", "when", "once"))
    if "to" not in entry or not isinstance(once := entry.get("once", False), bool):
        raise BadInput('a long move is { to = "...", when = "...", once = true }, and needs its to')
    text = ", ".join(map(_text, entry["to"] if isinstance(entry["to"], list) else [entry["to"]]))
    with blaming("to"):
        to = tuple(scope.expressions(text))
        if len(to) != len(heaps):
            raise BadInput(f"{text!r} gives {len(to)} heaps, and the game has {len(heaps)}")
    with blaming("when"):
        when = scope.condition(condition := _text(entry.get("when", True)))
    label = plain(text).replace(" ", "") + (f" if {plain(condition)}" if when != 1 else "") + " once" * once
    return [Move(label, when, to)], once


def values_of(game: Game, text: str) -> dict[str, int]:
    """The unknowns of one start, from `23`, `6, 23` or `S=23, K=6`."""
    names = {plain(name): name for name in game.unknowns}
    pairs = re.findall(r"(?:([^\W\d]\w*) ?==? ?)?(-?\d{1,100})|([^ ,;()])", plain(text))
    given = [name or default for (name, _, _), default in zip(pairs, names, strict=False)]
    if names and (len(pairs) != len(names) or set(given) != set(names) or any(stray for _, _, stray in pairs)):
        example = ", ".join(f"{name}={low}" for name, (low, _) in game.unknowns.items())
        raise BadInput(f"a start gives each unknown a number, as in {example!r}, not {text!r}")
    return {name: int(pairs[given.index(key)][1]) for key, name in names.items()}
