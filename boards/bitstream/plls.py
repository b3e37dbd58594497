"""Decodes the PLLs. Each of a PLL's two outputs takes over the input wires of one pin."""

from .chipdb import Bel, Site
from .configuration import damaged
from .design import Design, bus
from .settings import read_settings

INPUTS = ["EXTFEEDBACK", *bus("DYNAMICDELAY", 8), "BYPASS", "RESETB", "LATCHINPUTVALUE", "SDI", "SCLK"]
PORTS = [
    *["REFERENCECLK", "EXTFEEDBACK", *bus("DYNAMICDELAY", 8), "LOCK", "COREA", "COREB", "GLOBALA", "GLOBALB"],
    *["BYPASS", "RESETB", "LATCHINPUTVALUE", "SDO", "SDI", "SCLK"],
]
TYPES = {2: "SB_PLL40_PAD", 3: "SB_PLL40_CORE", 4: "SB_PLL40_2_PAD", 6: "SB_PLL40_2F_PAD", 7: "SB_PLL40_2F_CORE"}
FEEDBACK_PATHS = {0: "DELAY", 1: "SIMPLE", 2: "PHASE_AND_DELAY", 6: "EXTERNAL"}
OUTPUT_CHOICES = ["GENCLK", "GENCLK_HALF", "SHIFTREG_90deg", "SHIFTREG_0deg"]
DELAY_MODES = ["FIXED", "DYNAMIC"]
NUMBERS = ["DIVR", "DIVF", "DIVQ", "FILTER_RANGE", "FDA_FEEDBACK", "FDA_RELATIVE", "SHIFTREG_DIV_MODE", "TEST_MODE"]


def add_plls(design: Design) -> None:
    for bel in design.chip.bels("pll"):
        settings = read_settings(design, bel, "PLL")
        if settings["PLLTYPE"]:
            _pll(design, bel, settings)


def _pll(design: Design, bel: Bel, settings: dict[str, int]) -> None:
    if settings["PLLTYPE"] not in TYPES or settings["FEEDBACK_PATH"] not in FEEDBACK_PATHS:
        raise damaged("its PLL is set to a mode that does not exist")
    cell_type = TYPES[settings["PLLTYPE"]]
    wires = design.wires(bel, PORTS)
    nets = {port: design.input(wires[port]) for port in INPUTS}
    nets |= {port: design.net(wires[port]) for port in ("LOCK", "SDO") if design.is_routed(wires[port])}
    if cell_type.endswith("_PAD"):
        nets["PACKAGEPIN"] = design.pad(_pin_site(design, wires["COREA"]), "input")
    else:
        nets["REFERENCECLK"] = design.input(wires["REFERENCECLK"])

    parameters: dict[str, int | str] = {name: settings[name] for name in NUMBERS}
    parameters["FEEDBACK_PATH"] = FEEDBACK_PATHS[settings["FEEDBACK_PATH"]]
    parameters["DELAY_ADJUSTMENT_MODE_FEEDBACK"] = DELAY_MODES[settings["DELAY_ADJMODE_FB"]]
    parameters["DELAY_ADJUSTMENT_MODE_RELATIVE"] = DELAY_MODES[settings["DELAY_ADJMODE_REL"]]
    dual = "_2" in cell_type
    sides = ["A", "B"] if dual else ["A"]
    for side in sides:
        port_suffix, parameter_suffix = (side, f"_PORT{side}") if dual else ("", "")
        for route in ("CORE", "GLOBAL"):
            wire = wires[route + side]
            if route == "CORE" or wire in design.pad_networks.values():
                nets[f"PLLOUT{route}{port_suffix}"] = design.net(wire)
                design.taken.add(wire)
        parameters[f"ENABLE_ICEGATE{parameter_suffix}"] = settings[f"ENABLE_ICEGATE_PORT{side}"]
        if (cell_type, side) != ("SB_PLL40_2_PAD", "A"):  # That output is the pad itself.
            parameters[f"PLLOUT_SELECT{parameter_suffix}"] = OUTPUT_CHOICES[settings[f"PLLOUT_SELECT_{side}"]]
    design.add("pll", bel.site, cell_type, nets, parameters)


def _pin_site(design: Design, wire: int) -> Site:
    """Of the pin whose wire this is."""
    return next(bel.site for bel in design.chip.bels("io") if wire in design.chip.bel_wires(bel))
