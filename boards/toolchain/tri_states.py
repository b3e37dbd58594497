"""Gives every bit that may be z a tri-state buffer of its own.

Yosys makes a buffer only of a multiplexer with one arm that is all z. It takes any other z for "don't care", as in
`pull ? 0 : 1'bz`, whose z is widened, or in a nested `?:` or a `case`, and the pin is then always driven.

Here each cell that passes a z gets a twin, which passes 1 for a driven bit and 0 for a z. The twin enables the buffers.
"""

import json
import re
from collections import defaultdict
from itertools import count, cycle
from typing import Any

from .reading import FLATTEN_ALL
from .tools import Progress, run_tool, scratch_folder

Bit = int | str  # A net's number, or a constant.
Json = dict[str, Any]

Z_CONSTANT = re.compile(r"\d'[01x]*z")
# Widening becomes plain wiring.
TO_JSON = f"{FLATTEN_ALL}; proc; memory_collect; flatten; simplemap t:$pos; write_json flat.json"
MULTIPLEXERS = ("$mux", "$pmux")


def with_tri_states(rtlil: str, progress: Progress) -> str:
    """A design that has a z comes back flat."""
    if not Z_CONSTANT.search(rtlil):
        return rtlil
    with scratch_folder({"top.il": rtlil}) as folder:
        run_tool(["yosys", "-q", "top.il", "-p", TO_JSON], folder, progress, "Synthesising")
        design = json.loads((folder / "flat.json").read_bytes())
        (top,) = (module for module in design["modules"].values() if "top" in module["attributes"])
        _add_buffers(top)
        (folder / "flat.json").write_text(json.dumps(design), encoding="utf-8")
        run_tool(["yosys", "-q", "-p", "read_json flat.json; write_rtlil flat.il"], folder, progress, "Synthesising")
        return (folder / "flat.il").read_text(encoding="utf-8", errors="replace")


def _add_buffers(module: Json) -> None:
    cells = module["cells"]
    multiplexers = [cell for cell in cells.values() if cell["type"] in MULTIPLEXERS]
    # What is read from these is the pin, which is never z.
    pins = {bit for port in module["ports"].values() if port["direction"] != "output" for bit in port["bits"]}
    floating = _floating_nets(multiplexers, pins)

    nets = [bit for wire in module["netnames"].values() for bit in wire["bits"] if isinstance(bit, int)]
    new_nets = count(max(nets, default=1) + 1)
    is_driven: dict[Bit, Bit] = {"z": "0"} | {net: next(new_nets) for net in sorted(floating - pins)}
    enables: dict[Bit, list[Bit]] = defaultdict(list)

    def add_cell(kind: str, parameters: Json, **connections: list[Bit]) -> None:
        cells[f"$tri_state${len(cells)}"] = {"type": kind, "parameters": parameters, "connections": connections}

    for cell in multiplexers:
        ports = cell["connections"]
        if floating.isdisjoint(ports["Y"]):
            continue
        driven_a, driven_b = ([is_driven.get(bit, "1") for bit in ports[arm]] for arm in "AB")
        driven_y: list[Bit] = [next(new_nets) for _ in ports["Y"]]
        add_cell(cell["type"], cell["parameters"], A=driven_a, B=driven_b, S=ports["S"], Y=driven_y)
        for arm in "AB":
            ports[arm] = ["x" if bit == "z" else bit for bit in ports[arm]]
        for index, net in enumerate(ports["Y"]):
            if net in floating:
                ports["Y"][index] = level = next(new_nets)
                add_cell("$tribuf", {"WIDTH": 1}, A=[level], EN=[driven_y[index]], Y=[net])
                enables[net].append(driven_y[index])
    for net in sorted(floating - pins):
        widths = {"A_SIGNED": 0, "A_WIDTH": len(enables[net]), "Y_WIDTH": 1}
        add_cell("$reduce_or", widths, A=enables[net], Y=[is_driven[net]])


def _floating_nets(multiplexers: list[Json], pins: set[Bit]) -> set[Bit]:
    """Those that a z can reach. It does not pass through `pins`."""
    outputs: dict[Bit, list[int]] = defaultdict(list)
    for cell in multiplexers:
        ports = cell["connections"]
        for bit, output in zip(ports["A"] + ports["B"], cycle(ports["Y"])):
            if bit not in pins and isinstance(output, int):
                outputs[bit].append(output)
    floating: set[Bit] = set()
    pending = list(outputs["z"])
    while pending:
        net = pending.pop()
        if net not in floating:
            floating.add(net)
            pending += outputs[net]
    return floating
