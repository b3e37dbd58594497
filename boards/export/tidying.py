"""Rewrites a module of Yosys's JSON so that its Verilog leaves nothing implicit: no extension, truncation or X."""

import operator
from collections.abc import Iterator

from ..yosys_json import Net, YosysCell, YosysModule, YosysWire, spare_nets
from .cells import connect, is_signed, new_cell
from .wires import separate_wires

ORDERINGS = {"$lt": operator.lt, "$le": operator.le, "$gt": operator.gt, "$ge": operator.ge}
# The ports that Verilog brings to one width, for each kind of cell.
SAME_WIDTH = {
    **dict.fromkeys(["$add", "$sub", "$mul", "$div", "$mod", "$divfloor", "$modfloor"], "ABY"),
    **dict.fromkeys(["$and", "$or", "$xor", "$xnor"], "ABY"),
    **dict.fromkeys(["$not", "$neg", "$pos", "$shl", "$shr", "$sshl", "$sshr", "$shift"], "AY"),
    **dict.fromkeys(["$eq", "$ne", *ORDERINGS], "AB"),
}
# These say how the file was made. The others, such as `ram_style`, are for the tool that reads it.
BOOKKEEPING = ("top", "generator", "src", "hdlname", "unused_bits", "full_case", "enum_")


def tidy(module: YosysModule) -> None:
    cells, spare = module["cells"], spare_nets(module)
    for name, cell in list(cells.items()):
        operands = cell["connections"]
        if cell["type"] == "$logic_not":  # Lint wants the operand of `!` to be one bit.
            cells[name] = new_cell("$eq", A=operands["A"], B=["0"], Y=operands["Y"])
        elif cell["type"] in ORDERINGS:
            cells[name] = _folded(cell)
        elif cell["type"] == "$divfloor" and is_signed(cell, "A"):
            remainder, multiple, quotient = _floor_division(cell, spare)
            cells |= {f"{name}$remainder": remainder, f"{name}$multiple": multiple, name: quotient}
        elif cell["type"] == "$mem_v2":
            _define_reads(cell)

    for cell in cells.values():
        if cell["type"] in SAME_WIDTH:
            _equalise_widths(cell, spare)
    separate_wires(module, spare)
    _drop_bookkeeping(module)


def _folded(ordering: YosysCell) -> YosysCell:
    """An ordering such as `x >= 0`, which has one answer over its operands' ranges, becomes that answer."""
    if is_signed(ordering, "A"):
        return ordering
    compare, operands = ORDERINGS[ordering["type"]], ordering["connections"]
    answers = {compare(a, b) for a in _extremes(operands["A"]) for b in _extremes(operands["B"])}
    if len(answers) > 1:
        return ordering
    return new_cell("$pos", A=["1" if answers.pop() else "0"], Y=operands["Y"])


def _floor_division(division: YosysCell, spare: Iterator[int]) -> tuple[YosysCell, YosysCell, YosysCell]:
    """As `(a - a % b) / b`, which is exact, so that Verilog's rounding towards zero does not matter."""
    a, b, quotient = (division["connections"][port] for port in "ABY")
    width = max(len(a), len(b)) + 1
    remainder: list[Net] = [next(spare) for _ in range(width)]
    multiple: list[Net] = [next(spare) for _ in range(width)]
    return (
        new_cell("$modfloor", signed=True, A=a, B=b, Y=remainder),
        new_cell("$sub", signed=True, A=a, B=remainder, Y=multiple),
        new_cell("$div", signed=True, A=multiple, B=b, Y=quotient),
    )


def _extremes(bits: list[Net]) -> tuple[int, int]:
    """The least and the greatest value that these bits can have, given those that are constant."""
    least = sum(1 << place for place, bit in enumerate(bits) if bit == "1")
    most = sum(1 << place for place, bit in enumerate(bits) if bit != "0")
    return least, most


def _equalise_widths(cell: YosysCell, spare: Iterator[int]) -> None:
    ports = SAME_WIDTH[cell["type"]]
    width = max(1, *(len(cell["connections"][port]) for port in ports))
    for port in ports:
        bits = cell["connections"][port]
        missing = width - len(bits)
        padding: list[Net]
        if port == "Y":
            padding = [next(spare) for _ in range(missing)]
        elif bits and is_signed(cell, port):
            padding = [bits[-1]] * missing
        else:
            padding = ["0"] * missing
        connect(cell, port, bits + padding)


def _define_reads(memory: YosysCell) -> None:
    """A read gives 0 before the first clock edge and past the last row, where Verilog would give X."""
    parameters = {name: str(value) for name, value in memory["parameters"].items()}
    size, width, address_bits = (int(parameters[name], 2) for name in ("SIZE", "WIDTH", "ABITS"))
    if address_bits == size.bit_length():  # The address reaches past the last row, to the next power of two.
        size = 1 << address_bits
    contents = parameters["INIT"].replace("x", "0").zfill(size * width)

    # For each bit of each read port, whether it is clocked. Only then is there a register to give a value.
    clocked = [flag == "1" for flag in parameters["RD_CLK_ENABLE"] for _ in range(width)]
    read_bits = zip(clocked, parameters["RD_INIT_VALUE"], strict=False)
    first_read = "".join("0" if is_clocked and bit == "x" else bit for is_clocked, bit in read_bits)
    memory["parameters"].update(SIZE=f"{size:032b}", INIT=contents, RD_INIT_VALUE=first_read)


def _drop_bookkeeping(module: YosysModule) -> None:
    owners: list[YosysModule | YosysCell | YosysWire] = [
        module,
        *module["cells"].values(),
        *module["netnames"].values(),
    ]
    for owner in owners:
        attributes = owner["attributes"]
        for key in [key for key in attributes if key.startswith(BOOKKEEPING)]:
            del attributes[key]
