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
    size = Size(
        max((rows.width for rows in image.configuration), default=0),
        max((rows.first + rows.height for rows in image.configuration), default=0),
    )
    if size not in BANK_SIZES:
        raise damaged("its banks are of a size that no iCE40 has")
    if BANK_SIZES[size] != device:
        raise OtherChip(BANK_SIZES[size])
    chip = chip_database(device)
    configuration = Configuration(device, chip, warm_boot=image.warm_boot)
    lower_tiles = size.height // TILE_ROWS
    banks = _banks(image.configuration, size)
    ram_banks = _banks(image.ram, Size(lower_tiles // 2 * RAM_WIDTH, RAM_ROWS))
    widths = [chip.columns(column[1]) for column in chip.grid]

    for x, y, kind in chip.tiles():
        right, top = x >= chip.width // 2, y >= lower_tiles
        bank = 2 * right + top
        left_edge = sum(widths[x + 1 :] if right else widths[:x])
        first_row = TILE_ROWS * (chip.height - 1 - y if top else y)
        block = banks[bank, first_row : first_row + TILE_ROWS, left_edge : left_edge + widths[x]]
        if kind is Tile.IO and y in (0, chip.height - 1):
            bits = block[EDGE_ROWS, :: -1 if right else 1][:, EDGE_COLUMNS]
        else:
            bits = block[:: -1 if top else 1, :: -1 if right or kind is Tile.IO else 1]
        configuration.tiles[x, y, :, : bits.shape[1]] = bits
        if kind is Tile.RAMB:
            column = (y - lower_tiles if top else y - 1) // 2 * RAM_WIDTH
            words = ram_banks[bank, ::-1, column : column + RAM_WIDTH]
            configuration.ram[x, y] = int.from_bytes(np.packbits(words).tobytes())

    for network in chip.networks:
        bank, column, row = network.pad_bit
        if banks[bank, row, column]:
            configuration.extra_bits.add(network.pad_bit)
    return configuration


def _banks(writes: list[Rows], size: Size) -> NDArray[np.uint8]:
    banks = np.zeros((4, size.height, size.width), np.uint8)
    for rows in writes:
        if rows.bank >= len(banks) or rows.width > size.width or rows.first + rows.height > size.height:
            raise damaged("it writes outside the chip's memory")
        bits = np.unpackbits(np.frombuffer(rows.data, np.uint8)).reshape(rows.height, rows.width)
        banks[rows.bank, rows.first : rows.first + rows.height, : rows.width] = bits
    return banks
