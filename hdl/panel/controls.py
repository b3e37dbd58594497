"""What a player works, and the keys that work it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count, pairwise

from amaranth.hdl import ShapeLike
from amaranth.lib import wiring
from amaranth.lib.wiring import In

from ..errors import BadInput
from .indicators import Fitting, Lamp, Scalar, State
from .phrase import Phrase

SPACE = " "  # Enter does the same.
UP, DOWN, RIGHT, LEFT = "↑↓→←"
ARROWS = UP + DOWN + RIGHT + LEFT  # In the order of their escape sequences, A to D.
KEY_NAMES = {
    SPACE: Phrase("space"),
    UP: Phrase("up"),
    DOWN: Phrase("down"),
    LEFT: Phrase("left"),
    RIGHT: Phrase("right"),
}


class Control:
    """An input port of `shape`. `words` says what to type for each value; `about` goes in the legend."""

    shape: ShapeLike = 1
    pulses = False  # Whether it is high for one cycle, and not a position that stays.
    shown: Scalar | None = None  # How the picture shows it, if it has a state to show.

    def __init__(self, words: Iterable[tuple[str, int]], about: str, hint: str | None = None) -> None:
        self.words = [(word.lower(), value) for word, value in words]
        self.about, self.hint = about, hint
        if not self.words:
            raise BadInput(f"the control {about!r} needs a key")
        for word, _ in self.words:
            if not (word and word.isprintable()):
                raise BadInput(f"{word!r} cannot be typed; a key is a printable character or an arrow")

    def first_words(self) -> dict[int, str]:
        """One word for each value that the control can give."""
        found: dict[int, str] = {}
        for word, value in self.words:
            found.setdefault(value, word)
        return found

    def member(self) -> wiring.Member:
        return In(self.shape)


class Button(Control):
    """High for one cycle when any of `keys` is typed; if `held`, for as long as it is down."""

    def __init__(self, keys: Iterable[str], about: str, *, held: bool = False) -> None:
        super().__init__(((key, 1) for key in keys), about)
        self.pulses = not held


class Toggle(Control):
    """A switch that `key` flips. A new game turns it off, unless it is `kept`."""

    def __init__(self, key: str, about: str, *, kept: bool = False, shown: Lamp | None = None) -> None:
        super().__init__([(key, 1)], about)
        self.kept = kept
        self.shown = shown or Lamp("[x]", "[ ]", "green", fitting=Fitting.LEVER)


class Keypad(Control):
    """Gives a word's value for one cycle when it is typed, and 0 otherwise. Listed words count from 1.

    With `faces`, the web page has buttons for these words alone, with these texts on them.
    """

    pulses = True

    def __init__(
        self,
        words: Iterable[str] | Mapping[str, int],
        about: str,
        *,
        hint: str | None = None,
        faces: Mapping[str, str] = {},
    ) -> None:
        values = list(words.items() if isinstance(words, Mapping) else zip(words, count(1)))
        super().__init__(values, about, hint)
        self.faces = faces
        for word in faces:
            if word.lower() not in dict(self.words):
                raise BadInput(f"the keypad {about!r} has a face for {word!r}, which is none of its words")
        if min(value for _, value in self.words) < 1:
            raise BadInput(f"the values of the keypad {about!r} must start at 1: 0 means no key")
        self.shape = range(max(value for _, value in self.words) + 1)


class Choice(Control):
    """A plug or rotary switch. It holds the index of the position typed last; a new game selects 0.

    On a wired panel only the positions in `wired` have contacts, if that is given.
    """

    def __init__(
        self, positions: Sequence[str], about: str, *, shown: State | None = None, wired: Sequence[str] = ()
    ) -> None:
        super().__init__(((word, index) for index, word in enumerate(positions)), about)
        self.positions = list(positions)
        self.contacts = [self.positions.index(position) for position in wired or positions]
        self.shown = shown or State(self.positions)
        self.shape = self.shown.shape


def as_typed(word: str) -> str:
    """With each arrow as the escape sequence that a terminal sends."""
    sequences = {arrow: f"\x1b[{letter}" for arrow, letter in zip(ARROWS, "ABCD", strict=True)}
    return word.translate(str.maketrans(sequences))


def spell(controls: Iterable[Control], say: Callable[[str], str] = str) -> str:
    """The keys of these controls in a few characters: `space`, `1-9`, `a1..h8`."""
    controls = list(controls)
    if hint := controls[0].hint:
        return say(hint)
    words = [word for control in controls for word, _ in control.words]
    if len(words) > 2 and all(len(word) == 1 for word in words):
        is_a_run = all(ord(after) == ord(before) + 1 for before, after in pairwise(words))
        if is_a_run:
            return f"{words[0]}-{words[-1]}"
    if len(words) > 8:
        return f"{words[0]}..{words[-1]}"
    return "/".join(say(KEY_NAMES.get(word, word)) for word in words)
