"""The boards. Their clocks, LEDs, buttons and pins come from amaranth-boards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING

from ..hdl.errors import BadInput, suggest
from .toolchain.families import ECP5, GOWIN, ICE40, Family
from .usb import programmers
from .usb.programmers import FT2232H, FTDI, Tool, UsbId

if TYPE_CHECKING:
    from amaranth.build import Platform

_ICE40_PROGRAMMERS = (programmers.ICEPROG, programmers.OPENFPGALOADER_ICE40)
PMOD_POWER = "On a PMOD socket, pins 5 and 11 are GND, 6 and 12 3V3."
MARKED_POWER = "Take GND and 3V3 from the pins so marked in the board's pinout."


@dataclass(frozen=True)
class Header:
    """A `connector` of amaranth-boards, or else package `pins` whose numbers are printed on the board."""

    label: str
    connector: tuple[str, int] | None = None
    pins: Sequence[str] = ()  # Of a connector, the ones to use, if not all.
    renumbered: Mapping[str, str] = field(default_factory=dict)  # Where the board's schematic differs.


@dataclass(frozen=True, eq=False)  # Compared and hashed by identity, so that a board can key a cache.
class Board:
    name: str
    platform_class: str  # In amaranth-boards, as module:Class.
    family: Family
    memory_bits: int  # In all its block RAMs.
    headers: Sequence[Header]  # A socket first.
    header_note: str = PMOD_POWER  # For the wiring sheet.
    programmers: Sequence[Tool] = _ICE40_PROGRAMMERS  # Best first.
    usb: UsbId = FT2232H
    held_high: Sequence[str] = ()  # Package pins.
    attributes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # Corrections, by resource.

    def platform(self) -> "Platform":
        """A new one each time: a platform builds only one design."""
        module, _, name = self.platform_class.partition(":")
        return getattr(import_module(f"amaranth_boards.{module}"), name)()

    @property
    def clock_pin(self) -> str:
        """The package pin that the oscillator is on."""
        platform = self.platform()
        return str(platform.lookup(platform.default_clk).ios[0].names[0])


def _pmods(*labels: str) -> list[Header]:
    return [Header(label, ("pmod", number)) for number, label in enumerate(labels)]


# The iCESugar's schematic counts down one row of a socket and back up the other.
_ICESUGAR_NUMBERS = {"7": "12", "8": "11", "9": "10", "10": "9"}
# The ULX3S's other pins are shared with its ESP32 and its ADC.
_ULX3S_PINS = [f"{number}{side}" for number in [*range(11), *range(18, 28)] for side in "+-"]
_TANG_PINS = [
    str(pin) for pin in (25, 26, 27, 28, 29, 30, 33, 34, 40, 35, 41, 42, 51, 53, 54, 55, 56, 57, 48, 49, 31, 32)
]
BOARDS = {
    board.name: board
    for board in [
        Board(
            "icestick",
            "icestick:ICEStickPlatform",
            ICE40,
            memory_bits=16 * 4096,
            headers=[*_pmods("PMOD"), Header("J1", ("j", 1)), Header("J3", ("j", 3))],
        ),
        # Not PMOD2: until its tab is snapped off, a button there would short an output to 3V3.
        Board(
            "icebreaker",
            "icebreaker:ICEBreakerPlatform",
            ICE40,
            memory_bits=30 * 4096,
            headers=_pmods("PMOD1A", "PMOD1B"),
        ),
        Board("nandland-go", "nandland_go:NandlandGoPlatform", ICE40, memory_bits=16 * 4096, headers=_pmods("PMOD")),
        Board(
            "hx8k-breakout",
            "ice40_hx8k_b_evn:ICE40HX8KBEVNPlatform",
            ICE40,
            memory_bits=32 * 4096,
            headers=[Header(f"J{number}", ("j", number)) for number in (2, 4)],
            header_note=MARKED_POWER,
        ),
        Board(
            "icesugar",
            "icesugar:ICESugarPlatform",
            ICE40,
            memory_bits=30 * 4096,
            headers=[Header(f"PMOD{number + 1}", ("pmod", number), renumbered=_ICESUGAR_NUMBERS) for number in (1, 2)],
            header_note="Pins are numbered as in the iCESugar's schematic, not as on a standard Pmod: "
            "5 and 8 are GND, 6 and 7 3V3, and 12 is beside 1.",
            programmers=[programmers.ICESPROG],
            usb=(0x1D50, 0x602B),
        ),
        Board(
            "ulx3s-12f",
            "ulx3s:ULX3S_12F_Platform",
            ECP5,
            memory_bits=32 * 18432,
            headers=[Header("GPIO", ("gpio", 0), _ULX3S_PINS)],
            header_note=f"Pin 0+ is GP0, and 0- is GN0. {MARKED_POWER}",
            programmers=[programmers.OPENFPGALOADER_ULX3S, programmers.FUJPROG],
            usb=(FTDI, 0x6015),
            # Unless its GPIO0 is high, the ESP32's stock firmware loads a bitstream of its own. That is L2 up to
            # v3.0, where F1 is the ESP32's enable, and F1 on v3.1.6, where L2 is its GPIO22.
            held_high=["L2", "F1"],
        ),
        Board(
            "tang-nano-9k",
            "tang_nano_9k:TangNano9kPlatform",
            GOWIN,
            memory_bits=26 * 18432,
            headers=[Header("header", pins=_TANG_PINS)],
            header_note=f"Pins go by the FPGA's own numbers. {MARKED_POWER}",
            programmers=[programmers.OPENFPGALOADER_TANG],
            attributes={name: {"IO_TYPE": "LVCMOS18"} for name in ("led", "button")},  # That bank is at 1.8 V.
        ),
    ]
}


def find_board(name: str) -> Board:
    if name.lower() not in BOARDS:
        raise BadInput(f"there is no board {name!r}; {suggest(name, BOARDS)}")
    return BOARDS[name.lower()]
