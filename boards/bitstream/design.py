"""The module of cells that the decoders fill."""

import re
from collections.abc import Mapping

from ...hdl.errors import BadInput
from ..yosys_json import Net, YosysCell, YosysModule, YosysPort
from .chipdb import Bel, Site
from .configuration import Configuration
from .routing import FIRST_NET, Routing

_NO_BUSES = ("SB_IO", "SB_GB_IO")  # D_IN_0 and D_IN_1 are two ports.


def bus(name: str, width: int) -> list[str]:
    """The names that the chip database gives to the bits of a port."""
    return [f"{name}_{index}" for index in range(width)]


class Design:
    def __init__(self, configuration: Configuration, package: str) -> None:
        self.configuration = configuration
        self.chip = configuration.chip
        self.routing = Routing(configuration)
        self.module = YosysModule(ports={}, cells={})
        self.taken: set[int] = set()  # The wires that a hard block drives in place of a pad.
        self._package = package
        self._pins = self.chip.package_pins(package)
        self._last_net = FIRST_NET + len(self.chip.wires)
        buffer_outputs = {bel.site: self.wires(bel, ["input", "output"])["output"] for bel in self.chip.bels("gb")}
        # The global networks that are fed from a pad's site, not from the fabric.
        self.pad_networks = {
            network.pad: buffer_outputs[network.buffer]
            for network in self.chip.networks
            if network.pad_bit in configuration.extra_bits
        }

    def wires(self, bel: Bel, ports: list[str]) -> dict[str, int]:
        """The wire at each of a bel's ports. `ports` names them all, in the database's order."""
        return dict(zip(ports, self.chip.bel_wires(bel), strict=True))

    def is_routed(self, *wires: int) -> bool:
        return not self.routing.routed.isdisjoint(wires)

    def net(self, wire: int) -> Net:
        return self.routing.net(wire)

    def new_net(self) -> Net:
        self._last_net += 1
        return self._last_net

    def input(self, wire: int | None, *, default: str = "0") -> Net:
        """With nothing routed to it, a clock enable is 1 and any other input is 0."""
        return self.net(wire) if wire is not None and wire in self.routing.sinks else default

    def pad(self, site: Site, direction: str) -> Net:
        """The net of a package pin, which becomes a port."""
        if site not in self._pins:
            raise BadInput(f"it was built for another package: it uses a pad that has no pin on the {self._package}")
        ports, pin = self.module["ports"], self._pins[site]
        if pin not in ports:
            ports[pin] = YosysPort(direction=direction, bits=[self.new_net()])
        elif ports[pin]["direction"] != direction:
            ports[pin]["direction"] = "inout"
        return ports[pin]["bits"][0]

    def add(
        self, name: str, site: Site, cell_type: str, nets: Mapping[str, Net], parameters: Mapping[str, int | str]
    ) -> None:
        """`nets` has the bits of a wide port in their order, named by `bus`."""
        connections: dict[str, list[Net]] = {}
        for port, net in nets.items():
            whole = port if cell_type in _NO_BUSES else re.sub(r"_\d+$", "", port)
            connections.setdefault(whole, []).append(net)
        written: dict[str, str | int] = {
            parameter: f"{value:032b}" if isinstance(value, int) else value for parameter, value in parameters.items()
        }
        x, y, z = site
        self.module["cells"][f"{name}_x{x}_y{y}_{z}"] = YosysCell(
            type=cell_type, parameters=written, connections=connections
        )

    def add_undecoded(self, name: str, site: Site, description: str) -> None:
        """A cell that is only named, so that an emulator refuses it by that name."""
        self.add(name, site, description, {}, {})
