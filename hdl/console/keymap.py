"""Turns a panel's keys into a state machine over bytes: two tables for block RAM."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from ..panel.controls import ARROWS, SPACE
from .protocol import RESTART

ESC, CSI, CR, LF = b"\x1b", b"\x1b[", b"\r", b"\n"
H = TypeVar("H", bound=Hashable)


class Action(NamedTuple):
    target: int  # NOTHING, PREFIX, or a number from FIRST_TARGET up that the caller gave a control.
    value: int = 0


NOTHING, PREFIX, FIRST_TARGET = range(3)
RESTARTS = Action(PREFIX, 0)  # A prefix with any other value is the caller's.


class _Typed(NamedTuple):
    word: str = ""  # The keys so far of a longer word: the `d` of `d2`.
    pending: bytes = b""  # The bytes so far of a longer key.


class _Keyboard:
    """The meaning of bytes, stated one byte at a time."""

    def __init__(self, words: Mapping[str, Action]) -> None:
        self._words = words
        self._beginnings = {word[:end] for word in words for end in range(1, len(word))}
        letters = set("".join(words)) - set(ARROWS)
        self._keys = {LF: SPACE}
        for key in letters:
            self._keys[key.encode()] = key
            if len(key.upper()) == 1:  # The capital of ß is two letters.
                self._keys[key.upper().encode()] = key
        self._unfinished = {code[:end] for code in [*self._keys, RESTART] for end in range(1, len(code))}

    def step(self, typed: _Typed, byte: bytes) -> tuple[_Typed, Action]:
        word, pending = typed
        code = pending + byte
        if code == RESTART:
            return _Typed(), RESTARTS
        if code in self._unfinished:
            is_letter = not code.isascii()  # The start of one in UTF-8, which may go on with the word.
            return _Typed(word if is_letter else "", code), Action(NOTHING)
        if code in self._keys:
            return self._press(word, self._keys[code])
        if code == CR:
            _, action = self._press(word, SPACE)
            return _Typed("", CR), action  # Remembered, so that an LF after it is no second key.
        if code == ESC:
            return _Typed("", ESC), Action(NOTHING)
        # An escape sequence is ESC [ or ESC O, any parameter bytes, and a final byte, as in ECMA-48.
        is_parameter = pending == CSI and b" " <= byte <= b"?"
        is_final = pending == CSI and b"@" <= byte <= b"~"
        if code in (CSI, ESC + b"O") or is_parameter:
            return _Typed("", CSI), Action(NOTHING)
        if is_final and b"A" <= byte <= b"D":
            return self._press("", ARROWS[byte[0] - ord("A")])
        if not pending or code == CR + LF or is_final:
            return _Typed(), Action(NOTHING)
        return self.step(_Typed(), byte)  # It does not continue what came before, so it stands alone.

    def _press(self, word: str, key: str) -> tuple[_Typed, Action]:
        if word + key in self._words:
            return _Typed(), self._words[word + key]
        if word + key in self._beginnings:
            return _Typed(word + key), Action(NOTHING)
        if word:  # The key spoils the word, but may begin another.
            return self._press("", key)
        return _Typed(), Action(NOTHING)


@dataclass(frozen=True)
class Keymap:
    kinds: list[int]  # For each byte. Bytes of one kind do the same in every state.
    moves: list[list[tuple[int, Action]]]  # The next state and action, by state and kind. 0 starts.


def keymap(words: Mapping[str, Action]) -> Keymap:
    """Tries every byte in every state that can be reached, then merges like states and like bytes."""
    keyboard = _Keyboard(words)
    states, numbers = [_Typed()], {_Typed(): 0}
    rows: list[list[tuple[int, Action]]] = []
    for state in states:  # Grows as new states turn up.
        steps = [keyboard.step(state, bytes([byte])) for byte in range(256)]
        for after, _ in steps:
            if after not in numbers:
                numbers[after] = len(states)
                states.append(after)
        rows.append([(numbers[after], action) for after, action in steps])
    rows = _merge_alike(rows)
    kinds = _number(zip(*rows, strict=True))
    samples = [kinds.index(kind) for kind in range(max(kinds) + 1)]
    return Keymap(kinds, [[row[byte] for byte in samples] for row in rows])


def _merge_alike(rows: Sequence[Sequence[tuple[int, Action]]]) -> list[list[tuple[int, Action]]]:
    """One state for each set of states that no bytes can tell apart, by Moore's partition refinement."""
    groups = [0] * len(rows)
    while True:
        renamed = [tuple((groups[after], action) for after, action in row) for row in rows]
        finer = _number(renamed)
        if finer == groups:
            return [list(renamed[groups.index(group)]) for group in range(max(groups) + 1)]
        groups = finer


def _number(things: Iterable[H]) -> list[int]:
    """Equal things get equal numbers, in order of first appearance."""
    numbers: dict[H, int] = {}
    return [numbers.setdefault(thing, len(numbers)) for thing in things]
