"""Gives every bit that may be z a tri-state buffer of its own.

Yosys makes a buffer only of a multiplexer with one arm that is all z. It takes any other z for "don't care", as in
`pull ? 0 : 1'bz`, whose z is widened, or in a nested `?:` or a `case`, and the pin is then always driven.

Here each cell that passes a z gets a twin, which passes 1 for a driven bit and 0 for a z. The twin enables the buffers.
"""

import json
import re
from collections import defaultdict
from itertools import cycle

from ..yosys_json import Net, YosysCell, YosysDesign, YosysModule, spare_nets
from .reading import FLATTEN_ALL
from .tools import Progress, run_cached

Z_CONSTANT = re.compile(r"\d'[01x]*z")
# Widening becomes plain wiring.
TO_JSON = f"{FLATTEN_ALL}; proc; memory_collect; flatten; simplemap t:$pos; write_json flat.json"
FROM_JSON = "read_json flat.json; write_rtlil flat.il"
MULTIPLEXERS = ("$mux", "$pmux")
STEP = "Synthesising"


def with_tri_states(rtlil: str, progress: Progress) -> str:
    """A design that has a z comes back flat."""
    if not Z_CONSTANT.search(rtlil):
        return rtlil
    flat = run_cached(["yosys", "-q", "top.il", "-p", TO_JSON], {"top.il": rtlil}, "flat.json", progress, STEP)
    design: YosysDesign = json.loads(flat)
    (top,) = (module for module in design["modules"].values() if "top" in module["attributes"])
    _Buffers(top).add_all()
    buffered = {"flat.json": json.dumps(design)}
    return run_cached(["yosys", "-q", "-p", FROM_JSON], buffered, "flat.il", progress, STEP).decode(errors="replace")


class _Buffers:
    def __init__(self, module: YosysModule) -> None:
        self._cells = module["cells"]
        self._multiplexers = [cell for cell in self._cells.values() if cell["type"] in MULTIPLEXERS]
        self._spare = spare_nets(module)
        # What is read from these is the pin, which is never z.
        pins = {net for port in module["ports"].values() if port["direction"] != "output" for net in port["bits"]}
        self._floating = _floating_nets(self._multiplexers, pins)
        # For each inner net that may float, a new one that is 1 while it does not.
        self._is_driven: dict[Net, Net] = {net: next(self._spare) for net in sorted(self._floating - pins)}
        self._enables: dict[Net, list[Net]] = defaultdict(list)  # Of the buffers that drive each net.

    def add_all(self) -> None:
        for cell in self._multiplexers:
            if not self._floating.isdisjoint(cell["connections"]["Y"]):
                enables = self._add_twin(cell)
                self._buffer_outputs(cell, enables)
        for net, is_driven in self._is_driven.items():
            enables = self._enables[net]
            self._add_cell(
                "$reduce_or", {"A_SIGNED": 0, "A_WIDTH": len(enables), "Y_WIDTH": 1}, A=enables, Y=[is_driven]
            )

    def _add_twin(self, multiplexer: YosysCell) -> list[Net]:
        """Returns its outputs, which say whether each of the multiplexer's own is driven."""
        ports = multiplexer["connections"]
        outputs: list[Net] = [next(self._spare) for _ in ports["Y"]]
        a, b = self._twin_inputs(ports["A"]), self._twin_inputs(ports["B"])
        self._add_cell(multiplexer["type"], multiplexer["parameters"], A=a, B=b, S=ports["S"], Y=outputs)
        return outputs

    def _twin_inputs(self, arm: list[Net]) -> list[Net]:
        return ["0" if net == "z" else self._is_driven.get(net, "1") for net in arm]

    def _buffer_outputs(self, multiplexer: YosysCell, enables: list[Net]) -> None:
        ports = multiplexer["connections"]
        for arm in ("A", "B"):  # The buffer is off whenever a z is chosen, so any level will do.
            ports[arm] = ["x" if net == "z" else net for net in ports[arm]]
        for index, (net, enable) in enumerate(zip(ports["Y"], enables, strict=True)):
            if net in self._floating:
                level = next(self._spare)
                ports["Y"][index] = level
                self._add_cell("$tribuf", {"WIDTH": 1}, A=[level], EN=[enable], Y=[net])
                self._enables[net].append(enable)

    def _add_cell(self, kind: str, parameters: dict[str, str | int], **connections: list[Net]) -> None:
        name = f"$tri_state${len(self._cells)}"
        self._cells[name] = YosysCell(type=kind, parameters=parameters, connections=connections)


def _floating_nets(multiplexers: list[YosysCell], pins: set[Net]) -> set[Net]:
    """Those that a z can reach. It does not pass through `pins`."""
    outputs: dict[Net, list[int]] = defaultdict(list)  # Where each input bit can be passed on to.
    for cell in multiplexers:
        ports = cell["connections"]
        for bit, output in zip(ports["A"] + ports["B"], cycle(ports["Y"])):
            if bit not in pins and isinstance(output, int):
                outputs[bit].append(output)
    floating: set[Net] = set()
    pending = list(outputs["z"])
    while pending:
        net = pending.pop()
        if net not in floating:
            floating.add(net)
            pending += outputs[net]
    return floating
