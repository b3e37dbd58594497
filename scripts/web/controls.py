"""Controls as HTML. Each button only types its keys: the cabinet gives them their meaning."""

from itertools import product
from xml.etree.ElementTree import Element

from ...hdl.language import _
from ...hdl.panel import DOWN, LEFT, RIGHT, SPACE, UP, Button, Choice, Grid, Keypad, Panel, Toggle
from ...hdl.panel.controls import ARROWS, KEY_NAMES, as_typed
from ...hdl.panel.phrase import translated
from .markup import tag
from .widgets import label, slot

MOST_POSITIONS = 14  # Two rows of buttons on a phone. A choice with more is a menu.


def keys_of(word: str) -> str:
    """For the attribute `data-types`, in which an escape character cannot stand."""
    return as_typed(word).encode().hex()


def control(panel: Panel, name: str) -> Element:
    part, text = panel.controls[name], label(panel, name)
    word = part.words[0][0]
    if isinstance(part, Toggle) and part.shown:
        face = slot(name, part.shown), tag("span.label", text)
        return tag("button.toggle", *face, data_types=keys_of(word), data_follows=name, aria_label=text)
    if isinstance(part, Button):
        role = "restart" if name == "new_game" else "chief" if word == SPACE else "usual"
        return tag(f"button.push.{role}", text, data_types=keys_of(word), data_follows=name)
    if isinstance(part, Choice) and len(part.positions) > MOST_POSITIONS:
        return _menu(name, part, text)
    return _pad(panel, name)


def unplaced_controls(panel: Panel, placed: set[str]) -> list[Element]:
    """The controls that are neither `placed` nor worked by a grid's squares. Settings between games come last."""
    grids = [grid for grid in panel.outputs.values() if isinstance(grid, Grid)]
    on_squares = {
        grid.keys(row, column).lower()
        for grid in grids
        if grid.keys
        for row, column in product(range(grid.rows), range(grid.columns))
    }
    playing: list[Element] = []
    settings: list[Element] = []
    for name, part in panel.controls.items():
        if name not in placed and on_squares.isdisjoint(dict(part.words)):
            is_setting = name == "new_game" or (isinstance(part, Toggle) and part.kept)
            (settings if is_setting else playing).append(control(panel, name))
    if not panel.chords:
        return [*playing, tag("div.settings", *settings)]
    latch, advice = _chord_latch()
    return [*playing, tag("div.settings", latch, *settings), advice]


def key_legend(panel: Panel) -> Element:
    entries = (tag("span", tag("kbd", keys), f" {about}") for keys, about in panel.legend(translated).items())
    return tag("p.keys", *entries)


def _chord_latch() -> tuple[Element, Element]:
    """One pointer cannot hold two buttons."""
    advice = _("Choose the buttons, then press “{latch}” again.").format(latch=_("several at once"))
    return tag("button.push.latch", _("several at once")), tag("p.chord", advice, role="status", hidden="")


def _menu(name: str, choice: Choice, text: str) -> Element:
    options = (tag("option", position, data_types=keys_of(position)) for position in choice.positions)
    menu = tag("select.menu", *options, data_selects=name, autocomplete="off")
    return tag("label.keypad", tag("span.label", text), menu)


def _pad(panel: Panel, name: str) -> Element:
    part, text = panel.controls[name], label(panel, name)
    words = part.first_words()
    faces = {word: word if word in ARROWS else KEY_NAMES.get(word, word) for word in words.values()}
    if isinstance(part, Choice):  # Its words are in lower case.
        faces |= {word: part.positions[value] for value, word in words.items() if word not in KEY_NAMES}
    shape = "row"
    if isinstance(part, Keypad) and part.faces:
        faces = dict(part.faces)
    elif set(faces) == set(ARROWS):
        faces, shape = {arrow: arrow for arrow in (UP, LEFT, RIGHT, DOWN)}, "cross"
    elif len(faces) == 10:
        shape = "digits"

    buttons = {word: tag("button", translated(face), data_types=keys_of(word)) for word, face in faces.items()}
    if isinstance(part, Choice):
        for value, word in words.items():
            buttons[word].attrib |= {"data-follows": name, "data-value": str(value)}
    pad = tag(f"div.pad.{shape}", *buttons.values(), role="group", aria_label=text or translated(part.about))
    return tag("div.keypad", tag("span.label", text), pad)
