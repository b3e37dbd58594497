"""The PLL, in its five wrappings. Each output is an oscillator of its own, at a multiple of the reference's frequency.

The loop makes what is fed back run at reference * (DIVF + 1) / (DIVR + 1). The feedback path says what that is: the
VCO, the generated clock (the VCO over 2**DIVQ), the shift register (that over 4, 5 or 7), or a signal of the design.
From 12 MHz with DIVF = 66, DIVQ = 5 and the SIMPLE path, the VCO runs at 804 MHz and GENCLK at 25.125 MHz.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache, partial

from ...logic import FALSE, add, and_, bits, const, mux, not_
from ...netlist import Edge, Update, split_gate
from ...nodes import Node, Op, Register
from ...passes.wires import resolve
from ..cell import Cell, CellPorts, Model, Outputs
from .clocks import add_oscillator, while_running

PATHS = ("SIMPLE", "DELAY", "PHASE_AND_DELAY", "EXTERNAL")
SELECTIONS = ("GENCLK", "GENCLK_HALF", "SHIFTREG_0deg", "SHIFTREG_90deg")
SHIFT_DIVISORS = {0: 4, 1: 7, 3: 5}
LOCK_BITS = 7  # LOCK is the top bit of a count, so logic that it holds in reset sees 64 edges first.

Ports = Mapping[str, str]  # For each generated output, how the names of its ports and of its parameters end.


def _divisor(cell: Cell, selection: str) -> int:
    """Of the generated clock."""
    if selection.startswith("GENCLK"):
        return 1 if selection == "GENCLK" else 2
    mode = cell.number("SHIFTREG_DIV_MODE", 2)
    if mode not in SHIFT_DIVISORS:
        raise cell.refusal(f"its SHIFTREG_DIV_MODE must be 0, 1 or 3, not {mode}")
    return SHIFT_DIVISORS[mode]


class _Pll:
    def __init__(self, cell: Cell, reference: str, ports: Ports) -> None:
        if cell.number("TEST_MODE", 1):
            raise cell.refusal("it is in TEST_MODE, in which its settings are shifted in while it runs")
        self._cell, self._ports, self._reference = cell, ports, cell.input(reference)
        self._path = cell.choice("FEEDBACK_PATH", PATHS)
        self._selections = {port: cell.choice(f"PLLOUT_SELECT{suffix}", SELECTIONS) for port, suffix in ports.items()}
        self.outputs = cell.once_wired([*ports, "LOCK"], self._settle)

    def _settle(self) -> Outputs:
        cell, bypass = self._cell, self._cell.input("BYPASS")
        running = and_(cell.input("RESETB"), not_(bypass))
        if resolve(running) is FALSE:
            if resolve(bypass) is FALSE:
                cell.notify("it gives no clock, because RESETB is never high")
            return dict.fromkeys(self._ports, and_(bypass, self._reference)) | {"LOCK": FALSE}

        reference_hz, reference_runs = self._find_reference()
        generated_hz = reference_hz * self._ratio()
        running = and_(running, reference_runs)

        @cache
        def oscillator(divisor: int) -> Register:
            return add_oscillator(cell, generated_hz / divisor)

        divisors = {port: _divisor(cell, selection) for port, selection in self._selections.items()}
        outputs = {"LOCK": self._lock(oscillator(min(divisors.values())), running)}
        for port, suffix in self._ports.items():
            frozen = cell.input("LATCHINPUTVALUE") if cell.number(f"ENABLE_ICEGATE{suffix}", 1) else FALSE
            clock = while_running(cell, oscillator(divisors[port]), and_(running, not_(frozen)))
            if self._selections[port] == "SHIFTREG_90deg":
                next_stage = Register(1, name=cell.place)
                cell.netlist.updates.append(Update(next_stage, clock, Edge(oscillator(1))))
                clock = next_stage
            outputs[port] = mux(bypass, self._reference, clock)
        return outputs

    def _find_reference(self) -> tuple[Fraction, Node]:
        """Its hertz, and whether it runs."""
        reference = resolve(self._reference)
        source, gate = split_gate(reference.args[0] if reference.op is Op.NOT else reference)
        if not isinstance(source, Register) or source not in self._cell.netlist.oscillators:
            raise self._cell.refusal("its reference must come straight from the board's clock, an oscillator or a PLL")
        return self._cell.netlist.oscillators[source], gate

    def _ratio(self) -> Fraction:
        """Of the generated clock to the reference."""
        cell = self._cell
        fed_back = Fraction(cell.number("DIVF", 7) + 1, cell.number("DIVR", 4) + 1)
        match self._path:
            case "SIMPLE":
                return fed_back / (1 << cell.number("DIVQ", 3))
            case "PHASE_AND_DELAY":
                return fed_back * _divisor(cell, "SHIFTREG_0deg")
            case "EXTERNAL":
                return fed_back * self._external_divisor()
        return fed_back

    def _external_divisor(self) -> int:
        cell = self._cell
        feedback = resolve(cell.input("EXTFEEDBACK"))
        for port, selection in self._selections.items():
            if feedback is resolve(self.outputs[port]):
                return _divisor(cell, selection)
        factor = cell.number("EXTERNAL_DIVIDE_FACTOR", 32)
        if factor < 2 or feedback.op is Op.CONST:
            raise cell.refusal(
                "its EXTFEEDBACK must be one of its outputs, or come from a divider that EXTERNAL_DIVIDE_FACTOR "
                "describes (a bitstream does not keep that)"
            )
        return factor

    def _lock(self, oscillator: Register, running: Node) -> Node:
        count = Register(LOCK_BITS, name=self._cell.place)
        locked = bits(count, LOCK_BITS - 1, 1)
        counted = mux(locked, count, add(count, const(1, LOCK_BITS)))
        self._cell.netlist.updates.append(Update(count, mux(running, counted, const(0, LOCK_BITS)), Edge(oscillator)))
        return and_(running, locked)


def _place(cell: Cell, *, reference: str, ports: Ports) -> Outputs:
    clocks = _Pll(cell, reference, ports).outputs
    outputs = {"LOCK": clocks.pop("LOCK"), "SDO": FALSE}
    if "B" in ports:
        clocks.setdefault("A", cell.input(reference))
    return outputs | {f"PLLOUT{net}{port}": clock for port, clock in clocks.items() for net in ("CORE", "GLOBAL")}


def _model(reference: str, ports: Ports) -> Model:
    inputs = dict.fromkeys([reference, "EXTFEEDBACK", "BYPASS", "RESETB", "LATCHINPUTVALUE", "SDI", "SCLK"], 1)
    clocks = [f"PLLOUT{net}{port}" for port in (["A", "B"] if "B" in ports else [""]) for net in ("CORE", "GLOBAL")]
    outputs = dict.fromkeys([*clocks, "LOCK", "SDO"], 1)
    return Model(CellPorts(inputs | {"DYNAMICDELAY": 8}, outputs), partial(_place, reference=reference, ports=ports))


_ONE, _TWO = {"": ""}, {"A": "_PORTA", "B": "_PORTB"}

MODELS = {
    "SB_PLL40_CORE": _model("REFERENCECLK", _ONE),
    "SB_PLL40_PAD": _model("PACKAGEPIN", _ONE),
    "SB_PLL40_2_PAD": _model("PACKAGEPIN", {"B": "_PORTB"}),  # Its port A passes the reference on.
    "SB_PLL40_2F_CORE": _model("REFERENCECLK", _TWO),
    "SB_PLL40_2F_PAD": _model("PACKAGEPIN", _TWO),
}
