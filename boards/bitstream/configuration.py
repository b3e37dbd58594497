"""What a bitstream puts into a chip, whichever kind of file it came from."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ...hdl.errors import BadInput
from .chipdb import TILE_COLUMNS, TILE_ROWS, ChipDatabase

# Each die by IceStorm's name for it, and as a message names it.
DEVICES = {
    "384": "iCE40LP384",
    "1k": "iCE40HX1K",
    "5k": "iCE40UP5K",
    "8k": "iCE40HX8K",
    "u4k": "iCE5LP4K",
    "lm4k": "iCE40LM4K",
}


class OtherChip(BadInput):
    def __init__(self, device: str) -> None:
        super().__init__(f"it was built for an {DEVICES[device]}")
        self.device = device


@dataclass
class Configuration:
    device: str
    chip: ChipDatabase
    tiles: NDArray[np.uint8] = field(init=False)  # By the tile's x and y, then the bit's row and column.
    ram: dict[tuple[int, int], int] = field(default_factory=dict)  # The 4,096 bits of each block, by its lower tile.
    extra_bits: set[tuple[int, int, int]] = field(default_factory=set)  # Of no tile: their bank, column and row.
    warm_boot: bool = True

    def __post_init__(self) -> None:
        self.tiles = np.zeros((self.chip.width, self.chip.height, TILE_ROWS, TILE_COLUMNS), np.uint8)

    def bits(self, x: int, y: int, name: str) -> list[int]:
        return [self.tiles.item(x, y, row, column) for row, column in self.chip.tile_bits(x, y, name)]

    def flag(self, x: int, y: int, name: str) -> int:
        return self.bits(x, y, name)[0]

    def number(self, x: int, y: int, names: list[str]) -> int:
        """The flags as a number, with the first lowest."""
        return sum(self.flag(x, y, name) << place for place, name in enumerate(names))


def cut_short(where: str) -> BadInput:
    return BadInput(f"the bitstream is cut short: it ends {where}; copy or build it again")


def damaged(sign: str) -> BadInput:
    return BadInput(f"the bitstream is damaged: {sign}; copy or build it again")
