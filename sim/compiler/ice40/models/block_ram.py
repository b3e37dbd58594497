"""The block RAM: 256 rows of 16 bits, with a port that reads and a port that writes, each on either edge.

A port in mode m sees every (2**m)th bit of a row, and m more bits of its address say which bit comes first.
The memory here has words as wide as the wider port's, so that in the usual case, with both ports in one mode,
a read is just a read.
"""

from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from ...logic import FALSE, and_, bits, concat, const, mux, not_, read, shl, shr, sign_extend
from ...netlist import Edge, Update, Write
from ...nodes import Memory, Node, Register
from ..cell import Cell, CellPorts, Model, Outputs

ROW_WIDTH, ROW_ADDRESS_WIDTH, ADDRESS_WIDTH = 16, 8, 11
DATA_PINS = [range(16), range(0, 16, 2), range(1, 16, 4), range(3, 16, 8)]  # Those that each mode uses.


@dataclass
class _Port:
    edge: Edge
    enable: Node
    address: Node  # Of a word of the memory.
    first_bit: Node  # The port sees this bit of the word,
    stride: int  # and those that follow at this distance.
    pins: range


def _port(cell: Cell, side: str, clock: str, mode: int, memory: Memory) -> _Port:
    address = cell.input(f"{side}ADDR", ADDRESS_WIDTH)
    spare_bits = ROW_ADDRESS_WIDTH + mode - memory.address_width
    return _Port(
        edge=Edge(cell.input(clock), rising=not clock.endswith("N")),
        enable=and_(cell.input(f"{side}E"), cell.input(f"{side}CLKE", default=1)),
        address=bits(address, 0, memory.address_width),
        first_bit=bits(address, memory.address_width, spare_bits),
        stride=1 << spare_bits,
        pins=DATA_PINS[mode],
    )


def _memory(cell: Cell, mode: int) -> Memory:
    if cell.parameters.get("INIT_FILE") and "INIT_0" not in cell.parameters:
        raise cell.refusal("give its contents as INIT_0 to INIT_F, not as INIT_FILE")
    image = b"".join(cell.number(f"INIT_{part:X}", 256).to_bytes(32, "little") for part in range(16))
    width = ROW_WIDTH >> mode
    levels = np.unpackbits(np.frombuffer(image, np.uint8), bitorder="little")
    by_address = levels.reshape(-1, width, 1 << mode).transpose(2, 0, 1).reshape(-1, width)
    words = by_address @ (1 << np.arange(width))
    return Memory(width, ROW_ADDRESS_WIDTH + mode, words.tolist())


def _read(cell: Cell, memory: Memory, port: _Port) -> Node:
    word = shr(read(memory, port.address), port.first_bit)
    seen = concat(bits(word, place, 1) for place in range(0, memory.width, port.stride))
    data = Register(seen.width, name=cell.place)
    cell.netlist.updates.append(Update(data, mux(port.enable, seen, data), port.edge))
    levels = {pin: bits(data, index, 1) for index, pin in enumerate(port.pins)}
    return concat(levels.get(pin, FALSE) for pin in range(ROW_WIDTH))


def _write(cell: Cell, memory: Memory, port: _Port) -> None:
    levels = cell.input("WDATA", ROW_WIDTH)
    data = concat(sign_extend(bits(levels, pin, 1), port.stride) for pin in port.pins)
    if len(port.pins) == ROW_WIDTH:
        mask = not_(cell.input("MASK", ROW_WIDTH))
    else:
        seen = sum(1 << place for place in range(0, memory.width, port.stride))
        mask = shl(const(seen, memory.width), port.first_bit)
    cell.netlist.writes.append(Write(memory, port.enable, port.address, data, mask, port.edge))


def _block_ram(cell: Cell, *, read_clock: str, write_clock: str) -> Outputs:
    read_mode, write_mode = cell.number("READ_MODE", 2), cell.number("WRITE_MODE", 2)
    memory = _memory(cell, min(read_mode, write_mode))
    _write(cell, memory, _port(cell, "W", write_clock, write_mode, memory))
    return {"RDATA": _read(cell, memory, _port(cell, "R", read_clock, read_mode, memory))}


def _model(read_clock: str, write_clock: str) -> Model:
    inputs = dict.fromkeys([read_clock, "RCLKE", "RE", write_clock, "WCLKE", "WE"], 1)
    inputs |= {"RADDR": ADDRESS_WIDTH, "WADDR": ADDRESS_WIDTH, "MASK": ROW_WIDTH, "WDATA": ROW_WIDTH}
    place = partial(_block_ram, read_clock=read_clock, write_clock=write_clock)
    return Model(CellPorts(inputs, {"RDATA": ROW_WIDTH}), place)


MODELS = {
    f"SB_RAM40_4K{reading}{writing}": _model("RCLKN" if reading else "RCLK", "WCLKN" if writing else "WCLK")
    for reading, writing in product(["", "NR"], ["", "NW"])
}
