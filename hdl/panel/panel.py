"""The front panel: controls, indicators and their picture, checked for clashes."""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import cast

from anyascii import anyascii

from ..errors import BadInput, suggest
from .captions import Caption, CaptionTable
from .controls import Button, Control, Keypad, spell
from .indicators import Grid, Indicator, Lamp, Raw, RawGrid, Reading, Scalar, State
from .layout import Layout
from .look import Look, in_ascii
from .phrase import Phrase
from .picture import Line, Picture, lay_out, width

COLUMNS = 79  # The 80th makes some terminals wrap.
MARGIN = Look(" ")
LEGEND_GAP = Look("   ")
NEW_GAME = Phrase("new game")
RESERVED = {"tick", "busy", "ready", "new_game", "clk", "rst"}


class Panel:
    """Everything that a machine shows to the world.

    `rules` are a few paragraphs, of which the first is a one-line summary. `picture` is the screen
    between the title and the key legend, with `{name}` for each indicator; a toggle or choice that
    it shows becomes an indicator too. `leds` are for the board's own LEDs, each a lamp's name or
    `state=value`; by default they follow the first lamps. The screen has at most `rows` lines.
    `ports` gives identifiers, for the ports and the picture, to names that are none. With `chords`,
    the held buttons typed between `[` and `]` close together. `new_game` says what `r` does.
    `captions` are placed by their names, as indicators are.

    For the web page, a `layout` takes the picture's place, and `labels` give things other names than their own.
    `inner` describes signals inside the machine, by their paths, so that the layout can show them too.
    """

    def __init__(
        self,
        *,
        title: str,
        rules: str | Sequence[str],
        controls: Mapping[str, Control],
        indicators: Mapping[str, Indicator],
        picture: str,
        leds: Sequence[str] | None = None,
        rows: int = 24,
        ports: Mapping[str, str] = {},
        chords: bool = False,
        new_game: str = NEW_GAME,
        captions: Mapping[str, Caption] = {},
        layout: Layout | None = None,
        labels: Mapping[str, str] = {},
        inner: Mapping[str, Scalar] = {},
    ) -> None:
        self.title = title
        self.paragraphs = textwrap.dedent(rules).strip().split("\n\n") if isinstance(rules, str) else list(rules)
        names = [*controls, *indicators, *captions]
        self.ports = {name: ports.get(name, name) for name in [*names, "new_game"]}
        _check_names([self.ports[name] for name in names])
        self.controls = {**controls, "new_game": Button("r", new_game)}
        self.chords: Keypad | None = None
        self._keyed = dict(self.controls)  # All that has keys, by its name in a message.
        if chords:
            self.chords = Keypad("[]", Phrase("press together the buttons typed in between"), hint="[ ]")
            self._keyed["a chord"] = self.chords
        _check_keys(self._keyed)
        self.outputs = dict(indicators)

        shown_controls = {name: control.shown for name, control in controls.items() if control.shown}
        printable = {**indicators, **shown_controls}
        self.showable: dict[str, Indicator] = {**inner, **printable}  # On the page.
        self.captions = {name: CaptionTable(caption, self.showable) for name, caption in captions.items()}
        self.layout, self.labels = layout, dict(labels)
        self._check_layout([*labels, *(layout.names() if layout else [])])

        # The printer cannot see `inner` signals, so a caption that needs one is for the page alone.
        printed = {name: table for name, table in self.captions.items() if table.sources.keys() <= printable.keys()}
        self.body = lay_out(textwrap.dedent(picture).strip("\n"), {**printable, **printed}, self.ports)
        heading = Look(in_ascii(title, COLUMNS - 1), "white")
        lines: list[Line] = [[heading], [], *self.body, [], *self._legend_lines()]
        self.picture = Picture([MARGIN, *line] if line else [] for line in lines)
        _check_size(self.picture, rows)

        shown = self.picture.shown_names()
        if missing := [name for name in indicators if name not in shown]:
            raise BadInput(f"the picture does not show {missing[0]}; put {{{missing[0]}}} in it")
        self.indicators: dict[str, Indicator] = {name: printable[name] for name in printable if name in shown}
        if leds is None:
            leds = [name for name, indicator in indicators.items() if isinstance(indicator, Lamp)]
        self.leds = self._leds(leds)

    @property
    def rules(self) -> str:
        return "\n\n".join(self.paragraphs)

    @property
    def summary(self) -> str:
        return self.rules.partition("\n")[0]

    @property
    def keys(self) -> set[str]:
        """Every character that means something."""
        words = (word for control in self._keyed.values() for word, _ in control.words)
        return set("".join(words))

    @property
    def held_buttons(self) -> list[str]:
        """The buttons whose port is high for as long as they are down."""
        return [name for name, control in self.controls.items() if isinstance(control, Button) and not control.pulses]

    def legend(self, say: Callable[[str], str] = str) -> dict[str, str]:
        """What each key does, with each phrase as `say` has it. Controls that do the same share an entry."""
        groups: dict[str, list[Control]] = {}
        for control in self._keyed.values():
            groups.setdefault(control.about, []).append(control)
        return {spell(group, say): say(about) for about, group in groups.items()}

    def reading(self, name: str, raw: Raw) -> Reading:
        indicator = self.indicators[name]
        if isinstance(indicator, Grid):
            return indicator.reading(cast(RawGrid, raw))
        return indicator.reading(cast(int, raw))

    def _check_layout(self, names: Sequence[str]) -> None:
        known = {**self.controls, **self.showable, **self.captions}
        for name in names:
            if name not in known:
                raise BadInput(f"the layout or a label names {name!r}, which is not declared; {suggest(name, known)}")

    def _legend_lines(self) -> list[Line]:
        lines: list[Line] = [[]]
        for spelt, about in self.legend().items():
            keys = _keys_in_ascii(spelt)
            meaning = in_ascii(about, COLUMNS - len(keys) - 2)
            entry: Line = [Look(keys, "green"), Look(f" {meaning}", "grey")]
            longer: Line = [*lines[-1], LEGEND_GAP, *entry]
            if not lines[-1]:
                lines[-1] = entry
            elif sum(map(width, [MARGIN, *longer])) <= COLUMNS:
                lines[-1] = longer
            else:
                lines.append(entry)
        return lines

    def _leds(self, specs: Sequence[str]) -> list[tuple[str, int]]:
        """The indicator behind each LED, and the raw value that lights it."""
        choices = {name: (name, 1) for name, indicator in self.indicators.items() if isinstance(indicator, Lamp)}
        for name, indicator in self.indicators.items():
            if isinstance(indicator, State):
                choices |= {f"{name}={word}": (name, raw) for raw, word in indicator.words.items()}
        for spec in specs:
            if spec not in choices:
                raise BadInput(f"an LED cannot show {spec!r}; {suggest(spec, choices)}")
        return [choices[spec] for spec in specs]


