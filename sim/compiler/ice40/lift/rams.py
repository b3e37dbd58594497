"""Puts the columns of a block RAM in the order of the words that they hold.

Synthesis gives bits 0, 1, 2 and 3 of a word to columns 0, 8, 4 and 12. Moving the columns once spares every read
and write from moving the bits.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...logic import bits, concat, mux, read
from ...netlist import Netlist, Update, Write
from ...nodes import Memory, Node, Op, Register
from .gates import bits_of
from .order import data_of


def plain_rams(netlist: Netlist) -> Iterator[tuple[Node, Write]]:
    """The register that takes whole words from each memory, and the write to that memory."""
    writes = {write.memory: write for write in netlist.writes}
    for update in netlist.updates:
        taken = data_of(update.register, update.value)
        if taken.op is Op.READ and taken.args[0] in writes:
            yield update.register, writes[taken.args[0]]


def shuffle_ram(netlist: Netlist, data: Node, write: Write, shuffle: list[int], columns: dict[Node, Node]) -> Netlist:
    """Column n of the new memory is column `shuffle[n]` of the old. `columns` gains what stands for `data`."""

    def shuffled(word: Node) -> Node:
        lanes = bits_of(word)
        return concat(lanes[column] for column in shuffle)

    old = np.array(write.memory.contents, dtype=np.int64)
    contents = sum((old >> column & 1) << index for index, column in enumerate(shuffle))
    memory = Memory(data.width, write.memory.address_width, np.asarray(contents).tolist())
    register = Register(data.width)
    columns[data] = concat(bits(register, shuffle.index(column), 1) for column in range(data.width))

    def moved(value: Node) -> Node:
        if value.op is Op.MUX:
            return mux(value.args[0], *map(moved, value.args[1:]))
        return register if value is data else read(memory, value.args[1])

    def moved_update(update: Update) -> Update:
        return Update(register, moved(update.value), update.edge) if update.register is data else update

    new_write = replace(write, memory=memory, data=shuffled(write.data), mask=shuffled(write.mask))
    writes = [new_write if other is write else other for other in netlist.writes]
    return replace(netlist, updates=list(map(moved_update, netlist.updates)), writes=writes)
