"""Verilator never finishes with a ring oscillator. So each look-up table on a loop gives way to one that is low."""

import re
from collections.abc import Collection
from graphlib import CycleError, TopologicalSorter

from ....boards.yosys_json import YosysModule

STAND_IN = "RING_LUT4"


def find_rings(module: YosysModule) -> set[str]:
    """The names of the tables."""
    tables = {name: cell["connections"] for name, cell in module["cells"].items() if cell["type"] == "SB_LUT4"}
    drivers = {net: name for name, ports in tables.items() for net in ports.get("O", [])}
    reads = {
        name: [drivers[net] for port, nets in ports.items() for net in nets if port != "O" and net in drivers]
        for name, ports in tables.items()
    }
    found: set[str] = set()
    while True:
        try:
            TopologicalSorter({name: read for name, read in reads.items() if name not in found}).prepare()
        except CycleError as error:
            _message, loop = error.args
            found.update(loop)
        else:
            return found


def netlist_without_rings(module: YosysModule) -> YosysModule:
    cells = dict(module["cells"])
    for name in find_rings(module):
        cells[name] = {**cells[name], "type": STAND_IN}
    return {**module, "cells": cells}


def source_without_rings(verilog: str, rings: Collection[str]) -> str:
    """`rings` has names from the netlist, such as `random.buffers[0]`."""
    for instance in {name.rpartition(".")[2].partition("[")[0] for name in rings}:
        # The cell's name, where any parameters and then the instance's name follow it.
        verilog = re.sub(rf"\bSB_LUT4(?=\s*(#[^;]*\)\s*)?\b{re.escape(instance)}\s*[\[(])", STAND_IN, verilog)
    return verilog
