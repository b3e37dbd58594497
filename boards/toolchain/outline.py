"""What Verilog's modules declare, from Yosys's dump of their syntax trees.

Nothing is elaborated. So a module counts as used even where a `generate` leaves it out, and it does no harm that a
module's default parameters name a missing file, or that a testbench cannot be synthesised.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...hdl.errors import BadInput

#     AST_PARAMETER <top.v:1.24-1.25> str='\WIDTH' in_param
NODE = re.compile(
    r"^ *AST_(MODULE|CELLTYPE|PARAMETER|WIRE) <(.*:\d+)\.[-.\d]+> str='(?:\$abstract)?\\(\S*)'(.*)", re.MULTILINE
)


@dataclass
class Outline:
    place: str
    parameters: list[str] = field(default_factory=list)
    uses: set[str] = field(default_factory=set)
    has_ports: bool = False


def read_outlines(dump: str) -> dict[str, Outline]:
    modules = {}
    module = Outline("")  # Takes what is declared outside any module.
    for kind, place, name, flags in NODE.findall(dump):
        if kind == "MODULE":
            modules[name] = module = Outline(place)
        elif kind == "CELLTYPE":
            module.uses.add(name)
        elif kind == "PARAMETER":
            module.parameters.append(name)
        elif " port=" in flags:
            module.has_ports = True
    return modules


def only_top(modules: Mapping[str, Outline]) -> str:
    """The module that no other uses. One with no ports is a testbench, and does not count beside those that have."""
    designs = {name: module for name, module in modules.items() if module.has_ports} or modules
    used = {other for name, module in designs.items() for other in module.uses if other != name}
    tops = sorted(designs.keys() - used)
    if not tops:
        raise BadInput("the Verilog has no top module: none that is not inside another")
    if len(tops) > 1:
        places = ", ".join(modules[name].place for name in tops)
        raise BadInput(f"the top module could be {' or '.join(tops)} ({places}); choose with --top")
    return tops[0]
