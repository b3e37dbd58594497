"""nextpnr times a PLL's output at the board's frequency when it cannot work out the true one, and does not say so."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from ...hdl.errors import BadInput
from ..yosys_json import indexed_nets

# Derived from a PLL's input, or given in the pin file.
CONSTRAINED = re.compile(r"(?:frequency constraint of .* for net |constraining clock net ')([^\s']+)")


def check_plls(module: Mapping[str, Any], log: str) -> None:
    """Refuses a PLL in `module`, of Yosys's JSON, whose frequency nextpnr's `log` shows that it did not know."""
    constrained = set(CONSTRAINED.findall(log))
    for pll, cell in module["cells"].items():
        if cell["type"].startswith("SB_PLL40"):
            outputs = [net for port, nets in cell["connections"].items() if port.startswith("PLLOUT") for net in nets]
            names = sorted(_names(module, outputs), key=lambda name: ("$" in name, "." in name, len(name)))
            if names and constrained.isdisjoint(names):
                raise BadInput(
                    f"nextpnr cannot tell the frequency of the PLL {pll}, and so cannot time its logic; add "
                    f"`set_frequency {names[0]} MHZ` to the PCF, or in Amaranth call platform.add_clock_constraint"
                )


def _names(module: Mapping[str, Any], nets: Collection[int]) -> Iterator[str]:
    """Every name that nextpnr may know these nets by."""
    for name, wire in module["netnames"].items():
        for index, net in indexed_nets(wire):
            if net in nets:
                yield name if (len(wire["bits"]), index) == (1, 0) else f"{name}[{index}]"
