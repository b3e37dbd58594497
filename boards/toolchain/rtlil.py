"""The few things that a build must know of a design's RTLIL before it spends time on synthesis."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...hdl.errors import BadInput, suggest

MODULE = re.compile(r"^module (\S+)\n(.*?)^end$", re.MULTILINE | re.DOTALL)
TOP = re.compile(r"^attribute \\top 1\n(?:attribute .*\n)*module (\S+)", re.MULTILINE)
PORT = re.compile(r"^  wire (.*\b(?:input|output|inout) \d+.*) \\(\S+)$", re.MULTILINE)
INSTANCE = re.compile(r"^((?:  attribute .*\n)*)  cell \\(\S+) \S+\n((?:    .*\n)*)", re.MULTILINE)
MEMORY = re.compile(r"memory width (\d+) size (\d+)")
DECLARED_PARAMETER = re.compile(r"^  parameter \\(\S+)", re.MULTILINE)
GIVEN_PARAMETER = re.compile(r"^    parameter [a-z ]*\\(\S+)", re.MULTILINE)


class Instance(NamedTuple):
    place: str  # Its file and line.
    module: str
    body: str


def top_module(rtlil: str) -> str:
    (name,) = TOP.findall(rtlil)
    return str(name)


def port_bits(rtlil: str) -> list[str]:
    """Those of the top module, named as a pin file names them: `clk`, `led[0]`."""
    bits = []
    for options, name in PORT.findall(_modules(rtlil)[top_module(rtlil)]):
        numbers = {option: int(number) for option, number in re.findall(r"(\w+) (-?\d+)", options)}
        width, offset = numbers.get("width", 1), numbers.get("offset", 0)
        if (width, offset) == (1, 0):
            bits.append(name)
        else:
            bits += [f"{name}[{index}]" for index in range(offset, offset + width)]
    return bits


def memory_bits(rtlil: str) -> int:
    return sum(int(width) * int(depth) for width, depth in MEMORY.findall(rtlil))


def check_modules(rtlil: str) -> None:
    """Refuses an instance of a module that is neither in the design nor one of the chip's cells."""
    modules = _modules(rtlil)
    for place, module, _ in _instances(rtlil):
        if f"\\{module}" not in modules:
            raise BadInput(f"{place}: there is no module {module}; add the file that has it")


def check_parameters(rtlil: str) -> None:
    """Refuses a parameter that one of the chip's cells does not have."""
    modules = _modules(rtlil)
    for place, module, body in _instances(rtlil):
        declaration = modules.get(f"\\{module}")
        if declaration is None:
            continue
        known = DECLARED_PARAMETER.findall(declaration)
        for name in GIVEN_PARAMETER.findall(body):
            if name not in known:
                raise BadInput(f"{place}: {module} has no parameter {name}; {suggest(name, known)}")


def _modules(rtlil: str) -> dict[str, str]:
    """The body of each, by its name. A name from the source begins with a backslash."""
    return dict(MODULE.findall(rtlil))


def _instances(rtlil: str) -> Iterator[Instance]:
    for attributes, module, body in INSTANCE.findall(rtlil):
        place = re.search(r'\\src "(.*?:\d+)', attributes)
        yield Instance(place[1] if place else "the design", module, body)
