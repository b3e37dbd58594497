"""What a board has on each pin of its chip. Most of it comes from amaranth-boards."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from amaranth.build import Pins, Resource, Subsignal

from ...boards.catalogue import Board

COLOURS = {"led_r": "red", "led_g": "green", "led_b": "blue"}
# What amaranth-boards leaves out. These LEDs light when their pin is low.
RGB_LEDS = {"icebreaker": {"39": "red", "40": "green", "41": "blue"}}
LED_COLOURS = {"icestick": {"95": "green"}, "nandland-go": dict.fromkeys(["56", "57", "59", "60"], "green")}


@dataclass
class Soldered:
    """All by the package's pins. `leds` and `buttons` have the level at which each is lit, or pressed."""

    clock: str
    hz: Fraction
    rx: str = ""
    tx: str = ""
    names: dict[str, str] = field(default_factory=dict)
    leds: dict[str, int] = field(default_factory=dict)
    colours: dict[str, str] = field(default_factory=dict)
    buttons: dict[str, int] = field(default_factory=dict)

    def name(self, pin: str) -> str:
        return self.names.get(pin, f"pin{pin}")


def soldered_to(board: Board) -> Soldered:
    platform = board.platform()
    platform.add_resources(getattr(platform, "break_off_pmod", []))  # The iCEBreaker's, until it is snapped off.
    connectors = {
        f"{kind}_{number}:{place}": pin
        for (kind, number), connector in platform.connectors.items()
        for place, pin in connector.mapping.items()
    }
    soldered = Soldered(
        board.clock_pin, Fraction(round(platform.default_clk_frequency)), colours=LED_COLOURS.get(board.name, {}).copy()
    )

    for (kind, number), resource in platform.resources.items():
        stem = {"uart": "", platform.default_clk: "clk"}.get(kind, f"{kind}{number}")
        for name, pin, is_inverted in _pins(resource, stem):
            pin = connectors.get(pin, pin)
            soldered.names.setdefault(pin, name)
            if kind == "led" or kind in COLOURS:
                soldered.leds[pin] = int(not is_inverted)
            if kind in COLOURS:
                soldered.colours[pin] = COLOURS[kind]
            if kind == "button":
                soldered.buttons[pin] = int(not is_inverted)
            if name in ("rx", "tx"):
                setattr(soldered, name, pin)
    for pin, colour in RGB_LEDS.get(board.name, {}).items():
        soldered.names[pin] = f"rgb_{colour}"
        soldered.leds[pin] = 0
        soldered.colours[pin] = colour
    for place, pin in connectors.items():
        soldered.names.setdefault(pin, place.replace("_", "").replace(":", "_"))
    return soldered


def _pins(part: Resource | Subsignal, name: str) -> Iterator[tuple[str, str, bool]]:
    """Each pin's name, such as `led0` or `vga0_r[2]`, its place, and whether it is active low."""
    for io in part.ios:
        if isinstance(io, Subsignal):
            yield from _pins(io, f"{name}_{io.name}".removeprefix("_"))
        elif isinstance(io, Pins):
            for index, pin in enumerate(io.names):
                yield f"{name}[{index}]" if len(io.names) > 1 else name, pin, io.invert
