"""Decodes SB_WARMBOOT, and the blocks that only the UP5K has."""

from collections.abc import Callable

from .chipdb import Bel
from .design import Design, bus
from .pins import add_global_buffer
from .settings import read_settings

SPRAM_OUTPUTS = bus("DATAOUT", 16)
SPRAM_INPUTS = [
    *[*bus("ADDRESS", 14), *bus("DATAIN", 16), *bus("MASKWREN", 4)],
    *["WREN", "CHIPSELECT", "CLOCK", "STANDBY", "SLEEP", "POWEROFF"],
]
MAC_OUTPUTS = [*bus("O", 32), "CO"]
MAC_INPUTS = [
    *[bit for port in "ABCD" for bit in bus(port, 16)],
    *[f"{port}HOLD" for port in "ABCD"],
    *[port + half for port in ("IRST", "ORST", "OLOAD", "OHOLD", "ADDSUB") for half in ("TOP", "BOT")],
    *["CE", "CI"],
]
MAC_CASCADE = ["SIGNEXTIN", "SIGNEXTOUT", "ACCUMCI", "ACCUMCO"]
CASCADED_CARRY, CASCADED_SIGN = 2, 3  # Of BOTADDSUB_CARRYSELECT and BOTADDSUB_LOWERINPUT.
TRIM = [f"TRIM{index}" for index in range(10)]
UNDECODED = {"i2c": "SB_I2C", "spi": "SB_SPI", "ledda_ip": "SB_LEDDA_IP", "io_i3c": "SB_IO_I3C"}


def add_hard_blocks(design: Design) -> None:
    decoders: dict[str, Callable[[Design, Bel], None]] = {
        "warmboot": _warm_boot,
        "hfosc": _fast_oscillator,
        "lfosc": _slow_oscillator,
        "spram": _single_port_ram,
        "rgba_drv": _rgb_driver,
        "mac16": _multiplier,
    }
    for kind, decode in decoders.items():
        for bel in design.chip.bels(kind):
            decode(design, bel)
    for kind, cell_type in UNDECODED.items():
        for bel in design.chip.bels(kind):
            if design.is_routed(*design.chip.bel_wires(bel)):
                design.add_undecoded(kind, bel.site, cell_type)


def _warm_boot(design: Design, bel: Bel) -> None:
    wires = design.wires(bel, ["BOOT", "S0", "S1"])
    if design.configuration.warm_boot and design.is_routed(wires["BOOT"]):
        design.add("warmboot", bel.site, "SB_WARMBOOT", {port: design.input(wire) for port, wire in wires.items()}, {})


def _fast_oscillator(design: Design, bel: Bel) -> None:
    settings = read_settings(design, bel)
    parameters = {"CLKHF_DIV": f"0b{settings['CLKHF_DIV']:02b}", "TRIM_EN": f"0b{settings['TRIM_EN']}"}
    _oscillator(design, bel, "HF", TRIM, parameters)


def _slow_oscillator(design: Design, bel: Bel) -> None:
    _oscillator(design, bel, "LF", [], {})


def _oscillator(design: Design, bel: Bel, speed: str, trim: list[str], parameters: dict[str, str]) -> None:
    """It has a wire into the fabric, and stands in for the pad of one global network."""
    controls = [f"CLK{speed}EN", f"CLK{speed}PU"]
    wires = design.wires(bel, ["network", *controls, "fabric", *trim])
    if wires["network"] in design.pad_networks.values():
        design.taken.add(wires["network"])
        add_global_buffer(design, bel, wires["fabric"], wires["network"])
    elif not design.is_routed(wires["fabric"]):
        return
    nets = {port: design.input(wires[port]) for port in controls + trim}
    nets[f"CLK{speed}"] = design.net(wires["fabric"])
    design.add("oscillator", bel.site, f"SB_{speed}OSC", nets, parameters)


def _single_port_ram(design: Design, bel: Bel) -> None:
    if read_settings(design, bel)["SPRAM_EN"]:
        wires = design.wires(bel, sorted(SPRAM_INPUTS + SPRAM_OUTPUTS))
        nets = {port: design.input(wires[port]) for port in SPRAM_INPUTS}
        nets |= {port: design.net(wires[port]) for port in SPRAM_OUTPUTS}
        design.add("spram", bel.site, "SB_SPRAM256KA", nets, {})


def _rgb_driver(design: Design, bel: Bel) -> None:
    settings = read_settings(design, bel)
    if not settings["RGBA_DRV_EN"]:
        return
    wires = design.wires(bel, ["CURREN", "RGB0PWM", "RGB1PWM", "RGB2PWM", "RGBLEDEN"])
    nets = {port: design.input(wire) for port, wire in wires.items()}
    parameters = {"CURRENT_MODE": f"0b{settings['CURRENT_MODE']}"}
    for channel in ("RGB0", "RGB1", "RGB2"):
        current = settings[f"{channel}_CURRENT"]
        parameters[f"{channel}_CURRENT"] = f"0b{current:06b}"
        if current and design.is_routed(wires[f"{channel}PWM"]):  # Otherwise the pad is free to be a plain pin.
            x, y, z = design.chip.bel_settings(bel)[channel]  # This setting is no bit, but the pad's site.
            nets[channel] = design.pad((x, y, int(z)), "output")
    design.add("rgb", bel.site, "SB_RGBA_DRV", nets, parameters)


def _multiplier(design: Design, bel: Bel) -> None:
    wires = design.wires(bel, ["CLK", *sorted(MAC_INPUTS + MAC_OUTPUTS), *MAC_CASCADE])
    if not design.is_routed(*wires.values()):
        return
    settings = read_settings(design, bel)
    nets = {port: design.input(wires[port], default="1" if port == "CE" else "0") for port in ["CLK", *MAC_INPUTS]}
    nets |= {port: design.net(wires[port]) for port in [*MAC_OUTPUTS, "SIGNEXTOUT", "ACCUMCO"]}
    cascades = {
        "ACCUMCI": settings["BOTADDSUB_CARRYSELECT"] == CASCADED_CARRY,
        "SIGNEXTIN": settings["BOTADDSUB_LOWERINPUT"] == CASCADED_SIGN,
    }
    for port, chosen in cascades.items():
        nets[port] = design.net(wires[port]) if chosen else "0"
        if nets[port] in (nets["SIGNEXTOUT"], nets["ACCUMCO"]):  # The database does not know what lies before it.
            design.add_undecoded("mac", bel.site, f"SB_MAC16 with a cascaded {port}")
            return
    x, y, _ = design.chip.wire_name(wires["CLK"])
    settings["NEG_TRIGGER"] = design.configuration.flag(x, y, "NegClk")
    design.add("mac", bel.site, "SB_MAC16", nets, settings)