def _keys_in_ascii(keys: str) -> str:
    """The console cannot print `ы`, so it shows `~y`."""
    return "".join(key if key.isascii() else f"~{anyascii(key)}" for key in keys)


def _check_names(names: list[str]) -> None:
    for name, count in Counter(names).items():
        if name in RESERVED or count > 1:
            raise BadInput(f"the name {name} is taken; give each control and indicator its own")
        if not re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name):
            raise BadInput(f"{name!r} cannot name a port; use letters, digits and underscores")


def _check_keys(controls: Mapping[str, Control]) -> None:
    """No word may begin another. Once they are sorted, any that does is followed by one that it begins."""
    words = sorted((word, name) for name, control in controls.items() for word, _ in control.words)
    for (word, name), (longer, other) in pairwise(words):
        if word == longer:
            raise BadInput(f"the key {word!r} works both {name} and {other}; give each its own")
        if longer.startswith(word):
            raise BadInput(f"typing {longer!r} for {other} would first give {word!r} for {name}; rename one")


def _check_size(picture: Picture, rows: int) -> None:
    if len(picture.lines) > rows:
        raise BadInput(f"the screen, with title and keys, has {len(picture.lines)} lines; the limit is {rows}")
    for number, line in enumerate(picture.lines, 1):
        if (columns := sum(map(width, line))) > COLUMNS:
            raise BadInput(f"line {number} of the screen has {columns} columns; the limit is {COLUMNS}")
