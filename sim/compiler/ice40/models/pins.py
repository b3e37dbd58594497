"""The pins, the LED driver and the global buffers."""

from dataclasses import replace
from enum import IntEnum

from ...logic import FALSE, TRUE, all_of, and_, const, mux, not_
from ...netlist import Edge, Update
from ...nodes import Node, Register
from ..cell import Cell, CellPorts, Model, Outputs

# The two lowest bits of PIN_TYPE.
DIRECT_INPUT, LATCHED_INPUT = 1, 2


class Level(IntEnum):
    """Bits 2 and 3 of PIN_TYPE: where the output's level comes from."""

    DOUBLE_RATE = 0
    REGISTERED = 1
    DIRECT = 2
    REGISTERED_INVERTED = 3


class Drive(IntEnum):
    """Bits 4 and 5 of PIN_TYPE: when the pad is driven."""

    NEVER = 0
    ALWAYS = 1
    ENABLED = 2
    ENABLED_REGISTERED = 3


def _registered(cell: Cell, port: str, clock: str) -> Node:
    state = Register(1, name=cell.place)
    value = mux(cell.input("CLOCK_ENABLE", default=1), cell.input(port), state)
    edge = Edge(cell.input(clock), rising=not cell.number("NEG_TRIGGER", 1))
    cell.netlist.updates.append(Update(state, value, edge))
    return state


def _level(cell: Cell, level: Level) -> Node:
    if level is Level.DOUBLE_RATE:
        first, second = _registered(cell, "D_OUT_0", "OUTPUT_CLK"), _at_other_edge(cell, "D_OUT_1", "OUTPUT_CLK")
        clock = cell.input("OUTPUT_CLK")
        return mux(not_(clock) if cell.number("NEG_TRIGGER", 1) else clock, first, second)
    if level is Level.DIRECT:
        return cell.input("D_OUT_0")
    state = _registered(cell, "D_OUT_0", "OUTPUT_CLK")
    return state if level is Level.REGISTERED else not_(state)


def _enable(cell: Cell, drive: Drive) -> Node:
    if drive is Drive.ENABLED_REGISTERED:
        return _registered(cell, "OUTPUT_ENABLE", "OUTPUT_CLK")
    return TRUE if drive is Drive.ALWAYS else cell.input("OUTPUT_ENABLE")


def _at_other_edge(cell: Cell, port: str, clock: str) -> Node:
    """The port at the clock's other edge, if the clock was enabled at the edge before."""
    edge = Edge(cell.input(clock), rising=not cell.number("NEG_TRIGGER", 1))
    enabled, state = Register(1, name=cell.place), Register(1, name=cell.place)
    cell.netlist.updates += [
        Update(enabled, cell.input("CLOCK_ENABLE", default=1), edge),
        Update(state, mux(enabled, cell.input(port), state), Edge(edge.clock, not edge.rising)),
    ]
    return state


def _latched(cell: Cell, level: Node) -> Node:
    held = Register(1, name=cell.place)
    passed = mux(cell.input("LATCH_INPUT_VALUE"), held, level)
    cell.netlist.updates.append(Update(held, passed, None))
    return passed


def _pin(cell: Cell) -> Outputs:
    pin_type = cell.number("PIN_TYPE", 6)
    seen = cell.input("PACKAGE_PIN") if pin_type & DIRECT_INPUT else _registered(cell, "PACKAGE_PIN", "INPUT_CLK")
    if pin_type & LATCHED_INPUT:
        seen = _latched(cell, seen)
    outputs = {"D_IN_0": seen, "D_IN_1": _at_other_edge(cell, "PACKAGE_PIN", "INPUT_CLK")}
    if drive := Drive(pin_type >> 4):
        outputs["PACKAGE_PIN"] = _level(cell, Level(pin_type >> 2 & 3))
        outputs["PACKAGE_PIN_ENABLE"] = _enable(cell, drive)
    return outputs


def _open_drain_pin(cell: Cell) -> Outputs:
    """A pin that floats in place of driving high. Its ports' names have no underscores."""
    names = {port.replace("_", ""): port for port in _INPUTS | _PAD}
    plain = _pin(replace(cell, inputs={names[port]: node for port, node in cell.inputs.items()}))
    outputs = {"DIN0": plain["D_IN_0"], "DIN1": plain["D_IN_1"]}
    if "PACKAGE_PIN" in plain:
        outputs["PACKAGEPIN"] = FALSE
        outputs["PACKAGEPIN_ENABLE"] = and_(plain["PACKAGE_PIN_ENABLE"], not_(plain["PACKAGE_PIN"]))
    return outputs


def _led_driver(cell: Cell) -> Outputs:
    """Each pad sinks its LED's current or floats. Any current but none counts the same."""
    outputs = {}
    for pad in _LED_PADS:
        has_current = const(cell.binary(f"{pad}_CURRENT", 6) != 0, 1)
        outputs[pad] = FALSE
        outputs[f"{pad}_ENABLE"] = all_of([has_current, *map(cell.input, ["CURREN", "RGBLEDEN", f"{pad}PWM"])])
    return outputs


def _global_pin(cell: Cell) -> Outputs:
    return _pin(cell) | {"GLOBAL_BUFFER_OUTPUT": cell.input("PACKAGE_PIN")}


def _global_buffer(cell: Cell) -> Outputs:
    return {"GLOBAL_BUFFER_OUTPUT": cell.input("USER_SIGNAL_TO_GLOBAL_BUFFER")}


def _tri_state_buffer(cell: Cell) -> Outputs:
    return {"Y": cell.input("A"), "Y_ENABLE": cell.input("E")}


_INPUTS = dict.fromkeys(
    ["LATCH_INPUT_VALUE", "CLOCK_ENABLE", "INPUT_CLK", "OUTPUT_CLK", "OUTPUT_ENABLE", "D_OUT_0", "D_OUT_1"], 1
)
_OUTPUTS, _GLOBAL, _PAD = {"D_IN_0": 1, "D_IN_1": 1}, {"GLOBAL_BUFFER_OUTPUT": 1}, {"PACKAGE_PIN": 1}
_OPEN_DRAIN = CellPorts(*({port.replace("_", ""): 1 for port in ports} for ports in (_INPUTS, _OUTPUTS, _PAD)))
_LED_PADS = {"RGB0": 1, "RGB1": 1, "RGB2": 1}
_LED_INPUTS = dict.fromkeys(["CURREN", "RGBLEDEN", "RGB0PWM", "RGB1PWM", "RGB2PWM"], 1)

MODELS = {
    "SB_IO_OD": Model(_OPEN_DRAIN, _open_drain_pin),
    "SB_RGBA_DRV": Model(CellPorts(_LED_INPUTS, {}, _LED_PADS), _led_driver),
    "SB_IO": Model(CellPorts(_INPUTS, _OUTPUTS, _PAD), _pin),
    "SB_GB_IO": Model(CellPorts(_INPUTS, _OUTPUTS | _GLOBAL, _PAD), _global_pin),
    "SB_GB": Model(CellPorts({"USER_SIGNAL_TO_GLOBAL_BUFFER": 1}, _GLOBAL), _global_buffer),
    # Yosys leaves this one on a pin that is assigned z, for nextpnr to make an SB_IO of.
    "$_TBUF_": Model(CellPorts({"A": 1, "E": 1}, {}, {"Y": 1}), _tri_state_buffer),
}
