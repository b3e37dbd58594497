"""Tables in block RAM."""

from collections.abc import Sequence

from amaranth import Module
from amaranth.hdl import ShapeLike
from amaranth.lib import memory


def block_rom(m: Module, name: str, shape: ShapeLike, rows: Sequence[object]) -> memory.ReadPort:
    """Adds a table to `m` and returns its clocked read port. Logic cells are scarcer than block RAM."""
    depth = max(2, len(rows))  # So that the address has a bit.
    table = memory.Memory(shape=shape, depth=depth, init=rows, attrs={"ram_style": "block"})
    m.submodules[name] = table
    return table.read_port()


def block_ram(
    m: Module, name: str, shape: ShapeLike, depth: int, init: Sequence[object] = ()
) -> tuple[memory.WritePort, memory.ReadPort]:
    """Adds a memory to `m` and returns its ports, both clocked.

    A word read while it is written must not be used: giving that case a meaning would cost some thirty logic cells.
    """
    attributes = {"ram_style": "block", "no_rw_check": 1}
    m.submodules[name] = table = memory.Memory(shape=shape, depth=depth, init=init, attrs=attributes)
    return table.write_port(), table.read_port()
