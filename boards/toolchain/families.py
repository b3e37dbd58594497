"""What differs between the toolchains of the chip families."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .registers import MARK, SNAPSHOT

# Yosys heeds this attribute in Verilog, but not on the ready-made read ports that Amaranth gives it.
NO_RW_CHECK = "proc; memory_collect; setparam -set RD_COLLISION_X_MASK 1'1 a:no_rw_check"
PREPARE = f"{NO_RW_CHECK}; {MARK}"
SMALLER = "-dffe_min_ce_use 4"  # By a few per cent.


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
    overrides: Mapping[str, str] = field(default_factory=dict)  # Of Amaranth's build templates.
    rewrites: Mapping[str, str] = field(default_factory=dict)  # Of its commands.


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
    overrides={
        "synth_opts": f"{SMALLER} -run :map_luts",
        "script_after_synth": f"{SNAPSHOT}; synth_ice40 {SMALLER} -run map_luts:",
    },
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
    # Amaranth still writes the command for nextpnr's retired Gowin backend.
    rewrites={"nextpnr-gowin": "nextpnr-himbaechel-gowin", "--family ": "--vopt family=", "--cst ": "--vopt cst="},
)
FAMILIES = [ICE40, ECP5, GOWIN]
