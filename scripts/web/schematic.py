"""A machine's sheet as part of its page, with places to point at and to press."""

from xml.etree.ElementTree import Element, fromstring

from ...hdl.language import _
from ...hdl.panel import Panel
from ...hdl.relays.drawing import Schematic
from ...hdl.relays.schematic import render
from ...hdl.relays.schematic import sheet as drawn
from ...hdl.relays.schematic.symbols import REACH, drops, extent
from .controls import keys_of
from .instruments import icon_button
from .markup import tag

MARGIN = 4  # Around a symbol.
GLOW = 18  # The radius of a lamp's light.
STUD_REACH = 11  # Above and below a bank's stud.


def drawing(panel: Panel, schematic: Schematic, sheet: drawn.Sheet) -> Element:
    svg = _inline(render(sheet))
    svg.attrib |= {"role": "group", "aria-label": _("Schematic")}
    groups = [group for group in svg if "element" in group.get("class", "").split()]
    handles = _Handles(panel, schematic)
    for group, element in zip(groups, sheet.elements, strict=True):
        if element.symbol == "lamp":
            group.insert(0, tag("circle.glow", cx=element.centre.x, cy=element.centre.y, r=GLOW))
        elif element.owner:
            group.insert(0, _halo(element))
        if element.owner in schematic.controls:
            group.extend(handles.of(element))

    usual = _("Thick wires carry current. Press a button or a switch, or point at a coil to find its contacts.")
    after_short = _("The broken line is the path of the short circuit that blew the fuse.")
    advice = tag("span.advice", tag("span.usual", usual), tag("span.after-short", after_short))
    zoom = tag(
        "span.zoom",
        icon_button("smaller", "−", _("Make the schematic smaller")),
        icon_button("larger", "+", _("Make the schematic larger")),
        tag("button.whole-sheet", _("Whole sheet")),
    )
    return tag("div.drawing", tag("div.bar", advice, zoom), tag("div.viewport", svg))


def _inline(document: str) -> Element:
    """HTML needs no namespace and no indentation, and would show the title as a tooltip everywhere."""
    svg = fromstring(document)
    for element in svg.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.tail = None
        if len(element):
            element.text = None
    for title in svg.findall("title"):
        svg.remove(title)
    return svg


def _box(element: drawn.Element) -> dict[str, int]:
    above, below = extent(element.symbol, element.marks)
    x, y = element.centre
    if element.direction.y:
        return {"x": x - above - MARGIN, "y": y - REACH, "width": above + below + 2 * MARGIN, "height": 2 * REACH}
    height = above + max(below, drops(element)[-1] + MARGIN) + 2 * MARGIN
    return {"x": x - REACH, "y": y - above - MARGIN, "width": 2 * REACH, "height": height}


def _halo(element: drawn.Element) -> Element:
    halo = tag("rect.halo", rx=MARGIN, **_box(element))
    if element.symbol in ("relay", "selector"):
        meaning = _("The coil of {name}").format(name=element.owner)
        halo.attrib |= {"tabindex": "0", "role": "img", "aria-label": meaning}
    return halo


class _Handles:
    """Buttons that lie over the contacts of the controls. The Tab key stops at the first of those that do the same."""

    def __init__(self, panel: Panel, schematic: Schematic) -> None:
        self._panel, self._schematic = panel, schematic
        self._seen: set[tuple[str, int | None]] = set()

    def of(self, element: drawn.Element) -> list[Element]:
        if element.symbol != "bank":
            return [self._handle(element.owner, element.throws[0], _box(element))]
        handles = []
        for throw, drop in zip(element.throws, drops(element), strict=True):
            row = {"y": element.centre.y + drop - STUD_REACH, "height": 2 * STUD_REACH}
            handles.append(self._handle(element.owner, throw, _box(element) | row))
        return handles

    def _handle(self, owner: str, throw: drawn.Throw, box: dict[str, int]) -> Element:
        control = self._panel.controls[self._schematic.controls[owner]]
        handle = tag("rect.handle", role="button", rx=MARGIN, data_works=throw.branch, **box)
        handle.set("tabindex", "-1" if (owner, throw.position) in self._seen else "0")
        self._seen.add((owner, throw.position))

        if throw.position is None:
            name, word = owner, control.words[0][0]
        else:
            words = control.first_words()
            name, word = f"{owner}.{words[throw.position]}", words[throw.position]
            handle.set("data-leaves", keys_of(words[self._way_out(owner, throw.position)]))
        handle.set("data-types", keys_of(word))
        handle.set("aria-label", _("{name} on the schematic").format(name=name))
        return handle

    def _way_out(self, choice: str, position: int) -> int:
        """Where a second press takes a choice: to a position that has no contact to press, or else to the next."""
        circuit = self._schematic.circuit
        count = len(circuit.positions(choice))
        wired = {link.position for link in circuit.links if link.owner == choice}
        return next((spare for spare in range(count) if spare not in wired), (position + 1) % count)
