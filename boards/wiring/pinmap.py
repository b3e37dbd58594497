"""Which contact and light goes on which pin. The bitstream and the wiring sheet are both made from this."""

from dataclasses import dataclass, field
from typing import Any

from amaranth.build import Pins

from ...hdl.console.contacts import Contact
from ...hdl.errors import BadInput, Failure, suggest
from ...hdl.panel import Panel
from ..catalogue import Board
from .fittings import Light, contacts_of, lights_of

WIRINGS = ("none", "direct", "shift")
SHIFT_SIGNALS = ("clock", "latch", "lamp data", "load", "switch data")


@dataclass(frozen=True)
class Pin:
    header: str
    number: str  # On the header.
    package: str


@dataclass(frozen=True)
class PinMap:
    """`pins` are, in order, the contacts and then the lights if `direct`, and `SHIFT_SIGNALS` if `shift`."""

    wiring: str
    buttons: list[Contact]  # The board's own.
    contacts: list[Contact] = field(default_factory=list)
    lights: list[Light] = field(default_factory=list)
    pins: list[Pin] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def numbered(platform: Any, resource: str) -> list[int]:
    return [number for name, number in platform.resources if name == resource]


def pin_map(panel: Panel, board: Board, wiring: str) -> PinMap:
    if wiring not in WIRINGS:
        raise BadInput(f"there is no wiring {wiring!r}; {suggest(wiring, WIRINGS)}")
    platform = board.platform()
    contacts, lights, pins = contacts_of(panel), lights_of(panel), header_pins(board)
    *others, new_game = contacts
    pushed = [it for it in others if not panel.controls[it.control].shown]
    buttons = [new_game, *pushed][: len(numbered(platform, "button"))]
    if wiring == "none":
        return PinMap(wiring, buttons)

    wired = {it.indicator for it in lights}
    unwired = [name for name, it in panel.outputs.items() if name not in wired and not getattr(it, "beside", "")]
    notes = [f"On the console's screen only: {', '.join(unwired)}."] * bool(unwired)
    if wiring == "shift":
        return PinMap(wiring, buttons, contacts, lights, pins[: len(SHIFT_SIGNALS)], notes)

    on_leds = panel.leds[: len(numbered(platform, "led"))]
    doubled = [it for it in lights if (it.indicator, 1 if it.value is None else it.value) in on_leds]
    if len(contacts) + len(lights) > len(pins) and doubled:
        lights = [it for it in lights if it not in doubled]
        notes.append(f"On the board's own LEDs only: {', '.join(it.label for it in doubled)}.")
    if len(contacts) + len(lights) > len(pins):
        contacts = others
        notes.append("A new game has no pin: type r on the console, or switch the board off and on.")
    if len(contacts) + len(lights) > len(pins):
        raise Failure(
            f"the panel needs {len(contacts) + len(lights)} pins ({len(contacts)} contacts and {len(lights)} lamps), "
            f"and the {board.name} has {len(pins)}; use --wiring shift"
        )
    return PinMap(wiring, buttons, contacts, lights, pins[: len(contacts) + len(lights)], notes)


def header_pins(board: Board) -> list[Pin]:
    platform = board.platform()
    clock = platform.lookup(platform.default_clk).ios[0]
    taken = clock.names if isinstance(clock, Pins) else []
    pins = []
    for header in board.headers:
        if header.connector:
            packages = platform.connectors[header.connector].mapping
        else:
            packages = {number: number for number in header.pins}
        for number in header.pins or packages:
            if packages[number] not in taken:
                pins.append(Pin(header.label, header.renumbered.get(number, number), packages[number]))
    return pins
