"""The symbols of IEC 60617, as shapes.

Each is drawn about its centre, lying along the x axis with its pivot, common or anode on the left. A blade turns
clockwise when it is worked, except in a change-over that has its make contact on top.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .sheet import Element, Marks, Symbol

REACH = 20  # From the centre to a terminal.
ARROW = 9  # The length of a label's arrow.
PIVOT, BLADE, TILT = -11, 26, 24  # The blade's place and length, and its degrees from the line when it is at rest.
PARKED = -18  # Where a wiper stands, from the first throw, at a position that is not wired.
COIL, FIELD = 13, 8  # Half a coil's height, and the height of the field that marks it as slow.

Pair = tuple[float, float]


class Line(NamedTuple):
    points: Sequence[Pair]
    style: str = ""


class Polygon(NamedTuple):
    points: Sequence[Pair]
    style: str = ""


class Circle(NamedTuple):
    centre: Pair
    radius: float
    style: str = ""


Shape = Line | Polygon | Circle


@dataclass
class Figure:
    body: list[Shape] = field(default_factory=list)
    throws: list[list[Shape]] = field(default_factory=list)  # What belongs to one branch alone.
    blade: tuple[int, int] | None = None  # Its angle at rest, and worked.
    wiper: list[Shape] = field(default_factory=list)  # On the first throw.


def extent(symbol: Symbol, marks: Marks) -> tuple[int, int]:
    """How far a symbol reaches above and below the wire of its first throw."""
    if symbol in ("relay", "selector"):
        return COIL + FIELD * marks.slow_operate, COIL + FIELD * marks.slow_release
    if symbol in ("make", "break", "change"):
        is_marked = marks != Marks()
        above = (25 if symbol == "make" else 15) if is_marked else (12 if symbol == "make" else 2)
        return above, {"make": 2, "break": 18, "change": 24}[symbol]
    if symbol == "bank":
        return -_bar_top(marks) + (18 if marks.actuator else 4), 4
    return {"lamp": (11, 11), "diode": (8, 8), "resistor": (6, 6)}[symbol]


def figure(element: Element) -> Figure:
    match element.symbol:
        case "make" | "break" | "change":
            return _contact(element)
        case "bank":
            return _bank(element)
        case "relay" | "selector":
            return Figure(throws=[_leads(7) + _coil(element.marks)])
        case "lamp":
            arm = 11 / math.sqrt(2)
            cross = [Line([(-arm, -arm), (arm, arm)]), Line([(-arm, arm), (arm, -arm)])]
            return Figure(throws=[[*_leads(11), Circle((0, 0), 11, "body"), *cross]])
        case "diode":
            triangle = Polygon([(-7, -8), (7, 0), (-7, 8)])
            return Figure(throws=[[*_leads(0), triangle, Line([(7, -8), (7, 8)])]])
        case "resistor":
            return Figure(throws=[[*_leads(15), _box(15, -6, 6, "body")]])


def drops(element: Element) -> list[int]:
    """How far each throw is below the first."""
    return [max(point.y for point in throw.terminals) - element.centre.y for throw in element.throws]


def miniature(symbol: Symbol) -> list[Shape]:
    """For a contact list."""
    match symbol:
        case "make":
            return [Line([(-10, 2), (-5, 2), (4, -3)]), Line([(4, 2), (10, 2)])]
        case "break":
            return [Line([(-10, -2), (-5, -2), (6, 3)]), Line([(3, 4), (3, -2), (10, -2)])]
        case "change":
            return [Line([(-10, 0), (-5, 0), (5, -2)]), Line([(3, 0), (3, -4), (10, -4)]), Line([(3, 4), (10, 4)])]
        case _:
            return [Line([(-10, 0), (-2, 0)]), *(Circle((x, 0), 1.3) for x in (0, 4.5, 9))]


def arrow(tail: float) -> Polygon:
    return Polygon([(tail, -4), (tail + ARROW, 0), (tail, 4)], "solid")


def _leads(inner: float) -> list[Shape]:
    return [Line([(-REACH, 0), (-inner, 0)], "lead"), Line([(REACH, 0), (inner, 0)], "lead")]


def _box(half_width: float, top: float, bottom: float, style: str = "") -> Polygon:
    return Polygon([(-half_width, top), (half_width, top), (half_width, bottom), (-half_width, bottom)], style)


def _coil(marks: Marks) -> list[Shape]:
    shapes: list[Shape] = [_box(7, -COIL, COIL, "body")]
    if marks.slow_operate:
        top = -COIL - FIELD
        shapes += [_box(7, top, -COIL), Line([(-7, top), (7, -COIL)]), Line([(-7, -COIL), (7, top)])]
    if marks.slow_release:
        shapes.append(_box(7, COIL, COIL + FIELD, "solid"))
    return shapes


def _contact(element: Element) -> Figure:
    first = element.throws[0]
    marks = element.marks
    throws: list[list[Shape]]
    if first.kind == "break":
        throws = [[Line([(REACH, 0), (9, 0), (9, 11)], "lead")]]
        angles = (TILT, TILT + 20)
    elif first.position is None or element.symbol == "change":
        throws = [[Line([(REACH, 0), (11, 0)], "lead")]]
        angles = (-TILT, -3)
    else:  # It may be closed at rest, and the stud shows that it is there.
        throws = [[Line([(REACH, 0), (15, 0)], "lead"), Circle((12, 0), 3)]]
        angles = (-TILT, -9)
    if element.symbol == "change":
        drop = drops(element)[1]
        if first.kind == "break":
            throws.append([Line([(REACH, drop), (15, drop), (15, 20), (4, 20)], "lead")])
            angles = (TILT, TILT + 26)
        else:
            throws.append([Line([(REACH, drop), (7, drop), (7, 8)], "lead")])
            angles = (TILT + 8, 3)
            marks = Marks(marks.actuator, slow_operate=marks.slow_release, slow_release=marks.slow_operate)
    middle = -PIVOT * math.tan(math.radians(angles[element.is_worked]))
    top = -extent(element.symbol, marks)[0]
    return Figure([Line([(-REACH, 0), (PIVOT, 0)], "lead"), *_actuator(marks, middle, top)], throws, angles)


def _actuator(marks: Marks, blade: float, top: float) -> list[Shape]:
    """What stands on the blade: a control's handle, or the parachute of a delayed contact."""
    link = Line([(0, top), (0, blade)], "link")
    match marks.actuator:
        case "button":
            return [link, Line([(-6, top + 4), (-6, top), (6, top), (6, top + 4)])]
        case "switch":
            detent = [(0, top), (0, top + 4), (-5, top + 7), (0, top + 10), (0, blade)]
            return [Line(detent, "thin"), Line([(-6, top), (6, top)])]
        case "choice":
            return _knob(0, top, blade)
    if not (marks.slow_operate or marks.slow_release):
        return []
    # The parachute drags when the blade moves towards the centre of its arc.
    angles = [step * math.pi / 8 for step in range(9)]
    arc = [(6 * math.cos(angle), 5 * math.sin(angle)) for angle in angles]
    shapes: list[Shape] = [Line([(x, top + 5 * marks.slow_release), (x, blade)], "thin") for x in (-1.5, 1.5)]
    if marks.slow_release:
        shapes.append(Line([(x, top + y) for x, y in arc]))
    if marks.slow_operate:
        shapes.append(Line([(x, top + 5 * marks.slow_release + 5 - y) for x, y in arc]))
    return shapes


def _knob(x: float, top: float, bottom: float) -> list[Shape]:
    handle = [(x - 6, top + 6), (x - 6, top + 3), (x + 6, top + 3), (x + 6, top)]
    return [Line([(x, top + 3), (x, bottom)], "link"), Line(handle)]


def _bar_top(marks: Marks) -> int:
    return PARKED if marks.spare_stud else -10


def _bank(element: Element) -> Figure:
    """A collector bar, a stud for each position, and a wiper that slides between them."""
    bar, stud = -14, 9
    heights = drops(element)
    top = _bar_top(element.marks)
    body: list[Shape] = [Line([(-REACH, 0), (bar, 0)], "lead"), Line([(bar, top), (bar, heights[-1])], "bar")]
    if element.marks.spare_stud:
        body.append(Circle((stud, PARKED), 3))
    if element.marks.actuator:
        body += _knob(bar, -extent("bank", element.marks)[0], top)
    throws: list[list[Shape]] = [[Line([(REACH, y), (stud + 3, y)], "lead"), Circle((stud, y), 3)] for y in heights]
    return Figure(body, throws, wiper=[Line([(bar, 0), (-3, 0)]), arrow(stud - 3 - ARROW)])
