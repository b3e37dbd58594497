"""Turns a cell of the grid into an element or a label, with its text, and says how much room that takes."""

from dataclasses import dataclass, replace

from ..circuit import MINUS, PLUS, Circuit, Link
from .captions import Captions, arcs_of, is_slow, labelled_node, node_name, symbol_of
from .graph import SOURCE, Edge
from .lettering import text_width
from .sheet import Anchor, Element, Label, Marks, Point, Text, Throw
from .symbols import ARROW, REACH, extent

RIGHTWARDS, LEFTWARDS, DOWNWARDS, UPWARDS = Point(1, 0), Point(-1, 0), Point(0, 1), Point(0, -1)
NAME_HEIGHT, NOTE_HEIGHT = 18, 14
NARROWEST, PADDING, STUB = 72, 20, 16
UPRIGHT_HEIGHT, UPRIGHT_TEXT = 2 * REACH + 8, 32


@dataclass(frozen=True)
class Room:
    width: int
    above: int  # The first row's wire.
    below: int  # The last row's wire.


class LabelCell:
    def __init__(self, edge: Edge, captions: Captions) -> None:
        self._is_source = edge.tail == SOURCE
        self._node = labelled_node(edge)
        self._places = captions.places(edge)

    def room(self) -> Room:
        width = max(text_width(self._node, "node"), text_width(self._places, "note"))
        return Room(max(NARROWEST, STUB + ARROW + width + PADDING), 10, 6 + NOTE_HEIGHT)

    def label(self, left: int, right: int, y: int) -> Label:
        """An arrow on the wire's side of the column, with the text beyond it."""
        at = Point(right - STUB if self._is_source else left + STUB, y)
        x = at.x - ARROW - 4 if self._is_source else at.x + ARROW + 4
        anchor: Anchor = "end" if self._is_source else "start"
        texts = [Text(node_name(self._node), Point(x, y + 4), "node", anchor)]
        if self._places:
            texts.append(Text(self._places, Point(x, y + 17), "note", anchor))
        dangles = not self._places and self._node not in (PLUS, MINUS)
        return Label(self._node, at, "from" if self._is_source else "to", tuple(texts), dangles)


class SymbolCell:
    def __init__(self, edges: list[Edge], captions: Captions) -> None:
        self._edges = edges
        self._arcs = arcs_of(edges)
        self._symbol = symbol_of(edges)
        self._name = captions.name(edges)
        self._note = captions.note(edges)
        links = [arc.branch for arc in self._arcs if isinstance(arc.branch, Link)]
        self._positions = [captions.position(link) for link in links] if self._symbol == "bank" else []
        self._owner = links[0].owner if links else self._name
        self._marks = _marks(captions.circuit, self._owner)
        if self._symbol == "bank":
            positions = captions.circuit.positions(self._owner)
            self._marks = replace(self._marks, spare_stud=len(edges) < len(positions))
        self._above, self._below = extent(self._symbol, self._marks)

    def room(self) -> Room:
        width = self._text_width() + PADDING
        if self._symbol == "bank":
            width = max(width, 2 * (max(text_width(words, "note") for words in self._positions) + 20))
        note = NOTE_HEIGHT if self._note else 0
        return Room(max(NARROWEST, width), self._above + NAME_HEIGHT, self._below + note)

    def upright_width(self) -> int:
        """To the right of the channel, with room for the actuator of an upright in the next one."""
        return UPRIGHT_TEXT + self._text_width() + UPRIGHT_TEXT

    def element(self, x: int, heights: list[int]) -> Element:
        """Lying along the rows at these heights."""
        first, arc = self._edges[0], self._arcs[0]
        if len(self._edges) > 1 and first.fork:
            mirrored = first.fork.common == first.head
        else:
            mirrored = arc.branch.kind == "diode" and arc.backwards
        centre = Point(x, heights[0])
        ends = [
            (Point(x - REACH, y if mirrored else centre.y), Point(x + REACH, centre.y if mirrored else y))
            for y in heights
        ]
        texts = [
            Text(self._name, Point(x, centre.y - self._above - 7), "name"),
            Text(self._note, Point(x, centre.y + self._below + 12), "note"),
        ]
        if self._symbol == "bank":
            side = -14 if mirrored else 14
            for words, y in zip(self._positions, heights, strict=True):
                texts.append(Text(words, Point(x + side, y - 5), "note", "end" if mirrored else "start"))
        return self._element(centre, LEFTWARDS if mirrored else RIGHTWARDS, texts, ends)

    def upright(self, centre: Point, *, tail_on_top: bool) -> Element:
        top, bottom = Point(centre.x, centre.y - REACH), Point(centre.x, centre.y + REACH)
        x = centre.x + self._below + 6
        texts = [
            Text(self._name, Point(x, centre.y + 4), "name", "start"),
            Text(self._note, Point(x, centre.y + 17), "note", "start"),
        ]
        ends = [(top, bottom) if tail_on_top else (bottom, top)]
        points_up = self._symbol == "diode" and tail_on_top == self._arcs[0].backwards
        return self._element(centre, UPWARDS if points_up else DOWNWARDS, texts, ends)

    def _text_width(self) -> int:
        return max(text_width(self._name, "name"), text_width(self._note, "note"))

    def _element(self, centre: Point, direction: Point, texts: list[Text], ends: list[tuple[Point, Point]]) -> Element:
        """`ends` has the tail and the head of each edge."""
        throws = []
        for arc, (tail, head) in zip(self._arcs, ends, strict=True):
            position = arc.branch.position if isinstance(arc.branch, Link) else None
            throws.append(Throw(arc.index, arc.branch.kind, position, (head, tail) if arc.backwards else (tail, head)))
        written = tuple(text for text in texts if text.words)
        return Element(self._symbol, self._marks, self._owner, centre, direction, tuple(throws), written)


def _marks(circuit: Circuit, owner: str) -> Marks:
    if control := circuit.controls.get(owner):
        return Marks() if control.kind == "relay" else Marks(actuator=control.kind)
    if coil := circuit.loads.get(owner):
        return Marks(slow_operate=is_slow(coil, "pick"), slow_release=is_slow(coil, "drop"))
    return Marks()
