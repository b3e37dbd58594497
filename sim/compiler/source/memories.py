"""Lowers a memory and its ports.

An address keeps only as many bits as the memory needs, as in synthesis. Past the end of a memory whose depth is no
power of two, nothing is stored and a read gives 0, though a transparent port still passes on what is being written.
Of two ports that write one bit together, the later wins.
"""

from dataclasses import replace

from ....hdl.errors import BadInput
from ..logic import TRUE, and_, any_of, const, equal, is_const, less, mux, nonzero, not_, read, resize, sub
from ..netlist import Edge, Update, Write
from ..nodes import Memory, Node, Op, Register
from .context import Context
from .nets import Scope, firm_driver, node_driver, overlay
from .rtlil import Cell, MemoryDeclaration, place_of

MOST_WORDS = 2**22


class MemoryLowering:
    def __init__(self, context: Context, scope: Scope, declaration: MemoryDeclaration) -> None:
        if declaration.depth > MOST_WORDS:
            raise BadInput(
                f"{place_of(declaration.attributes)}: this memory has {declaration.depth:,} words, "
                f"and the most that can be emulated is {MOST_WORDS:,}"
            )
        self._context, self._scope, self._declaration = context, scope, declaration
        self._memory = Memory(declaration.width, max(1, (declaration.depth - 1).bit_length()))
        self._writes: dict[int, Write] = {}  # By the port's number.

    def add_ports(self, cells: list[Cell]) -> None:
        if not self._memory.width:
            return
        contents = [cell for cell in cells if cell.type.startswith("$meminit")]
        writers = [cell for cell in cells if cell.type.startswith("$memwr")]
        self._context.later(lambda: self._fill(contents))
        self._context.later(lambda: self._add_writers(writers))
        for cell in cells:
            if cell.type.startswith("$memrd"):
                self._add_reader(cell)

    def _fill(self, cells: list[Cell]) -> None:
        width = self._memory.width
        contents = self._memory.contents = [0] * self._declaration.depth
        for cell in sorted(cells, key=lambda cell: cell.number("PRIORITY")):
            address, data = self._scope.value(cell.ports["ADDR"]), self._scope.value(cell.ports["DATA"])
            mask = self._scope.value(cell.ports["EN"]) if "EN" in cell.ports else const(-1, width)
            if any(node.op is not Op.CONST for node in (address, data, mask)):
                raise BadInput(f"{place_of(cell.attributes)}: a memory's first contents must be constants")
            digits = f"{data.number:0{data.width}b}"
            first = address.number - self._declaration.first_address
            for index, end in enumerate(range(data.width, 0, -width), first):
                if 0 <= index < len(contents):
                    word = int(digits[end - width : end], 2)
                    contents[index] = contents[index] & ~mask.number | word & mask.number

    def _address(self, cell: Cell) -> Node:
        address = resize(self._scope.value(cell.ports["ADDR"]), self._memory.address_width)
        return sub(address, const(self._declaration.first_address, address.width))

    def _edge(self, cell: Cell) -> Edge | None:
        if not cell.number("CLK_ENABLE"):
            return None
        return Edge(self._scope.value(cell.ports["CLK"]), bool(cell.number("CLK_POLARITY")))

    def _add_writers(self, cells: list[Cell]) -> None:
        depth = self._declaration.depth
        for cell in sorted(cells, key=lambda cell: cell.number("PORTID")):
            address, mask = self._address(cell), self._scope.value(cell.ports["EN"])
            enable, data = _any_bit(mask), self._scope.value(cell.ports["DATA"])
            write = Write(self._memory, enable, address, data, _if_any_bit(mask), self._edge(cell))
            self._writes[cell.number("PORTID")] = write
        writes = list(self._writes.values())
        for index, write in enumerate(writes):
            mask = write.mask
            for later in writes[index + 1 :]:
                if later.edge == write.edge and not is_const(and_(write.mask, later.mask), 0):
                    mask = mux(_hits(later, write.address), and_(mask, not_(later.mask)), mask)
            address = write.address
            in_range = TRUE if depth == 1 << address.width else less(address, const(depth, address.width))
            self._context.netlist.writes.append(replace(write, enable=and_(write.enable, in_range), mask=mask))

    def _add_reader(self, cell: Cell) -> None:
        memory, scope = self._memory, self._scope
        if not cell.number("CLK_ENABLE"):
            driver = firm_driver(memory.width, lambda: read(memory, self._address(cell)), cell.attributes)
            scope.drive(cell.ports["DATA"], driver)
            return
        register = Register(memory.width, name=".".join([*scope.path, cell.ports["DATA"][0].wire[1:]]))
        scope.drive(cell.ports["DATA"], node_driver(register))

        def connect() -> None:
            address = self._address(cell)
            word = read(memory, address)
            for port, write in self._writes.items():
                if cell.number("TRANSPARENCY_MASK") >> port & 1:
                    word = mux(_hits(write, address), overlay(word, write.data, write.mask), word)
            value = mux(scope.value(cell.ports["EN"]), word, register)
            self._context.netlist.updates.append(Update(register, value, self._edge(cell)))

        self._context.later(connect)


def _hits(write: Write, address: Node) -> Node:
    return and_(write.enable, equal(write.address, address))


def _any_bit(mask: Node) -> Node:
    """A port has an enable for each bit, but in the source they are a few conditions. This finds those again."""
    if mask.op is Op.MUX and any(is_const(arm, 0) for arm in mask.args[1:]):
        condition, if_set, if_clear = mask.args
        if is_const(if_clear, 0):
            return and_(condition, _any_bit(if_set))
        return and_(not_(condition), _any_bit(if_clear))
    if mask.op in (Op.SEXT, Op.CONCAT):
        return any_of([_any_bit(part) for part in mask.args])
    return nonzero(mask)


def _if_any_bit(mask: Node) -> Node:
    """The mask, given that it is not 0. Mostly that is a constant."""
    if mask.op is Op.MUX and any(is_const(arm, 0) for arm in mask.args[1:]):
        _, if_set, if_clear = mask.args
        return _if_any_bit(if_set if is_const(if_clear, 0) else if_clear)
    if mask.width == 1 or (mask.op is Op.SEXT and mask.args[0].width == 1):
        return const(-1, mask.width)
    return mask
