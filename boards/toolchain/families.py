"""What differs between the toolchains of the chip families."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Family:
    name: str
    extra: str  # Of this package, that brings the tools.
    netlist: str
    bitstream: str
    pin_file: str
    cells: str  # As nextpnr calls them.
    brams: str
    plain_pin: Mapping[str, object]
    pull_up: Mapping[str, object]
    synthesis: str = ""  # Yosys's commands. The iCE40's longer recipe is in `synthesis`.
    layout_options: str = ""  # For nextpnr.
    rewrites: Mapping[str, str] = field(default_factory=dict)  # Of Amaranth's commands.


ICE40 = Family(
    "iCE40",
    "",
    "top.json",
    "top.bin",
    "top.pcf",
    "ICESTORM_LC",
    "ICESTORM_RAM",
    {"IO_STANDARD": "SB_LVCMOS"},
    {"PULLUP": 1},
    layout_options="--ignore-loops",  # Those of latches and ring oscillators.
)
ECP5 = Family(
    "ECP5",
    "ecp5",
    "top.json",
    "top.bit",
    "top.lpf",
    "TRELLIS_COMB",
    "DP16KD",
    {"IO_TYPE": "LVCMOS33"},
    {"PULLMODE": "UP"},
    synthesis="synth_ecp5 -top top; write_json top.json",
)
GOWIN = Family(
    "Gowin",
    "gowin",
    "top.syn.json",
    "top.fs",
    "top.cst",
    "LUT4",
    "BSRAM",
    {"IO_TYPE": "LVCMOS33"},
    {"PULL_MODE": "UP"},
    synthesis="synth_gowin -top top -json top.syn.json",
    # Amaranth still writes the command for nextpnr's retired Gowin backend.
    rewrites={"nextpnr-gowin": "nextpnr-himbaechel-gowin", "--family ": "--vopt family=", "--cst ": "--vopt cst="},
)
FAMILIES = [ICE40, ECP5, GOWIN]
