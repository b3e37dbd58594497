"""Follows the commands of a .bin file as the chip does.

An image is a preamble and then commands. A command's first byte has its opcode in the upper half, and the length of
its argument in the lower. A file of several images begins with five short ones that only jump to an address: one
for power-on, and one for each choice of SB_WARMBOOT.
"""

from binascii import crc_hqx
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from ...hdl.errors import BadInput
from .configuration import cut_short, damaged

PREAMBLE = bytes.fromhex("7eaa997e")
EMPTY_COMMENT = bytes.fromhex("ff0000ff")  # What icepack puts before the preamble.
JUMPS, JUMP_SIZE = 5, 32
ADDRESS_MASK = 0xFFFFFF  # Above the address is the flash chip's command to read.
WARM_BOOT = 0x20


class Opcode(IntEnum):
    ACT = 0
    BANK = 1
    CHECK_CRC = 2
    BOOT_ADDRESS = 4
    SPEED = 5
    WIDTH = 6
    HEIGHT = 7
    FIRST_ROW = 8
    BOOT_MODE = 9


class Action(IntEnum):
    WRITE_CONFIGURATION = 1
    WRITE_RAM = 3
    RESET_CRC = 5
    WAKE = 6
    REBOOT = 8


class Rows(NamedTuple):
    """Some rows of one of the four banks of configuration or of block RAM."""

    bank: int
    first: int
    width: int
    height: int
    data: bytes


@dataclass
class Image:
    configuration: list[Rows] = field(default_factory=list)
    ram: list[Rows] = field(default_factory=list)
    warm_boot: bool = True
    jump: int | None = None  # The address of the image that the chip loads instead.


def read_images(data: bytes) -> list[Image]:
    """Every image of the file, checked. The first is the one that the chip loads at power-on."""
    if PREAMBLE not in data:
        if data and (EMPTY_COMMENT + PREAMBLE).startswith(data):
            raise cut_short(f"after {len(data)} bytes")
        raise BadInput("this is not an iCE40 bitstream: it has no preamble")
    first = _Loader(data, 0).load()
    if first.jump is None:
        return [first]
    addresses = [first.jump]
    for start in range(JUMP_SIZE, JUMPS * JUMP_SIZE, JUMP_SIZE):
        if data.startswith(PREAMBLE, start) and (jump := _Loader(data, start).load().jump) is not None:
            addresses.append(jump)
    # SB_WARMBOOT may lead to an image that is flashed apart from this file.
    distinct = dict.fromkeys(addresses)
    held = [address for address in distinct if address == first.jump or address < len(data)]
    images = [_Loader(data, address).load() for address in held]
    if images[0].jump is not None:
        raise damaged("its table of images leads to no image")
    return images


class _Loader:
    """Reads the first image at or after `start`. Most commands only set a register, for the next that writes."""

    def __init__(self, data: bytes, start: int) -> None:
        preamble = data.find(PREAMBLE, start)
        if preamble < 0:
            raise cut_short(f"before its image at address {start:#x}")
        self._data = data
        self._position = self._crc_start = preamble + len(PREAMBLE)
        self._registers = dict.fromkeys(set(Opcode) - {Opcode.ACT, Opcode.CHECK_CRC}, 0)

    def load(self) -> Image:
        image = Image()
        while True:
            start = self._position
            opcode, length = divmod(self._take(1)[0], 16)
            argument = int.from_bytes(self._take(length))
            match opcode, argument:
                case Opcode.ACT, Action.WRITE_CONFIGURATION:
                    image.configuration.append(self._rows())
                case Opcode.ACT, Action.WRITE_RAM:
                    image.ram.append(self._rows())
                case Opcode.ACT, Action.RESET_CRC:
                    self._crc_start = self._position
                case Opcode.ACT, Action.WAKE:
                    image.warm_boot = bool(self._registers[Opcode.BOOT_MODE] & WARM_BOOT)
                    return image
                case Opcode.ACT, Action.REBOOT:
                    return Image(jump=self._registers[Opcode.BOOT_ADDRESS] & ADDRESS_MASK)
                case Opcode.CHECK_CRC, _:
                    checked = self._data[self._crc_start : self._position]
                    if crc_hqx(checked, 0xFFFF):  # Data that ends in its own CRC leaves 0.
                        raise damaged("its CRC is wrong")
                case _ if opcode in self._registers:
                    self._registers[Opcode(opcode)] = argument
                case _:
                    raise damaged(f"byte {start} is no command")

    def _rows(self) -> Rows:
        width, height = self._registers[Opcode.WIDTH] + 1, self._registers[Opcode.HEIGHT]
        data = self._take(width * height // 8)
        if width * height % 8 or any(self._take(2)):  # Two zero bytes follow it.
            raise damaged(f"a block of data does not end at byte {self._position}")
        return Rows(self._registers[Opcode.BANK], self._registers[Opcode.FIRST_ROW], width, height, data)

    def _take(self, count: int) -> bytes:
        start, self._position = self._position, self._position + count
        if self._position > len(self._data):
            raise cut_short(f"after {len(self._data):,} bytes, in the middle of an image")
        return self._data[start : self._position]
