"""Which contact and light goes on which pin. The bitstream and the wiring sheet are both made from this."""

from dataclasses import dataclass, field

from amaranth.build import Platform

from ...hdl.console.contacts import Contact
from ...hdl.errors import BadInput, Failure, suggest
from ...hdl.panel import Panel
from ..catalogue import Board
from .fittings import Light, contacts_of, lights_of, shares_with

WIRINGS = ("none", "direct", "shift")
SHIFT_SIGNALS = ("clock", "latch", "lamp data", "load", "switch data")


@dataclass(frozen=True)
class Pin:
    header: str
    number: str  # On the header.
    package: str  # On the FPGA.


@dataclass(frozen=True)
class PinMap:
    """`pins` are, in order, the contacts and then the lights if `direct`, and `SHIFT_SIGNALS` if `shift`."""

    wiring: str
    buttons: list[Contact]  # The board's own.
    contacts: list[Contact] = field(default_factory=list)
    lights: list[Light] = field(default_factory=list)
    pins: list[Pin] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # For the wiring sheet: what has no pin.


def numbered(platform: Platform, resource: str) -> list[int]:
    """The numbers of a board's LEDs or buttons."""
    return [number for name, number in platform.resources if name == resource]


def pin_map(panel: Panel, board: Board, wiring: str) -> PinMap:
    if wiring not in WIRINGS:
        raise BadInput(f"there is no wiring {wiring!r}; {suggest(wiring, WIRINGS)}")
    platform = board.platform()
    contacts, lights, pins = contacts_of(panel), lights_of(panel), header_pins(board)
    buttons = _push_buttons(panel, contacts)[: len(numbered(platform, "button"))]
    if wiring == "none":
        return PinMap(wiring, buttons)

    notes = []
    if unwired := _unwired(panel, lights):
        notes.append(f"On the console's screen only: {', '.join(unwired)}.")
    if wiring == "shift":
        return PinMap(wiring, buttons, contacts, lights, pins[: len(SHIFT_SIGNALS)], notes)

    # Short of pins, give up what can be had in another way: first the lights that the LEDs show, then the new game.
    doubled = _on_leds(panel, lights, len(numbered(platform, "led")))
    if len(contacts) + len(lights) > len(pins) and doubled:
        lights = [light for light in lights if light not in doubled]
        notes.append(f"On the board's own LEDs only: {', '.join(light.label for light in doubled)}.")
    if len(contacts) + len(lights) > len(pins):
        *contacts, _new_game = contacts
        notes.append("A new game has no pin: type r on the console, or switch the board off and on.")
    needed = len(contacts) + len(lights)
    if needed > len(pins):
        raise Failure(
            f"the panel needs {needed} pins ({len(contacts)} contacts and {len(lights)} lamps), "
            f"and the {board.name} has {len(pins)}; use --wiring shift"
        )
    return PinMap(wiring, buttons, contacts, lights, pins[:needed], notes)


def _push_buttons(panel: Panel, contacts: list[Contact]) -> list[Contact]:
    """Those that a board's buttons can stand for, the new game first. A control that is `shown` keeps a position."""
    *others, new_game = contacts
    return [new_game, *(contact for contact in others if not panel.controls[contact.control].shown)]


def _unwired(panel: Panel, lights: list[Light]) -> list[str]:
    """The indicators that light nothing."""
    wired = {light.indicator for light in lights}
    return [name for name, indicator in panel.outputs.items() if name not in wired and not shares_with(indicator)]


def _on_leds(panel: Panel, lights: list[Light], leds: int) -> list[Light]:
    """Those that a board with so many LEDs shows as well."""
    shown = panel.leds[:leds]
    return [light for light in lights if (light.indicator, 1 if light.value is None else light.value) in shown]


def header_pins(board: Board) -> list[Pin]:
    """Those that a panel may use, in the order in which it takes them."""
    platform, clock_pin = board.platform(), board.clock_pin
    pins = []
    for header in board.headers:
        if header.connector:
            packages = platform.connectors[header.connector].mapping
        else:
            packages = {number: number for number in header.pins}
        for number in header.pins or packages:
            if packages[number] != clock_pin:
                pins.append(Pin(header.label, header.renumbered.get(number, number), packages[number]))
    return pins
