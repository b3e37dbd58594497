"""Tells a key that is held from one that is typed again. A terminal sends both as the same bytes."""

import codecs

from ...hdl.console.protocol import HOLD, RELEASE
from ...hdl.panel import Machine
from ...hdl.panel.controls import as_typed
from ...hdl.panel.russian_keys import aliases

FIRST_REPEAT_S = 0.75  # A held key begins to repeat sooner than this,
REPEAT_S = 0.1  # and then repeats faster than this.
SURELY_HELD = 3  # No finger makes so many repeats at that rate.


class Keyboard:
    """Passes on what was typed or pasted, and drops a held key's repeats, so that they do not queue up moves.

    A key that might be a repeat is kept back until that is clear. A held key holds its button, if it has one.
    A Russian letter that means nothing to the machine counts as the English one on its key.
    """

    def __init__(self, machine: Machine) -> None:
        controls = machine.panel.controls
        words = (word for name in machine.panel.held_buttons for word, _ in controls[name].words)
        self._holdable = {as_typed(word).encode() for word in words}
        self._aliases = str.maketrans(aliases(machine.panel.keys))
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._key = b""  # The last one that came by itself.
        self._heard_at = 0.0
        self._repeats = 0

    def sift(self, typed: bytes, now: float) -> bytes:
        """What the machine should get, given what the terminal has sent by the time `now`. Call it every frame."""
        typed = self._decoder.decode(typed).translate(self._aliases).encode()
        silence = now - self._heard_at
        times = typed.count(self._key) if self._key else 0
        is_same_key = times > 0 and typed == self._key * times
        # A slow frame gathers several repeats. Several at the start are a paste.
        is_repeat = is_same_key and (times == 1 or self._repeats > 0)
        keys = b""
        if silence > REPEAT_S or (typed and not is_repeat):
            keys += self._end_repeats()
        if is_repeat and silence < FIRST_REPEAT_S:
            keys += self._repeat(times)
        elif typed:
            keys += typed
            self._key = typed if _is_one_key(typed) else b""
        if typed:
            self._heard_at = now
        return keys

    def _repeat(self, times: int) -> bytes:
        becomes_held = self._repeats < SURELY_HELD <= self._repeats + times
        self._repeats += times
        return self._gesture(HOLD) if becomes_held else b""

    def _end_repeats(self) -> bytes:
        repeats, self._repeats = self._repeats, 0
        return self._gesture(RELEASE) if repeats >= SURELY_HELD else self._key * repeats

    def _gesture(self, prefix: str) -> bytes:
        is_holdable = self._key in self._holdable or self._key.lower() in self._holdable
        return prefix.encode() + self._key if is_holdable else b""


def _is_one_key(typed: bytes) -> bool:
    is_arrow = len(typed) == 3 and typed.startswith(b"\x1b")
    return is_arrow or len(typed.decode(errors="replace")) == 1
