"""Reads IceStorm's text form of a bitstream: statements that begin with a dot, some with rows of bits under them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...hdl.errors import BadInput
from .chipdb import TILE_ROWS, Tile, chip_database
from .configuration import DEVICES, Configuration, OtherChip, cut_short, damaged

RAM_DIGITS = 64  # In each row of .ram_data.


class _Statement(NamedTuple):
    line: int
    words: list[str]
    rows: list[str]
    last: bool  # If the last one is wrong, the file has most likely been cut.

    def refusal(self) -> BadInput:
        if self.last:
            return cut_short(f"in the statement of line {self.line}")
        return damaged(f"the statement of line {self.line} is wrong")

    def numbers(self, count: int) -> list[int]:
        numbers = self.words[1:]
        if len(numbers) != count or not all(re.fullmatch("[0-9]{1,4}", number) for number in numbers):
            raise self.refusal()
        return [int(number) for number in numbers]

    def digits(self, pattern: str) -> list[str]:
        if len(self.rows) != TILE_ROWS or not all(re.fullmatch(pattern, row) for row in self.rows):
            raise self.refusal()
        return self.rows


def read_asc(text: str, device: str) -> Configuration:
    statements = list(_statements(text))
    _check_device(statements, device)
    chip = chip_database(device)
    configuration = Configuration(device, chip)
    missing = {(x, y): kind for x, y, kind in chip.tiles()}  # Each must come once.
    ram_tiles = {place for place, kind in missing.items() if kind is Tile.RAMB}
    for statement in statements:
        match statement.words:
            case [keyword, *_] if keyword.endswith("_tile"):
                x, y = statement.numbers(2)
                kind = missing.pop((x, y), Tile.NONE)
                if kind is Tile.NONE or keyword != f".{kind.name.lower()}_tile":
                    raise statement.refusal()
                columns = chip.columns(kind)
                digits = "".join(statement.digits(f"[01]{{{columns}}}"))
                bits = np.frombuffer(digits.encode(), np.uint8) - ord("0")
                configuration.tiles[x, y, :, :columns] = bits.reshape(TILE_ROWS, columns)
            case [".ram_data", *_]:
                x, y = statement.numbers(2)
                if (x, y) not in ram_tiles:
                    raise statement.refusal()
                rows = statement.digits(f"[0-9a-fA-F]{{{RAM_DIGITS}}}")
                configuration.ram[x, y] = int("".join(reversed(rows)), 16)
            case [".extra_bit", *_]:
                bank, column, row = statement.numbers(3)
                configuration.extra_bits.add((bank, column, row))
            case [".warmboot", "enabled" | "disabled" as state]:
                configuration.warm_boot = state == "enabled"
            case [".comment" | ".device" | ".sym", *_]:
                pass
            case _:
                raise statement.refusal()
    if missing:
        raise cut_short(f"without {len(missing)} of the chip's tiles")
    return configuration


def _check_device(statements: list[_Statement], device: str) -> None:
    named = [statement for statement in statements if statement.words[0] == ".device"]
    if not named:
        raise BadInput("this is not an iCE40 bitstream: it has no .device line")
    for statement in named:
        name = " ".join(statement.words[1:])
        if name not in DEVICES:
            raise statement.refusal()
        if name != device:
            raise OtherChip(name)


def _statements(text: str) -> Iterator[_Statement]:
    preface, *parts = f"\n{text}".split("\n.")
    line = preface.count("\n") + 1
    for number, part in enumerate(parts, 1):
        heading, _, body = part.partition("\n")
        yield _Statement(line, f".{heading}".split(), body.split(), last=number == len(parts))
        line += part.count("\n") + 1
