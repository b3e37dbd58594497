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
LABEL = 13  # Characters, at most.
TABLE_ROWS, TABLE_WIDTH = 18, 78  # What the other lines and the margin leave of 80 by 24.
FEWEST_COLUMNS, MOST_COLUMNS = 4, 11
MARK_WIDTH = len("[x] ")


def _label(text: str, width: int = LABEL) -> str:
    """Labels differ at their ends, so a long one loses its first words."""
    text = anyascii(text)
    while len(text) > width and (first_word := re.match(r".+?[ _](?=.)", text)):
        text = text[first_word.end() :]
    return text[-width:]


def _contact_table(contacts: list[Contact]) -> list[str]:
    """The picture's lines. More contacts get more and narrower columns."""
    columns = min(max(FEWEST_COLUMNS, ceil(len(contacts) / TABLE_ROWS)), MOST_COLUMNS)
    width = TABLE_WIDTH // columns - MARK_WIDTH
    cells = []
    for number, contact in enumerate(contacts):
        label = _label(contact.label, min(LABEL, width - 1)).ljust(width)
        escaped = label.replace("{", "{{").replace("}", "}}")
        cells.append(f"{{contact{number}}} {escaped}")
    return ["".join(cells[start : start + columns]) for start in range(0, len(cells), columns)]


class LampTest(Machine):
    """Lights each lamp in turn. While contact n is closed, it lights lamp n instead, and the first LED."""

    live_controls = True

    def __init__(self, pins: PinMap, baud: int) -> None:
        self._contacts, self._lights, self.baud = [*pins.contacts, *pins.buttons], pins.lights, baud
        super().__init__()
        contacts = [Contact(it.label, f"contact{at}", 1) for at, it in enumerate(self._contacts)]
        lights = [Light(it.label, "lamp", value=at) for at, it in enumerate(pins.lights)]
        split = len(pins.contacts)
        self.pins = replace(pins, contacts=contacts[:split], buttons=contacts[split:], lights=lights)

    def declare(self) -> Panel:
        lamps = [f"{at + 1}: {_label(it.label)}" for at, it in enumerate(self._lights)] or ["none"]
        rows = _contact_table(self._contacts)
        return Panel(
            title="LAMP TEST",
            rules="Walks every lamp, and shows every switch.",
            controls={f"contact{at}": Toggle(f"{at + 1:03}", "flip by number") for at in range(len(self._contacts))},
            indicators={"lamp": State(lamps, {it: Look(it, "yellow") for it in lamps}), "closed": Lamp()},
            picture="\n".join(["lighting lamp {lamp}    {closed} a contact is closed", "", *rows]),
            rows=1000,
        )

    def elaborate(self, platform: object) -> Module:
        m, count = Module(), max(1, len(self._lights))
        m.submodules.dwell = dwell = Timer(DWELL_MS)
        walked = Signal(range(count + 1))
        contacts = Cat(self.port(f"contact{at}") for at in range(len(self._contacts)))
        with m.If(dwell.done):
            m.d.sync += walked.eq(Mux(walked == count - 1, 0, walked + 1))
        m.d.comb += [dwell.tick.eq(self.tick), dwell.run.eq(~dwell.done), self.busy.eq(dwell.done)]
        m.d.comb += [self.ready.eq(~self.busy), self.closed.eq(contacts.any()), self.lamp.eq(walked)]
        for at, closed in enumerate(contacts):
            with m.If(closed):
                m.d.comb += self.lamp.eq(at % count)
        return m
