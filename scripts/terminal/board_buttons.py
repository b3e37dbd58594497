"""Keys for a virtual board's buttons, chosen so that none of them is text for the serial line."""

import re

from ...sim import VirtualBoard

TAP_MS = 100  # Of the board's time, so a design's debouncing works however slowly it runs.
MOST_BUTTONS = 4  # Keys 1 to 4 tap them, and 5 to 8 hold them.

# F1 to F8 as xterm sends them, and the first five as PuTTY and rxvt do, and as Linux's console does.
_FUNCTION_KEYS = [
    ["OP", "OQ", "OR", "OS", "[15~", "[17~", "[18~", "[19~"],
    ["[11~", "[12~", "[13~", "[14~"],
    ["[[A", "[[B", "[[C", "[[D", "[[E"],
]
_DIGITS = "12345678"


class Buttons:
    """F1 or Alt-1 taps the first button, and F5 or Alt-5 holds it or lets it go. With `plain_digits`, so do 1 and 5."""

    def __init__(self, board: VirtualBoard, *, plain_digits: bool) -> None:
        self._board = board
        self.names = board.buttons[:MOST_BUTTONS]
        self._held: set[str] = set()
        self._tapped_until: dict[str, float] = {}
        rows = [[f"\x1b{key}" for key in keys] for keys in [*_FUNCTION_KEYS, _DIGITS]]
        if plain_digits:
            rows.append(list(_DIGITS))
        self._numbers = {
            key.encode(): number
            for keys in rows
            for number, key in enumerate(keys)
            if number % MOST_BUTTONS < len(self.names)
        }
        self._prefix = "" if plain_digits else "F"

    def sift(self, typed: bytes) -> bytes:
        """Acts on the buttons' keys, and returns the rest. Call it every frame, to end the taps."""
        for name, until in list(self._tapped_until.items()):
            if self._board.now >= until:
                del self._tapped_until[name]
                self._update(name)
        return re.sub(rb"\x1b(?:\[\[.|\[[0-9;]*.|O.|\d)|\d", self._act, typed)

    def is_down(self, name: str) -> bool:
        return name in self._held or name in self._tapped_until

    def keys(self, name: str) -> tuple[str, str]:
        """What to call the keys that tap and hold this button."""
        number = self.names.index(name) + 1
        return f"{self._prefix}{number}", f"{self._prefix}{number + MOST_BUTTONS}"

    def _act(self, key: re.Match[bytes]) -> bytes:
        if key[0] not in self._numbers:
            return key[0]
        is_hold, index = divmod(self._numbers[key[0]], MOST_BUTTONS)
        name = self.names[index]
        if is_hold:
            self._held ^= {name}
        else:
            self._tapped_until[name] = self._board.now + TAP_MS
        self._update(name)
        return b""

    def _update(self, name: str) -> None:
        if self.is_down(name):
            self._board.hold(name)
        else:
            self._board.release(name)
