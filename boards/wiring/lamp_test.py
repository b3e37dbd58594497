"""A stand-in machine on the same pins, for finding wiring mistakes."""

import re
from dataclasses import replace
from math import ceil

from amaranth import Cat, Module, Mux, Signal
from anyascii import anyascii

from ...hdl.console.contacts import Contact
from ...hdl.panel import Lamp, Look, Machine, Panel, State, Toggle
from ...hdl.parts.timer import Timer
from .fittings import Light
from .pinmap import PinMap

DWELL_MS = 500
LONGEST_LABEL = 13
TABLE_ROWS, TABLE_WIDTH = 18, 78  # What the other lines and the margin leave of 80 by 24.
FEWEST_COLUMNS, MOST_COLUMNS = 4, 11
MARK_WIDTH = len("[x] ")


def _label(text: str, width: int = LONGEST_LABEL) -> str:
    """Labels differ at their ends, so a long one loses its first words."""
    text = anyascii(text)
    while len(text) > width and (first_word := re.match(r".+?[ _](?=.)", text)):
        text = text[first_word.end() :]
    return text[-width:]


def _contact_table(contacts: list[Contact]) -> list[str]:
    """The picture's lines. More contacts get more and narrower columns."""
    needed = ceil(len(contacts) / TABLE_ROWS)
    columns = min(max(FEWEST_COLUMNS, needed), MOST_COLUMNS)
    width = TABLE_WIDTH // columns - MARK_WIDTH
    cells = []
    for number, contact in enumerate(contacts):
        label = _label(contact.label, min(LONGEST_LABEL, width - 1)).ljust(width)
        escaped = label.replace("{", "{{").replace("}", "}}")
        cells.append(f"{{contact{number}}} {escaped}")
    return ["".join(cells[start : start + columns]) for start in range(0, len(cells), columns)]


class LampTest(Machine):
    """Lights each lamp in turn. While contact n is closed, it lights lamp n instead, and the first LED.

    Its controls are a toggle `contact<n>` for each contact. `lamp` is the number of the lamp that is lit, and
    `closed` is high while any contact is. `pins` puts these where the real machine has its own.
    """

    live_controls = True

    def __init__(self, pins: PinMap, baud: int) -> None:
        self.baud = baud
        self._contacts = [*pins.contacts, *pins.buttons]
        self._lights = pins.lights
        self._toggles = [f"contact{number}" for number in range(len(self._contacts))]
        super().__init__()
        contacts = [Contact(real.label, name, 1) for real, name in zip(self._contacts, self._toggles, strict=True)]
        lights = [Light(real.label, "lamp", value=number) for number, real in enumerate(pins.lights)]
        first_button = len(pins.contacts)
        self.pins = replace(pins, contacts=contacts[:first_button], buttons=contacts[first_button:], lights=lights)

    def declare(self) -> Panel:
        lamps = [f"{number}: {_label(light.label)}" for number, light in enumerate(self._lights, 1)] or ["none"]
        looks = {lamp: Look(lamp, "yellow") for lamp in lamps}
        rows = _contact_table(self._contacts)
        return Panel(
            title="LAMP TEST",
            rules="Walks every lamp, and shows every switch.",
            controls={name: Toggle(f"{number:03}", "flip by number") for number, name in enumerate(self._toggles, 1)},
            indicators={"lamp": State(lamps, looks), "closed": Lamp()},
            picture="\n".join(["lighting lamp {lamp}    {closed} a contact is closed", "", *rows]),
            rows=1000,  # No limit: a panel with very many contacts may outgrow a terminal.
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        lamps = max(1, len(self._lights))
        m.submodules.dwell = dwell = Timer(DWELL_MS)
        walked = Signal(range(lamps + 1))
        contacts = Cat(self.port(name) for name in self._toggles)
        with m.If(dwell.done):
            m.d.sync += walked.eq(Mux(walked == lamps - 1, 0, walked + 1))
        m.d.comb += [
            dwell.tick.eq(self.tick),
            dwell.run.eq(~dwell.done),  # A cycle's rest starts it again.
            self.busy.eq(dwell.done),
            self.ready.eq(~self.busy),
            self.closed.eq(contacts.any()),
            self.lamp.eq(walked),
        ]
        for number, closed in enumerate(contacts):
            with m.If(closed):
                m.d.comb += self.lamp.eq(number % lamps)
        return m
