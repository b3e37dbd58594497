"""What differs between the toolchains of the chip families."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Family:
    name: str
    extra: str  # Igroteka's extra that installs the tools.
    # The names that Amaranth's commands give to the files.
    netlist: str
    bitstream: str
    pin_file: str
    # What nextpnr's report calls a logic cell and a block RAM.
    cells: str
    brams: str
    # The attributes of a 3.3 V pin, and those that pull it up.
    plain_pin: Mapping[str, object]
    pull_up: Mapping[str, object]
    synthesis: str = ""  # Yosys's commands. The iCE40's longer recipe is in `synthesis`.
    layout_options: str = ""  # For nextpnr.
    rewrites: Mapping[str, str] = field(default_factory=dict)  # Of Amaranth's commands.


ICE40 = Family(
    name="iCE40",
    extra="",
    netlist="top.json",
    bitstream="top.bin",
    pin_file="top.pcf",
    cells="ICESTORM_LC",
    brams="ICESTORM_RAM",
    plain_pin={"IO_STANDARD": "SB_LVCMOS"},
    pull_up={"PULLUP": 1},
    layout_options="--ignore-loops",  # Those of latches and ring oscillators.
)
ECP5 = Family(
    name="ECP5",
    extra="ecp5",
    netlist="top.json",
    bitstream="top.bit",
    pin_file="top.lpf",
    cells="TRELLIS_COMB",
    brams="DP16KD",
    plain_pin={"IO_TYPE": "LVCMOS33"},
    pull_up={"PULLMODE": "UP"},
    synthesis="synth_ecp5 -top top; write_json top.json",
)
GOWIN = Family(
    name="Gowin",
    extra="gowin",
    netlist="top.syn.json",
    bitstream="top.fs",
    pin_file="top.cst",
    cells="LUT4",
    brams="BSRAM",
    plain_pin={"IO_TYPE": "LVCMOS33"},
    pull_up={"PULL_MODE": "UP"},
    synthesis="synth_gowin -top top -json top.syn.json",
    # Amaranth still writes the command for nextpnr's retired Gowin backend.
    rewrites={"nextpnr-gowin": "nextpnr-himbaechel-gowin", "--family ": "--vopt family=", "--cst ": "--vopt cst="},
)
FAMILIES = [ICE40, ECP5, GOWIN]
