"""The boards. Their clocks, LEDs, buttons and pins come from amaranth-boards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from ..hdl.errors import BadInput, suggest
from .toolchain.families import ECP5, GOWIN, ICE40, Family

FT2232H = (0x0403, 0x6010)
ICEPROG = ("iceprog", "openFPGALoader -b ice40_generic")


@dataclass(frozen=True)
class Header:
    """A `connector` of amaranth-boards, or else package `pins` whose numbers are printed on the board."""

    label: str
    connector: tuple[str, int] | None = None
    pins: Sequence[str] = ()  # Of a connector, the ones to use, if not all.


@dataclass(frozen=True)
class Board:
    name: str
    platform_class: str
    family: Family
    memory_bits: int
    headers: Sequence[Header]  # A socket first.
    programmers: Sequence[str] = ICEPROG  # Commands, best first.
    usb: tuple[int, int] = FT2232H
    attributes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # Corrections, by resource.

    def platform(self) -> Any:
        module, _, name = self.platform_class.partition(":")
        return getattr(import_module(f"amaranth_boards.{module}"), name)()


def _pmods(*labels: str, first: int = 0) -> list[Header]:
    return [Header(label, ("pmod", number)) for number, label in enumerate(labels, first)]


# The ULX3S's other pins are shared with its ESP32 and its ADC.
_ULX3S_PINS = [f"{number}{side}" for number in [*range(11), *range(18, 28)] for side in "+-"]
_TANG_PINS = [
    str(it) for it in (25, 26, 27, 28, 29, 30, 33, 34, 40, 35, 41, 42, 51, 53, 54, 55, 56, 57, 48, 49, 31, 32)
]
BOARDS = {
    board.name: board
    for board in [
        Board(
            "icestick",
            "icestick:ICEStickPlatform",
            ICE40,
            16 * 4096,
            [*_pmods("PMOD"), Header("J1", ("j", 1)), Header("J3", ("j", 3))],
        ),
        Board("icebreaker", "icebreaker:ICEBreakerPlatform", ICE40, 30 * 4096, _pmods("PMOD1A", "PMOD1B", "PMOD2")),
        Board("nandland-go", "nandland_go:NandlandGoPlatform", ICE40, 16 * 4096, _pmods("PMOD")),
        Board(
            "hx8k-breakout",
            "ice40_hx8k_b_evn:ICE40HX8KBEVNPlatform",
            ICE40,
            32 * 4096,
            [Header(f"J{number}", ("j", number)) for number in (2, 4)],
        ),
        Board(
            "icesugar",
            "icesugar:ICESugarPlatform",
            ICE40,
            30 * 4096,
            _pmods("PMOD2", "PMOD3", first=1),
            programmers=["icesprog"],
            usb=(0x1D50, 0x602B),
        ),
        Board(
            "ulx3s-12f",
            "ulx3s:ULX3S_12F_Platform",
            ECP5,
            32 * 18432,
            [Header("GPIO", ("gpio", 0), _ULX3S_PINS)],
            programmers=["openFPGALoader -b ulx3s -f"],
            usb=(0x0403, 0x6015),
        ),
        Board(
            "tang-nano-9k",
            "tang_nano_9k:TangNano9kPlatform",
            GOWIN,
            26 * 18432,
            [Header("header", pins=_TANG_PINS)],
            programmers=["openFPGALoader -b tangnano9k -f"],
            attributes={name: {"IO_TYPE": "LVCMOS18"} for name in ("led", "button")},  # That bank is at 1.8 V.
        ),
    ]
}


def find_board(name: str) -> Board:
    if name.lower() not in BOARDS:
        raise BadInput(f"there is no board {name!r}; {suggest(name, BOARDS)}")
    return BOARDS[name.lower()]
