"""Reads a range of starts, or one start, as a task words it."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace

from ..errors import BadInput
from ..expressions import plain
from ..language import _
from .rules import Game

_NUMBER = r"-?\d{1,100}"
# The unknown is renamed x. These match x=1..53 and x∈[1;53], and 1<=x<54.
_SPAN = rf"(?:x(?:=|in|∈))?\[?({_NUMBER})(?:\.\.\.?|[-,;])({_NUMBER}|\+?inf|\+?∞|)\]?"
_RISING = rf"(?:({_NUMBER})(<=?))?x(?:(<=?)({_NUMBER}|inf|∞))?"


def ranges_of(texts: Iterable[str]) -> dict[str, list[float]]:
    """A game's `range` table, from texts such as `S=1..53`, `1 <= S <= 53` and `S > 30`."""
    table = {}
    for text in texts:
        found = re.search(r"(?i)\b(?!inf\b)[^\W\d]\w*", text)
        name = found[0] if found else "S"
        if name in table:
            raise BadInput(
                _("--range gives {name} twice; give both its ends at once, as in {name}=1..53").format(name=name)
            )
        pattern = text[: found.start()] + "x" + text[found.end() :] if found else text
        ends = _ends(plain(pattern).replace(" ", ""))
        if ends is None:
            raise BadInput(_('--range takes S=1..53, S=1..inf or "1 <= S <= 53", not {text!r}').format(text=text))
        table[name] = ends
    return table


def _ends(text: str) -> list[float] | None:
    """The lowest and highest value of `x`."""
    if span := re.fullmatch(_SPAN, text):
        return [int(span[1]), _upper(span[2])]
    if ">" in text and "<" not in text:  # 9>x>=1 is 1<=x<9 backwards.
        text = "".join(reversed(re.split("(>=?)", text))).replace(">", "<")
    if "<" in text and (rising := re.fullmatch(_RISING, text)):
        low, low_sign, high_sign, high = rising.groups("")
        lowest = int(low or 1) + (low_sign == "<")
        highest = _upper(high) - (high_sign == "<")
        return [lowest, highest]
    return None


def _upper(text: str) -> float:
    return int(text) if text[-1:].isdigit() else math.inf


def one_start(game: Game, text: str) -> tuple[Game, dict[str, range]]:
    """A game and ranges that hold one start. `text` gives the unknowns (`S=23`), or else the heaps (`(8, 10)`)."""
    heaps = _heaps(game, text)
    names = tuple(game.unknowns)
    if heaps and len(heaps) == len(names) and "=" not in text:
        if "(" in text and game.start[: len(heaps)] != names:
            as_unknowns, as_heaps = (
                ", ".join(f"{name}={value}" for name, value in zip(reading, heaps, strict=True))
                for reading in (names, game.heaps)
            )
            message = _("{text!r} can be read in two ways; write {unknowns!r}, or for the heaps {heaps!r}")
            raise BadInput(message.format(text=text, unknowns=as_unknowns, heaps=as_heaps))
        heaps = None
    if heaps:
        return replace(game, start=(*heaps, *game.start[len(heaps) :]), unknowns={}), {}
    return game, {name: range(value, value + 1) for name, value in values_of(game, text).items()}


def values_of(game: Game, text: str) -> dict[str, int]:
    """The unknowns of one start, from `23`, `6, 23` or `S=23, K=6`."""
    names = {plain(name): name for name in game.unknowns}
    assignment = rf"(?:([^\W\d]\w*) ?==? ?)?({_NUMBER})"
    pairs = re.findall(assignment, plain(text))
    stray = re.sub(assignment, "", plain(text)).strip(" ,;()")
    values = {name or default: int(number) for (name, number), default in zip(pairs, names, strict=False)}
    if names and (stray or len(pairs) != len(names) or set(values) != set(names)):
        example = ", ".join(f"{name}={ends.low}" for name, ends in game.unknowns.items())
        message = _("a start gives each unknown a number, as in {example!r}, not {text!r}")
        raise BadInput(message.format(example=example, text=text))
    return {name: values[key] for key, name in names.items()}


def _heaps(game: Game, text: str) -> list[int] | None:
    """The heaps, if `text` gives them all. A name that is also an unknown's means the unknown."""
    taken = set(map(plain, game.unknowns))
    fields = (f"({_NUMBER})" if heap in taken else f"(?:{heap} ?= ?)?({_NUMBER})" for heap in game.heaps)
    found = re.fullmatch("[ ,;]+".join(fields), plain(text).strip("()[] "))
    return list(map(int, found.groups())) if found else None
