"""The wiring sheet: what is connected to each pin, as a drawing, a table and a parts list."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import ceil

from ..catalogue import Board
from .drawing import Block, Kind, Row, draw
from .pinmap import SHIFT_SIGNALS, PinMap

OHMS, LED_MA = 330, 4  # At 3.3 V, a red or yellow LED then takes half of the 8 mA that a pin may give.
MOST_BOARD_MA = 100  # That the LEDs may take from the board's own 3.3 V.
CHIP_BITS = 8
# The data pins of the 16-pin packages, by number and name. The inputs are in the order in which they are shifted out.
OUTPUTS_595 = ["15 QA", "1 QB", "2 QC", "3 QD", "4 QE", "5 QF", "6 QG", "7 QH"]
INPUTS_165 = ["6 H", "5 G", "4 F", "3 E", "14 D", "13 C", "12 B", "11 A"]
POWER = {"16 VCC": "3V3", "8 GND": "GND"}
MARKDOWN_SYNTAX = "\\`*<>[]|&~!#"


def sheet(title: str, board: Board, pins: PinMap) -> dict[str, bytes]:
    blocks = list(_blocks(pins))
    heading = f"{title}, on the {board.name}"
    notes = list(pins.notes)
    notes += [f"The board's button {number} is {button.label}." for number, button in enumerate(pins.buttons, 1)]
    notes.append(f"Everything runs at 3.3 V; never put 5 V on a pin. {board.header_note}")
    markdown = "".join(f"{line}\n" for line in _markdown(heading, blocks, notes, pins))
    drawing = draw(heading, blocks, notes, ohms=OHMS)
    return {"wiring.md": markdown.encode(), "wiring.svg": drawing.encode()}


def _markdown(heading: str, blocks: Sequence[Block], notes: Sequence[str], pins: PinMap) -> Iterator[str]:
    yield from [f"# {_plain(heading)}", "", "![The drawing](wiring.svg)", ""]
    for note in notes:
        yield f"- {_plain(note)}"
    yield from ["", "## Pins", "", "| On | Pin | FPGA pin | Is | Of |", "|---|---|---|---|---|"]
    for block in blocks:
        for row in block.rows:
            yield f"| {block.title} | {row.pin} | {row.package} | {row.kind} | {_plain(row.label)} |"
    yield from ["", "## Parts", "", "| Count | Part |", "|---|---|"]
    for count, part in _parts(pins):
        if count:
            yield f"| {count} | {part} |"


def _plain(text: str) -> str:
    """Markdown takes a character reference as text."""
    return "".join(f"&#{ord(character)};" if character in MARKDOWN_SYNTAX else character for character in text)


def _blocks(pins: PinMap) -> Iterator[Block]:
    yield from _headers(pins)
    if pins.wiring == "shift":
        yield from _input_chain([contact.label for contact in pins.contacts])
        yield from _output_chain([light.label for light in pins.lights])


def _headers(pins: PinMap) -> list[Block]:
    ends: list[tuple[Kind, str]]
    if pins.wiring == "direct":
        ends = [("contact", contact.label) for contact in pins.contacts]
        ends += [("lamp", light.label) for light in pins.lights]
    else:
        ends = [("wire", signal) for signal in SHIFT_SIGNALS]
    rows = defaultdict(list)
    for pin, (kind, label) in zip(pins.pins, ends, strict=True):
        rows[pin.header].append(Row(pin.number, kind, label, pin.package))
    return [Block(header, rows[header]) for header in rows]


def _input_chain(contacts: Sequence[str]) -> Iterator[Block]:
    """The first chip is nearest to the FPGA. An input that is left over is tied high, as an open contact is."""
    chips = _by_chip(contacts)
    for number, labels in enumerate(chips, 1):
        rows = [Row(pin, "pulled-up contact", label) for pin, label in zip(INPUTS_165, labels, strict=False)]
        nets = dict.fromkeys(INPUTS_165[len(labels) :], "3V3")
        nets["9 QH"] = "switch data" if number == 1 else f"switches {number}"
        nets["10 SER"] = "3V3" if number == len(chips) else f"switches {number + 1}"
        nets |= {"2 CLK": "clock", "1 SH/LD": "load", "15 INH": "GND"}
        yield Block(f"74HC165 no. {number}", rows + _wires(nets | POWER))


def _output_chain(lights: Sequence[str]) -> Iterator[Block]:
    chips = _by_chip(lights)
    for number, labels in enumerate(chips, 1):
        rows = [Row(pin, "lamp", label) for pin, label in zip(OUTPUTS_595, labels, strict=False)]
        nets = {"14 SER": "lamp data" if number == 1 else f"lamps {number}"}
        if number < len(chips):
            nets["9 QH'"] = f"lamps {number + 1}"
        nets |= {"11 SRCLK": "clock", "12 RCLK": "latch", "13 OE": "GND", "10 SRCLR": "3V3"}
        yield Block(f"74HC595 no. {number}", rows + _wires(nets | POWER))


def _wires(nets: dict[str, str]) -> list[Row]:
    return [Row(pin, "wire", net) for pin, net in nets.items()]


def _by_chip(labels: Sequence[str]) -> list[Sequence[str]]:
    return [labels[first : first + CHIP_BITS] for first in range(0, len(labels), CHIP_BITS)]


def _chips(bits: int) -> int:
    return ceil(bits / CHIP_BITS)


def _parts(pins: PinMap) -> Iterator[tuple[int, str]]:
    contacts, lights = len(pins.contacts), len(pins.lights)
    yield contacts, "Button, switch or plug contact, between its pin and GND"
    yield lights, f"Red or yellow LED, cathode to GND: about {LED_MA} mA each, {LED_MA * lights} mA with all lit"
    yield lights, f"Resistor, {OHMS} ohms, in series with each LED. Two LEDs on one pin take 680 each"
    if pins.wiring == "shift":
        yield contacts, "Resistor, 10 kilohms, from a contact's input to 3V3"
        yield _chips(contacts), "74HC165"
        yield _chips(lights), "74HC595"
        yield _chips(contacts) + _chips(lights), "Capacitor, 100 nF, across each chip's supply"
        if LED_MA * lights > MOST_BOARD_MA:
            yield 1, "A 3.3 V supply for the chips, with its GND joined to the board's"
    yield (
        _chips(lights),
        "Only for real bulbs: ULN2803. Each input takes the place of a resistor and LED. Each bulb (100 mA at most) "
        "goes from an output to the plus of the bulbs' own supply. "
        "Pin 9 joins that supply's ground and the board's GND",
    )
