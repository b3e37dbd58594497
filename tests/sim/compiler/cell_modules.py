"""Makes modules of iCE40 cells, as Yosys's JSON has them, and runs them."""

import json
from itertools import count

from igroteka.boards.toolchain.cache import cached, digest
from igroteka.boards.toolchain.tools import quietly, run_tool, scratch_folder, tool_version

CLOCK = 2
OSCILLATORS = {"clk": 12_000_000}


class Board:
    """Builds a module of Yosys's JSON."""

    def __init__(self):
        self.numbers = count(CLOCK + 1)
        self.ports, self.cells = {"clk": {"direction": "input", "bits": [CLOCK]}}, {}

    def nets(self, width):
        return [next(self.numbers) for _ in range(width)]

    def port(self, direction, net=None):
        bits = [net] if net else self.nets(1)
        self.ports[f"pin{len(self.ports)}"] = {"direction": direction, "bits": bits}
        return bits[0]

    def cell(self, kind, parameters=None, **connections):
        self.cells[f"cell{len(self.cells)}"] = {
            "type": kind,
            "parameters": {name: f"{value:b}" for name, value in (parameters or {}).items()},
            "connections": {name: nets if isinstance(nets, list) else [nets] for name, nets in connections.items()},
        }

    @property
    def module(self):
        return {"ports": self.ports, "cells": self.cells}


def synthesised(sources, options=""):
    """A module for each of the `sources`, which are all of a Verilog module but its name. Yosys runs once."""
    verilog = "\n".join(f"module m{number} {source} endmodule" for number, source in enumerate(sources))
    instances = "".join(f"(* keep *) m{number} i{number} ();" for number in range(len(sources)))
    verilog += f"\nmodule top; {instances} endmodule"
    synth = f"synth_ice40 -top top -noflatten {options}"
    if "-noabc" in options:  # Older releases made their tables in this way.
        synth = f"{synth} -run :map_luts; abc -lut 4; {synth} -run map_luts:"
    script = f"read_verilog all.v; {synth} -json all.json"

    def synthesise():
        with scratch_folder({"all.v": verilog}) as folder:
            run_tool(["yosys", "-q", "-l", "log", "-p", script], folder, quietly, "Synthesising")
            modules = json.loads((folder / "all.json").read_text())["modules"]
        return {"modules.json": json.dumps([modules[f"m{number}"] for number in range(len(sources))]).encode()}

    return json.loads(cached(digest([verilog, script, tool_version("yosys")]), synthesise)["modules.json"])


def as_placed(module, chance):
    """The same logic as placement might leave it: nameless, shuffled, and with more cells in the way."""
    board = Board()
    board.numbers = count(1_000_000)
    board.ports = module["ports"]

    def buffered(net):
        (out,), place = board.nets(1), chance.randrange(4)
        table = sum(1 << row for row in range(16) if row >> place & 1)
        board.cell("SB_LUT4", {"LUT_INIT": table}, O=out, **{f"I{place}": net})
        return out

    (high,) = board.nets(1)
    board.cell("SB_LUT4", {"LUT_INIT": 1}, O=high)
    for cell in module["cells"].values():
        ports = {port: [high if net == "1" else net for net in nets] for port, nets in cell["connections"].items()}
        parameters = {name: int(value.replace("x", "0"), 2) for name, value in cell["parameters"].items() if value}
        if cell["type"] == "SB_LUT4":
            moves, table = chance.sample(range(4), 4), parameters["LUT_INIT"]
            ports |= {f"I{new}": ports[f"I{old}"] for old, new in enumerate(moves)}
            rows = [sum((row >> old & 1) << new for old, new in enumerate(moves)) for row in range(16)]
            parameters["LUT_INIT"] = sum((table >> old & 1) << new for old, new in enumerate(rows))
        elif cell["type"] == "SB_CARRY":
            ports["I0"], ports["I1"] = chance.sample([ports["I0"], ports["I1"]], 2)
            if chance.random() < 0.2:  # The chain is cut here: out through a table, and in through a carry.
                fed_in = board.nets(1)
                board.cell("SB_CARRY", I0="0", I1=buffered(ports["CI"]), CI="1", CO=fed_in)
                ports["CI"] = fed_in
        elif "DFF" in cell["type"] and chance.random() < 0.5:
            ports["D"] = buffered(ports["D"])
        board.cell(cell["type"], parameters, **ports)
    cells = chance.sample(list(board.cells.values()), len(board.cells))
    return {"ports": board.ports, "cells": {str(number): cell for number, cell in enumerate(cells)}}
