"""Reads an iCE40 bitstream back into the cells that it configures.

A .bin (`commands`, `banks`) or an .asc (`asc`) gives the bits of each tile. nextpnr's database of the chip (`chipdb`)
says what they mean: the switches that are on join wires into nets (`routing`), and a decoder for each kind of cell
adds those in use to a module (`design`).
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ...hdl.errors import BadInput, blaming
from ..catalogue import BOARDS, Board
from ..toolchain.families import ICE40
from ..toolchain.tools import run_cached
from ..yosys_json import YosysModule
from .asc import read_asc
from .banks import unpack
from .block_ram import add_block_rams
from .chipdb import chip_database
from .commands import read_images
from .configuration import DEVICES, Configuration, OtherChip
from .design import Design
from .hard_blocks import add_hard_blocks
from .logic_cells import add_logic_cells
from .pins import add_pins
from .plls import add_plls

__all__ = ["Bitstream", "package_pins", "read_bitstream"]

LARGEST_FILE = 16 << 20  # All that a boot address can reach.


@dataclass
class Bitstream:
    """A file that has been checked, and holds so many `images`.

    `module` is the image that the chip loads at power-on: a flat module of Yosys's JSON, made of SB_* cells.
    Each pin in use is a port, named as on the package.
    """

    module: YosysModule
    images: int
    _content: bytes
    _is_text: bool

    @cached_property
    def binary(self) -> bytes:
        """The bytes to flash."""
        if not self._is_text:
            return self._content
        text = self._content.replace(b"\r\n", b"\n")
        return run_cached(["icepack", "top.asc", "top.bin"], {"top.asc": text}, "top.bin")


def read_bitstream(path: Path, board: Board) -> Bitstream:
    """Reads a .bin or an .asc. Refuses one that is cut short, damaged or for another chip."""
    with blaming(str(path)):
        if board.family is not ICE40:
            raise BadInput(f"only an iCE40's bitstream can be read, and the {board.name} has none")
        content, is_text = _read(path), path.suffix.lower() == ".asc"
        platform = board.platform()
        device = _device(board)
        try:
            if is_text:
                configurations = [read_asc(content.decode("latin-1"), device)]
            else:
                configurations = [unpack(image, device) for image in read_images(content) if image.jump is None]
        except OtherChip as error:
            raise BadInput(f"{error}, and the {board.name} has an {platform.device}{_advice(error.device)}") from None
        module = _decode(configurations[0], platform.package.lower())
        return Bitstream(module, len(configurations), content, is_text)


def package_pins(board: Board) -> set[str]:
    """The names of the pins that a design can use on an iCE40 board's chip."""
    chip, package = chip_database(_device(board)), board.platform().package.lower()
    return set(chip.package_pins(package).values())


def _device(board: Board) -> str:
    """IceStorm's name for the board's die."""
    chip_name = board.platform().device
    return next(device for device, name in DEVICES.items() if name == chip_name)


def _decode(configuration: Configuration, package: str) -> YosysModule:
    design = Design(configuration, package)
    for add_cells in (add_logic_cells, add_block_rams, add_plls, add_hard_blocks, add_pins):
        add_cells(design)
    return design.module


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise BadInput(f"cannot read it: {error.strerror}") from None
    if len(content) > LARGEST_FILE:
        raise BadInput(f"this is not an iCE40 bitstream: it is larger than {LARGEST_FILE >> 20} MB")
    return content


def _advice(device: str) -> str:
    ice40_boards = (board for board in BOARDS.values() if board.family is ICE40)
    names = [board.name for board in ice40_boards if board.platform().device == DEVICES[device]]
    return f"; try --board {' or '.join(names)}" if names else ""
