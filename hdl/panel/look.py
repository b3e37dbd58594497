"""A piece of the front panel: ASCII text, with colour on top."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from anyascii import anyascii

from ..errors import BadInput, suggest

COLOURS = {
    "plain": 39,
    "grey": 90,
    "red": 91,
    "green": 92,
    "yellow": 93,
    "blue": 94,
    "magenta": 95,
    "cyan": 96,
    "white": 97,
    "orange": 33,
}


@dataclass(frozen=True)
class Look:
    text: str
    colour: str = "plain"
    art: str = ""  # On the web page this shape stands for the text, with a `letter` on it. See `art`.
    letter: str = ""
    words: str = ""  # What the web page says instead of the text, in any alphabet.

    def __post_init__(self) -> None:
        if not (self.text.isascii() and self.text.isprintable()):
            raise BadInput(f"the console prints plain ASCII only, and {self.text!r} is not")
        if self.colour not in COLOURS:
            raise BadInput(f"there is no colour {self.colour!r}; {suggest(self.colour, COLOURS)}")

    def padded(self, width: int) -> "Look":
        """With blanks after its text. Its words stay as they were."""
        return replace(self, text=self.text.ljust(width), words=self.words or self.text)

    @property
    def paint(self) -> str:
        """The terminal code for the colour. Blanks need none."""
        return f"\x1b[{COLOURS[self.colour]}m" if self.text.strip() else ""

    @property
    def painted(self) -> str:
        return self.paint + self.text


def plain_text(line: Iterable[Look]) -> str:
    """Without colour or trailing blanks."""
    return "".join(look.text for look in line).rstrip()


def in_ascii(text: str, room: int) -> str:
    """As the console can print it. A long text loses its middle, since names often differ only at the end."""
    text = "".join(filter(str.isprintable, anyascii(text)))
    if len(text) <= room:
        return text
    tail = (room - 2) // 3
    return text[: room - 2 - tail] + ".." + text[len(text) - tail :]
