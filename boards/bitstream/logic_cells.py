"""Decodes each logic cell into its look-up table, its carry and its flip-flop."""

from ..yosys_json import Net
from .chipdb import Bel
from .design import Design

# Among a cell's twenty bits:
TABLE_ROWS = [4, 14, 15, 5, 6, 16, 17, 7, 3, 13, 12, 2, 1, 11, 10, 0]
CARRY, FLIP_FLOP, SETS, ASYNCHRONOUS = 8, 9, 18, 19

# O is after the flip-flop. LO is before it, and cascades to the next table; the last cell of a tile has none.
PORTS = ["I0", "I1", "I2", "I3", "O", "LO", "CIN", "COUT", "CEN", "CLK", "SR"]
LAST_CELL = 7
LAST_PORTS = [port for port in PORTS if port != "LO"]
ALWAYS, FIRST_INPUT = 0xFFFF, 0xAAAA  # Truth tables.
ROWS_WHERE_LOW = (0x5555, 0x3333, 0x0F0F, 0x00FF)  # For each input, as a mask.


def add_logic_cells(design: Design) -> None:
    for bel in design.chip.bels("lc"):
        x, y, z = bel.site
        if z == 0 and design.configuration.flag(x, y, "CarryInSet"):
            _set_carry(design, bel)
        bits = design.configuration.bits(x, y, f"LC_{z}")
        if any(bits):  # Otherwise its outputs are 0, like any net that nothing drives.
            _logic_cell(design, bel, bits)


def _set_carry(design: Design, bel: Bel) -> None:
    """The carry into a tile is a constant, unless it comes from the tile below."""
    carry = design.wires(bel, PORTS)["CIN"]
    if carry not in design.routing.sinks:
        design.add("carry_in", bel.site, "SB_LUT4", {"O": design.net(carry)}, {"LUT_INIT": ALWAYS})


def _logic_cell(design: Design, bel: Bel, bits: list[int]) -> None:
    x, y, z = bel.site
    wires = design.wires(bel, LAST_PORTS if z == LAST_CELL else PORTS)
    # The bel's own inputs are nextpnr's invention, behind switches that the chip does not have.
    input_wires = [design.routing.logic_inputs.get((x, y, f"lutff_{z}:in_{pin}")) for pin in range(4)]
    inputs = [design.input(wire) for wire in input_wires]
    if bits[CARRY]:
        carry = {"I0": inputs[1], "I1": inputs[2], "CI": design.net(wires["CIN"]), "CO": design.net(wires["COUT"])}
        design.add("carry", bel.site, "SB_CARRY", carry, {})

    table = sum(bits[place] << row for row, place in enumerate(TABLE_ROWS))
    output = design.net(wires["O"])
    result = design.new_net() if bits[FLIP_FLOP] else output
    # An input that the table ignores may be there for the carry alone, and must not look like a loop.
    nets = {f"I{pin}": net if _depends(table, pin) else "0" for pin, net in enumerate(inputs)}
    design.add("lut", bel.site, "SB_LUT4", nets | {"O": result}, {"LUT_INIT": table})
    if "LO" in wires and design.is_routed(wires["LO"]):
        cascade = {"I0": result, "O": design.net(wires["LO"])}
        design.add("cascade", bel.site, "SB_LUT4", cascade, {"LUT_INIT": FIRST_INPUT})
    if bits[FLIP_FLOP]:
        _flip_flop(design, bel, bits, wires, {"D": result, "Q": output})


def _depends(table: int, pin: int) -> bool:
    """Whether raising this input changes the output in any row."""
    when_raised = table >> (1 << pin)
    return bool((table ^ when_raised) & ROWS_WHERE_LOW[pin])


def _flip_flop(design: Design, bel: Bel, bits: list[int], wires: dict[str, int], nets: dict[str, Net]) -> None:
    x, y, _ = bel.site
    cell_type = "SB_DFFN" if design.configuration.flag(x, y, "NegClk") else "SB_DFF"
    nets["C"] = design.input(wires["CLK"])
    if design.is_routed(wires["CEN"]):
        cell_type += "E"
        nets["E"] = design.net(wires["CEN"])
    if design.is_routed(wires["SR"]):
        port = "S" if bits[SETS] else "R"
        cell_type += port if bits[ASYNCHRONOUS] else f"S{port}"
        nets[port] = design.net(wires["SR"])
    design.add("ff", bel.site, cell_type, nets, {})
