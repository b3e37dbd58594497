"""Writes a sheet as SVG. docs/schematics.md lists the classes and attributes that a page can bring it alive by."""

from collections.abc import Iterable
from importlib.resources import files
from xml.etree import ElementTree
from xml.etree.ElementTree import Element as Tag
from xml.etree.ElementTree import SubElement

from .lettering import BOLD, SIZES
from .sheet import Element, Frame, Label, Point, Sheet, Text
from .symbols import ARROW, BLADE, PARKED, PIVOT, Circle, Pair, Polygon, Shape, arrow, drops, figure, miniature

RIGHTWARDS = Point(1, 0)


def render(sheet: Sheet) -> str:
    root = Tag("svg", {"xmlns": "http://www.w3.org/2000/svg", "class": "schematic"})
    root.attrib |= _attributes(width=sheet.width, height=sheet.height, viewBox=f"0 0 {sheet.width} {sheet.height}")
    _add(root, "title").text = _printable(sheet.title)
    _add(root, "style").text = files(__package__).joinpath("sheet.css").read_text(encoding="utf-8")
    _add(root, "rect", "paper", width=sheet.width, height=sheet.height)
    for frame in sheet.frames:
        _frame(root, frame)
    wires = _add(root, "g", "wires")
    for index, wire in enumerate(sheet.wires):
        (x1, y1), (x2, y2) = wire.start, wire.end
        _add(wires, "line", "wire", x1=x1, y1=y1, x2=x2, y2=y2, data_wire=index, data_node=wire.node)
    dots = _add(root, "g", "dots")
    for dot in sheet.dots:
        _add(dots, "circle", "dot", cx=dot.x, cy=dot.y, r=2.8)
    for label in sheet.labels:
        _label(root, label)
    for element in sheet.elements:
        _element(root, element)
    for reference in sheet.references:
        group = _add(root, "g", f"reference {reference.symbol or ''}", data_owner=reference.owner)
        _shapes(group, miniature(reference.symbol) if reference.symbol else [], reference.at)
        _texts(group, [reference.text])
    _texts(root, sheet.texts)
    ElementTree.indent(root, " ")
    return ElementTree.tostring(root, encoding="unicode") + "\n"


def _printable(words: str) -> str:
    """A title comes from a file's name, which can hold characters that XML cannot."""
    return "".join(character if character.isprintable() else "\ufffd" for character in words)


def _attributes(**values: str | float) -> dict[str, str]:
    return {
        name.replace("_", "-"): _number(value) if isinstance(value, float) else str(value)
        for name, value in values.items()
    }


def _number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _add(parent: Tag, name: str, classes: str = "", /, **values: str | float) -> Tag:
    return SubElement(parent, name, ({"class": classes.strip()} if classes else {}) | _attributes(**values))


def _texts(parent: Tag, texts: Iterable[Text]) -> None:
    for text in texts:
        tag = _add(parent, "text", text.style, x=text.at.x, y=text.at.y, font_size=SIZES[text.style])
        tag.set("text-anchor", text.anchor)
        if text.style in BOLD:
            tag.set("font-weight", "bold")
        tag.text = _printable(text.words)


def _place(pair: Pair, origin: Point, direction: Point) -> Pair:
    """A symbol's top stays on top when it is mirrored, and goes to the left when it stands upright."""
    along, across = pair
    if direction.y:
        return origin.x + across, origin.y + along * direction.y
    return origin.x + along * direction.x, origin.y + across


def _shapes(parent: Tag, shapes: Iterable[Shape], origin: Point, direction: Point = RIGHTWARDS) -> None:
    for shape in shapes:
        if isinstance(shape, Circle):
            x, y = _place(shape.centre, origin, direction)
            _add(parent, "circle", shape.style, cx=x, cy=y, r=shape.radius)
        else:
            placed = (_place(pair, origin, direction) for pair in shape.points)
            points = " ".join(f"{_number(x)},{_number(y)}" for x, y in placed)
            _add(parent, "polygon" if isinstance(shape, Polygon) else "polyline", shape.style, points=points)


def _frame(parent: Tag, frame: Frame) -> None:
    group = _add(parent, "g", "frame")
    (left, top), (right, bottom) = frame.top_left, frame.bottom_right
    _add(group, "rect", x=left, y=top, width=right - left, height=bottom - top)
    _texts(group, [frame.text])


def _label(parent: Tag, label: Label) -> None:
    group = _add(parent, "g", f"label {label.kind}", data_node=label.node)
    terminal: Shape
    if label.kind == "rail":
        terminal = Circle((0, -3), 3)
    elif label.dangles:
        terminal = Circle((-3 if label.kind == "from" else 3, 0), 3)
    else:
        terminal = arrow(-ARROW if label.kind == "from" else 0)
    _shapes(group, [terminal], label.at)
    _texts(group, label.texts)


def _element(parent: Tag, element: Element) -> None:
    drawing = figure(element)
    group = _add(parent, "g", f"element {element.symbol} {element.marks.actuator}")
    if element.owner:
        group.set("data-owner", element.owner)
    _shapes(group, drawing.body, element.centre, element.direction)
    for throw, shapes, drop in zip(element.throws, drawing.throws, drops(element), strict=True):
        branch = _add(group, "g", "branch", data_branch=throw.branch, data_kind=throw.kind)
        if throw.position is not None:
            branch.set("data-position", str(throw.position))
        if drawing.wiper:
            branch.set("data-wiper", _slide(drop))
        _shapes(branch, shapes, element.centre, element.direction)
    if drawing.blade:
        _blade(group, element, *drawing.blade)
    if drawing.wiper:
        stops = {throw.position: drop for throw, drop in zip(element.throws, drops(element), strict=True)}
        wiper = _add(group, "g", "wiper", transform=_slide(stops.get(0, PARKED)), data_parked=_slide(PARKED))
        _shapes(wiper, drawing.wiper, element.centre, element.direction)
    _texts(group, element.texts)


def _slide(drop: int) -> str:
    return f"translate(0 {drop})"


def _blade(group: Tag, element: Element, resting: int, worked: int) -> None:
    """The blade turns about the origin of its own group. The attribute is for readers that know little CSS."""
    if element.is_worked:
        group.set("class", f"{group.get('class')} worked")
    x, y = _place((PIVOT, 0), element.centre, element.direction)
    axes = [*_place((1, 0), Point(0, 0), element.direction), *_place((0, 1), Point(0, 0), element.direction)]
    hinge = _add(group, "g", transform=f"matrix({' '.join(map(_number, [*axes, x, y]))})")
    angle = worked if element.is_worked else resting
    style = f"--resting:{resting}deg;--worked:{worked}deg"
    _add(hinge, "line", "blade", x2=BLADE, transform=f"rotate({angle})", style=style)
