"""A finished layout: what is drawn, and where. Lengths are CSS pixels, and y grows downwards."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..circuit import Instance

Symbol = Literal["make", "break", "change", "bank", "relay", "selector", "lamp", "diode", "resistor"]
Style = Literal["name", "note", "node", "rung", "rail", "part", "title"]
Anchor = Literal["start", "middle", "end"]


class Point(NamedTuple):
    x: int
    y: int


@dataclass(frozen=True)
class Text:
    words: str
    at: Point  # On the baseline.
    style: Style
    anchor: Anchor = "middle"


@dataclass(frozen=True)
class Wire:
    """A straight piece of one node. Wires and terminals connect where their ends coincide, and nowhere else."""

    node: str
    start: Point
    end: Point


@dataclass(frozen=True)
class Label:
    """Where a wire goes on under its node's name. All the labels of a node are connected. Each rail has one on top."""

    node: str
    at: Point
    kind: Literal["from", "to", "rail"]
    texts: tuple[Text, ...]
    dangles: bool = False  # The node has no other label.


@dataclass(frozen=True)
class Throw:
    """One branch of an element."""

    branch: int  # Its index in `Circuit.branches`.
    kind: str
    position: int | None
    terminals: tuple[Point, Point]  # In the order of the branch's `ends`.


@dataclass(frozen=True)
class Marks:
    """What qualifies the symbol of a coil or a contact."""

    actuator: str = ""  # For a contact that is worked by hand, the kind of control.
    slow_operate: bool = False
    slow_release: bool = False
    spare_stud: bool = False  # In a bank, it stands for all the positions that are not drawn.


@dataclass(frozen=True)
class Element:
    """One symbol. A change-over and a bank have several throws, which share one terminal."""

    symbol: Symbol
    marks: Marks
    owner: str  # What works a contact, or a load's own name. Diodes and resistors have none.
    centre: Point  # Of the first throw.
    direction: Point  # A unit step from the pivot, the common or the anode towards the other terminal.
    throws: tuple[Throw, ...]
    texts: tuple[Text, ...]

    @property
    def is_worked(self) -> bool:
        """Whether a contact is worked while the circuit is at rest, as those of a first position are."""
        return self.throws[0].position == 0


@dataclass(frozen=True)
class Reference:
    """A line of a coil's contact list: a small symbol, and the rungs that have such a contact."""

    owner: str
    symbol: Symbol | None  # None for a heading, or a line that runs on.
    at: Point
    text: Text


@dataclass(frozen=True)
class Frame:
    instance: Instance
    top_left: Point
    bottom_right: Point
    text: Text


@dataclass
class Sheet:
    title: str = ""
    width: int = 0
    height: int = 0
    elements: list[Element] = field(default_factory=list)
    wires: list[Wire] = field(default_factory=list)
    dots: list[Point] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)  # The title, the rung numbers and the notes.
