"""What Verilog's modules declare, from Yosys's dump of their syntax trees.

Nothing is elaborated. So a module counts as used even where a `generate` leaves it out, and it does no harm that a
module's default parameters name a missing file, or that a testbench cannot be synthesised.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from ...hdl.errors import BadInput

#     AST_PARAMETER <top.v:1.24-1.25> str='\WIDTH' in_param
# A DEFPARAM's name is on its next line, and a PARASET that goes by position has none.
NODE = re.compile(
    r"^( *)AST_(MODULE|CELL|CELLTYPE|PARAMETER|PARASET|WIRE|DEFPARAM)(?:(?<=DEFPARAM).*\n *AST_IDENTIFIER)?"
    r" <(.*:\d+)\.[-.\d]+>(?: str='(?:\$abstract)?\\(\S*)')?(.*)",
    re.MULTILINE,
)
MODULE_ITEM_INDENT = 6  # The ports of a task or a function lie deeper.


@dataclass
class Instance:
    name: str
    module: str = ""
    settings: list[str] = field(default_factory=list)  # The names in its `#(...)`, empty where they go by position.


@dataclass
class Outline:
    place: str  # Its file and line.
    parameters: list[str] = field(default_factory=list)
    instances: list[Instance] = field(default_factory=list)
    defparams: dict[str, str] = field(default_factory=dict)  # The place of each, by its path.
    has_ports: bool = False

    @property
    def file(self) -> str:
        return self.place.rpartition(":")[0]

    @property
    def uses(self) -> set[str]:
        return {instance.module for instance in self.instances}


def read_outlines(dump: str) -> dict[str, Outline]:
    modules = {}
    module = Outline("")  # Takes what is declared outside any module.
    for indent, kind, place, name, flags in NODE.findall(dump):
        if kind == "MODULE":
            modules[name] = module = Outline(place)
        elif kind == "CELL":
            module.instances.append(Instance(name))
        elif kind == "CELLTYPE":
            module.instances[-1].module = name
        elif kind == "PARASET":
            module.instances[-1].settings.append(name)
        elif kind == "DEFPARAM":
            module.defparams[name] = place
        elif kind == "PARAMETER":
            module.parameters.append(name)
        elif " port=" in flags and len(indent) == MODULE_ITEM_INDENT:
            module.has_ports = True
    return modules


def only_top(modules: Mapping[str, Outline], files: Collection[str]) -> str:
    """The module that no other uses. One with no ports is a testbench, and does not count beside those that have.

    Nor does one that is only included, beside those that are in `files` themselves.
    """
    designs = {name: module for name, module in modules.items() if module.has_ports} or modules
    used = {other for name, module in designs.items() for other in module.uses if other != name}
    tops = sorted(designs.keys() - used)
    tops = [name for name in tops if modules[name].file in files] or tops
    if not tops:
        raise BadInput("the Verilog has no top module: none that is not inside another")
    if len(tops) > 1:
        places = ", ".join(modules[name].place for name in tops)
        raise BadInput(f"the top module could be {' or '.join(tops)} ({places}); choose with --top")
    return tops[0]


def check_defparams(modules: Mapping[str, Outline], top: str) -> None:
    """Where `#(...)` and a `defparam` set one parameter, Yosys takes the first, and the standard the second."""
    for module in _hierarchy(modules, top):
        for instance in module.instances:
            for parameter in _parameters_set(instance, modules):
                path = f"{instance.name}.{parameter}"
                if path in module.defparams:
                    raise BadInput(f"{module.defparams[path]}: {path} is set by both defparam and #(...); keep one")


def _hierarchy(modules: Mapping[str, Outline], top: str) -> Iterator[Outline]:
    """`top` and the modules under it, each once. The chip's own cells have no outlines."""
    reached = [top]
    for name in reached:  # It grows meanwhile.
        if module := modules.get(name):
            yield module
            reached += sorted(module.uses.difference(reached))


def _parameters_set(instance: Instance, modules: Mapping[str, Outline]) -> Iterator[str]:
    """Those in its `#(...)`, by name or by position."""
    declared = modules[instance.module].parameters if instance.module in modules else []
    for position, name in enumerate(instance.settings):
        if name:
            yield name
        elif position < len(declared):
            yield declared[position]
