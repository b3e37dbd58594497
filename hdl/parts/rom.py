"""A table in block RAM."""

from collections.abc import Sequence
from typing import Any

from amaranth import Module
from amaranth.lib import memory


def block_rom(m: Module, name: str, shape: Any, rows: Sequence[Any]) -> memory.ReadPort:
    """Adds a table to `m` and returns its clocked read port. Logic cells are scarcer than block RAM."""
    table = memory.Memory(shape=shape, depth=max(2, len(rows)), init=rows, attrs={"ram_style": "block"})
    m.submodules[name] = table
    return table.read_port()
