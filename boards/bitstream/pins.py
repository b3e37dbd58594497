"""Decodes the pins, and the buffers of the global networks."""

from .chipdb import Bel
from .design import Design, bus

INPUTS = ["LATCH_INPUT_VALUE", "CLOCK_ENABLE", "INPUT_CLK", "OUTPUT_CLK", "OUTPUT_ENABLE", "D_OUT_0", "D_OUT_1"]
OUTPUTS = ["D_IN_0", "D_IN_1"]
NEVER_DRIVEN, ALWAYS_DRIVEN = 0, 1  # The two highest bits of PIN_TYPE.


def add_pins(design: Design) -> None:
    """After the hard blocks, which take over some of the pins' wires."""
    for bel in design.chip.bels("io"):
        _pin(design, bel)
    for bel in design.chip.bels("gb"):
        source, network = design.chip.bel_wires(bel)
        if design.is_routed(source) and network not in design.pad_networks.values():
            add_global_buffer(design, bel, source, network)


def add_global_buffer(design: Design, bel: Bel, source: int, network: int) -> None:
    nets = {"USER_SIGNAL_TO_GLOBAL_BUFFER": design.net(source), "GLOBAL_BUFFER_OUTPUT": design.net(network)}
    design.add("global", bel.site, "SB_GB", nets, {})


def _pin(design: Design, bel: Bel) -> None:
    configuration = design.configuration
    x, y, z = bel.site
    # A pin that can feed a global network has one more wire, at the end.
    wires = dict(zip(INPUTS + OUTPUTS, design.chip.bel_wires(bel), strict=False))
    outputs = {port: wires[port] for port in OUTPUTS if design.is_routed(wires[port])}
    if bel.site in design.pad_networks:
        outputs["GLOBAL_BUFFER_OUTPUT"] = design.pad_networks[bel.site]
    nets = {port: design.net(wire) for port, wire in outputs.items() if wire not in design.taken}
    pin_type = configuration.number(x, y, bus(f"IOB_{z}.PINTYPE", 6))
    drive = pin_type >> 4
    if drive == NEVER_DRIVEN and not nets:
        return

    direction = {NEVER_DRIVEN: "input", ALWAYS_DRIVEN: "output"}.get(drive, "inout")
    nets["PACKAGE_PIN"] = design.pad(bel.site, direction)
    nets |= {port: design.input(wires[port], default="1" if port == "CLOCK_ENABLE" else "0") for port in INPUTS}
    control_x, control_y, control_z = design.chip.pad_controls[bel.site]
    parameters: dict[str, int | str] = {
        "PIN_TYPE": pin_type,
        "PULLUP": 1 - configuration.flag(control_x, control_y, f"IoCtrl.REN_{control_z}"),  # Active low.
        "NEG_TRIGGER": configuration.flag(x, y, "NegClk"),
        "IO_STANDARD": "SB_LVDS_INPUT" if configuration.flag(x, y, "IoCtrl.LVDS") else "SB_LVCMOS",
    }
    design.add("io", bel.site, "SB_GB_IO" if "GLOBAL_BUFFER_OUTPUT" in nets else "SB_IO", nets, parameters)
