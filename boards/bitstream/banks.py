"""Deals the banks of an image out to the tiles.

Each quarter of the chip has a bank of configuration and a bank of block RAM. A configuration bank starts at its
own corner of the chip, so those on the right and at the top are mirrored.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .chipdb import TILE_ROWS, Tile, chip_database
from .commands import Image, Rows
from .configuration import Configuration, OtherChip, damaged

RAM_ROWS, RAM_WIDTH = 256, 16
# The IO tiles of the top and bottom edges have their bits scattered over the width of the column.
EDGE_COLUMNS = [23, 25, 26, 27, 16, 17, 18, 19, 20, 14, 32, 33, 34, 35, 36, 37, 4, 5]
EDGE_ROWS = [15, 14, 12, 13, 11, 10, 8, 9, 7, 6, 4, 5, 3, 2, 0, 1]


class Size(NamedTuple):
    width: int
    height: int


# Of the lower banks. The UP5K's upper ones are smaller.
BANK_SIZES = {
    Size(182, 80): "384",
    Size(332, 144): "1k",
    Size(692, 336): "5k",
    Size(872, 272): "8k",
    Size(692, 176): "u4k",
    Size(656, 176): "lm4k",
}


def unpack(image: Image, device: str) -> Configuration:
    size = _bank_size(image, device)
    chip = chip_database(device)
    configuration = Configuration(device, chip, warm_boot=image.warm_boot)
    lower_tiles = size.height // TILE_ROWS  # How many rows of tiles the lower banks hold.
    banks = _banks(image.configuration, size)
    ram_banks = _banks(image.ram, Size(lower_tiles // 2 * RAM_WIDTH, RAM_ROWS))
    widths = [chip.columns(column[1]) for column in chip.grid]  # Row 0 is the edge, which has IO tiles alone.

    for x, y, kind in chip.tiles():
        is_right, is_top = x >= chip.width // 2, y >= lower_tiles
        bank = 2 * is_right + is_top
        first_column = sum(widths[x + 1 :] if is_right else widths[:x])
        first_row = TILE_ROWS * (chip.height - 1 - y if is_top else y)
        bits = banks[bank, first_row : first_row + TILE_ROWS, first_column : first_column + widths[x]]

        is_edge = kind is Tile.IO and y in (0, chip.height - 1)
        is_side = kind is Tile.IO and not is_edge  # These are mirrored on the left of the chip too.
        if is_right or is_side:
            bits = np.fliplr(bits)
        if is_edge:
            bits = bits[np.ix_(EDGE_ROWS, EDGE_COLUMNS)]
        elif is_top:
            bits = np.flipud(bits)
        configuration.tiles[x, y, :, : bits.shape[1]] = bits

        if kind is Tile.RAMB:
            block = (y - lower_tiles if is_top else y - 1) // 2  # Counted up its bank. Each takes two tiles.
            words = ram_banks[bank, ::-1, block * RAM_WIDTH : (block + 1) * RAM_WIDTH]  # The last word first.
            configuration.ram[x, y] = int.from_bytes(np.packbits(words).tobytes())

    for network in chip.networks:
        bank, column, row = network.pad_bit
        if banks[bank, row, column]:
            configuration.extra_bits.add(network.pad_bit)
    return configuration


def _bank_size(image: Image, device: str) -> Size:
    """It is all that tells which chip an image is for."""
    width = max((rows.width for rows in image.configuration), default=0)
    height = max((rows.first + rows.height for rows in image.configuration), default=0)
    size = Size(width, height)
    if size not in BANK_SIZES:
        raise damaged("its banks are of a size that no iCE40 has")
    if BANK_SIZES[size] != device:
        raise OtherChip(BANK_SIZES[size])
    return size


def _banks(writes: list[Rows], size: Size) -> NDArray[np.uint8]:
    banks = np.zeros((4, size.height, size.width), np.uint8)
    for rows in writes:
        if rows.bank >= len(banks) or rows.width > size.width or rows.first + rows.height > size.height:
            raise damaged("it writes outside the chip's memory")
        bits = np.unpackbits(np.frombuffer(rows.data, np.uint8)).reshape(rows.height, rows.width)
        banks[rows.bank, rows.first : rows.first + rows.height, : rows.width] = bits
    return banks
