"""The wiring sheet: what is connected to each pin, as a drawing, a table and a parts list."""

from collections.abc import Iterator
from itertools import groupby
from math import ceil

from ..catalogue import Board
from .drawing import Block, Row, draw
from .pinmap import SHIFT_SIGNALS, PinMap

OHMS, LED_MA = 330, 4  # At 3.3 V, a red or yellow LED then takes half of the 8 mA that a pin may give.
# The pins of the 16-pin packages.
OUTPUTS_595 = list(zip(["QA", "QB", "QC", "QD", "QE", "QF", "QG", "QH"], [15, 1, 2, 3, 4, 5, 6, 7], strict=True))
INPUTS_165 = list(zip("HGFEDCBA", [6, 5, 4, 3, 14, 13, 12, 11], strict=True))  # In the order that they come out.


def sheet(title: str, board: Board, pins: PinMap) -> dict[str, bytes]:
    blocks = list(_blocks(pins))
    heading = f"{title}, on the {board.name}"
    notes = [*pins.notes, *(f"The board's button {at + 1} is {it.label}." for at, it in enumerate(pins.buttons))]
    notes.append(f"Everything runs at 3.3 V; never put 5 V on a pin. {board.header_note}")
    lines = [f"# {_plain(heading)}", "", "![The drawing](wiring.svg)", "", *(f"- {_plain(it)}" for it in notes)]
    lines += ["", "## Pins", "", "| On | Pin | FPGA pin | Is | Of |", "|---|---|---|---|---|"]
    for block in blocks:
        lines += [f"| {block.title} | {it.pin} | {it.package} | {it.kind} | {_plain(it.label)} |" for it in block.rows]
    lines += ["", "## Parts", "", "| Count | Part |", "|---|---|"]
    lines += [f"| {count} | {part} |" for count, part in _parts(pins) if count]
    drawing = draw(heading, blocks, notes, ohms=OHMS)
    return {"wiring.md": "\n".join([*lines, ""]).encode(), "wiring.svg": drawing.encode()}


def _plain(text: str) -> str:
    """Markdown takes a character reference as text."""
    return "".join(f"&#{ord(it)};" if it in "\\`*<>[]|&~!#" else it for it in text)


def _blocks(pins: PinMap) -> Iterator[Block]:
    if pins.wiring == "direct":
        ends = [("contact", it.label) for it in pins.contacts] + [("lamp", it.label) for it in pins.lights]
    else:
        ends = [("wire", it) for it in SHIFT_SIGNALS]
    for header, group in groupby(zip(pins.pins, ends, strict=True), lambda it: it[0].header):
        yield Block(header, [Row(pin.number, kind, label, pin.package) for pin, (kind, label) in group])
    if pins.wiring == "shift":
        yield from _chains(pins)


def _chains(pins: PinMap) -> Iterator[Block]:
    def wires(*ends: tuple[str, str]) -> list[Row]:
        return [Row(pin, "wire", net) for pin, net in ends]

    power = wires(("16 VCC", "3V3"), ("8 GND", "GND"))
    for number in range(chips := _chips(len(pins.contacts))):
        labels = [it.label for it in pins.contacts[8 * number :]]
        rows = [
            Row(f"{pin} {name}", "pulled-up contact", labels[at])
            if at < len(labels)
            else Row(f"{pin} {name}", "wire", "3V3")
            for at, (name, pin) in enumerate(INPUTS_165)
        ]
        rows += wires(("9 QH", f"switches {number + 1}" if number else "switch data"))
        rows += wires(("10 SER", f"switches {number + 2}" if number + 1 < chips else "3V3"))
        yield Block(
            f"74HC165 no. {number + 1}",
            rows + wires(("2 CLK", "clock"), ("1 SH/LD", "load"), ("15 INH", "GND")) + power,
        )
    for number in range(chips := _chips(len(pins.lights))):
        lights = zip(OUTPUTS_595, pins.lights[8 * number :], strict=False)
        rows = [Row(f"{pin} {name}", "lamp", light.label) for (name, pin), light in lights]
        rows += wires(("14 SER", f"lamps {number + 1}" if number else "lamp data"))
        rows += wires(("9 QH'", f"lamps {number + 2}")) * (number + 1 < chips)
        rows += wires(("11 SRCLK", "clock"), ("12 RCLK", "latch"), ("13 OE", "GND"), ("10 SRCLR", "3V3"))
        yield Block(f"74HC595 no. {number + 1}", rows + power)


def _chips(bits: int) -> int:
    return ceil(bits / 8)


def _parts(pins: PinMap) -> Iterator[tuple[int, str]]:
    contacts, lights = len(pins.contacts), len(pins.lights)
    yield contacts, "Button, switch or plug contact, between its pin and GND"
    yield lights, f"Red or yellow LED, cathode to GND: about {LED_MA} mA each, {LED_MA * lights} mA with all lit"
    yield (
        lights,
        f"Resistor, {OHMS} ohms, in series with each LED. Two LEDs on one pin take 680 each",
    )
    if pins.wiring == "shift":
        yield contacts, "Resistor, 10 kilohms, from a contact's input to 3V3"
        yield _chips(contacts), "74HC165"
        yield _chips(lights), "74HC595"
        yield _chips(contacts) + _chips(lights), "Capacitor, 100 nF, across each chip's supply"
        yield int(LED_MA * lights > 100), "A 3.3 V supply for the chips, with its GND joined to the board's"
    yield (
        _chips(lights),
        "Only for real bulbs: ULN2803. Each input takes the place of a resistor and LED. Each bulb (100 mA at most) "
        "goes from an output to the plus of the bulbs' own supply. "
        "Pin 9 joins that supply's ground and the board's GND",
    )
