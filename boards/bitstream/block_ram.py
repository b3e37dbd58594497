"""Decodes the block RAMs. Each spans two tiles, one above the other."""

from .chipdb import Bel
from .design import Design, bus

READ_DATA = bus("RDATA", 16)
PORTS = [
    *bus("MASK", 16),
    *READ_DATA,
    *bus("WDATA", 16),
    *bus("WADDR", 11),
    *bus("RADDR", 11),
    *["WCLK", "WCLKE", "WE", "RCLK", "RCLKE", "RE"],
]
INIT_PARTS, INIT_WIDTH = 16, 256
CASCADE_BITS = bus("RamCascade.CBIT", 8)[4:]
MODE_BITS = bus("RamConfig.CBIT", 4)  # Two of WRITE_MODE, then two of READ_MODE.


def add_block_rams(design: Design) -> None:
    configuration = design.configuration
    powered = 0 if configuration.device == "1k" else 1  # The bit is active low on that chip alone.
    for bel in design.chip.bels("ram"):
        x, y, _ = bel.site
        if configuration.flag(x, y, "RamConfig.PowerUp") == powered:
            _block_ram(design, bel)


def _block_ram(design: Design, bel: Bel) -> None:
    configuration = design.configuration
    x, y, _ = bel.site
    if configuration.number(x, y + 1, CASCADE_BITS):
        design.add_undecoded("ram", bel.site, "SB_RAM40_4K with a cascaded address")
        return
    wires = design.wires(bel, PORTS)
    nets = {}
    for port, wire in wires.items():
        if port in READ_DATA:
            nets[port] = design.net(wire)
        else:
            nets[port] = design.input(wire, default="1" if "CLKE" in port else "0")

    cell_type = "SB_RAM40_4K"
    for side in "RW":  # Each clock is inverted by the tile that it enters.
        _, clock_row, _ = design.chip.wire_name(wires[f"{side}CLK"])
        if configuration.flag(x, clock_row, "NegClk"):
            cell_type += f"N{side}"
            nets[f"{side}CLKN"] = nets.pop(f"{side}CLK")

    read_mode, write_mode = divmod(configuration.number(x, y + 1, MODE_BITS), 4)
    contents = configuration.ram.get((x, y), 0)
    parameters = {}
    for part in range(INIT_PARTS):
        contents, parameters[f"INIT_{part:X}"] = divmod(contents, 1 << INIT_WIDTH)
    parameters |= {"READ_MODE": read_mode, "WRITE_MODE": write_mode}
    design.add("ram", bel.site, cell_type, nets, parameters)
