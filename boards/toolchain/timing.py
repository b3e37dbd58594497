"""nextpnr times a PLL's output at the board's frequency when it cannot work out the true one, and does not say so."""

import re
from collections.abc import Collection, Iterator

from ...hdl.errors import BadInput
from ..yosys_json import Net, YosysModule, indexed_nets

# Derived from a PLL's input, or given in the pin file.
CONSTRAINED = re.compile(r"(?:frequency constraint of .* for net |constraining clock net ')([^\s']+)")


def check_plls(module: YosysModule, log: str) -> None:
    """Refuses a PLL whose frequency nextpnr's `log` shows that it did not know."""
    constrained = set(CONSTRAINED.findall(log))
    for pll, cell in module["cells"].items():
        if not cell["type"].startswith("SB_PLL40"):
            continue
        outputs = [net for port, nets in cell["connections"].items() if port.startswith("PLLOUT") for net in nets]
        names = list(_names(module, outputs))
        if names and constrained.isdisjoint(names):
            raise BadInput(
                f"nextpnr cannot tell the frequency of the PLL {pll}, and so cannot time its logic; add "
                f"`set_frequency {_plainest(names)} MHZ` to the PCF, or in Amaranth call platform.add_clock_constraint"
            )


def _plainest(names: Collection[str]) -> str:
    """The source's names come before those that Yosys made up, and the top module's before a submodule's."""
    return min(names, key=lambda name: ("$" in name, "." in name, len(name)))


def _names(module: YosysModule, nets: Collection[Net]) -> Iterator[str]:
    """Every name that nextpnr may know these nets by."""
    for name, wire in module["netnames"].items():
        for index, net in indexed_nets(wire):
            if net in nets:
                is_scalar = len(wire["bits"]) == 1 and index == 0
                yield name if is_scalar else f"{name}[{index}]"
