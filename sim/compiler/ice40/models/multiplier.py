"""The UltraPlus's multiplier and accumulator.

Four products of 8 by 8 bits are summed to one of 16 by 16. Then a top and a bottom half each have a 16-bit adder with
an accumulator. Nearly every stage has a register that a parameter puts in or leaves out.
"""

from typing import NamedTuple

from ...logic import FALSE, TRUE, add, and_, bits, concat, const, mul, mux, not_, resize, shl, sign_extend, xor
from ...netlist import Edge
from ...nodes import Node, Register
from ..cell import Cell, CellPorts, Model, Outputs

BYTE, HALF, FULL = 8, 16, 32


class _Half(NamedTuple):
    """What one adder can choose from."""

    side: str
    direct: Node  # A or B.
    loaded: Node  # C or D.
    small_product: Node
    large_product: Node  # Its half.


class _Multiplier:
    def __init__(self, cell: Cell) -> None:
        self._cell = cell
        self._edge = Edge(cell.input("CLK"), rising=not cell.number("NEG_TRIGGER", 1))
        self._is_8x8 = cell.number("MODE_8x8", 1)

    def outputs(self) -> Outputs:
        cell = self._cell
        a, c = (self._operand(port, "IRSTTOP") for port in "AC")
        b, d = (self._operand(port, "IRSTBOT") for port in "BD")
        high, low, product = self._products(a, b)

        bottom = _Half("BOT", b, d, low, bits(product, 0, HALF))
        bottom_addend = self._addend(bottom, cell.input("SIGNEXTIN"))
        bottom_out, carry = self._accumulate(bottom, bottom_addend, cell.input("ACCUMCI"), cell.input("CI"))

        top = _Half("TOP", a, c, high, bits(product, HALF, HALF))
        top_addend = self._addend(top, bits(bottom_addend, HALF - 1, 1))
        top_out, carry = self._accumulate(top, top_addend, carry, xor(carry, cell.input("ADDSUBBOT")))
        return {
            "O": concat([bottom_out, top_out]),
            "ACCUMCO": carry,
            "CO": xor(carry, cell.input("ADDSUBTOP")),
            "SIGNEXTOUT": bits(top_addend, HALF - 1, 1),
        }

    def _store(self, register: Register, value: Node, reset: str, hold: Node) -> None:
        enable = and_(self._cell.input("CE", default=1), not_(hold))
        self._cell.store(register, mux(enable, value, register), self._edge, reset=self._cell.input(reset))

    def _stage(self, parameter: str, value: Node, reset: str, hold: Node = FALSE) -> Node:
        if not self._cell.number(parameter, 1):
            return value
        register = Register(value.width, name=self._cell.place)
        self._store(register, value, reset, hold)
        return register

    def _operand(self, port: str, reset: str) -> Node:
        return self._stage(f"{port}_REG", self._cell.input(port, HALF), reset, self._cell.input(f"{port}HOLD"))

    def _products(self, a: Node, b: Node) -> tuple[Node, Node, Node]:
        """Of the high bytes, of the low bytes, and of the whole operands."""
        a_signed, b_signed = (bool(self._cell.number(f"{port}_SIGNED", 1)) for port in "AB")
        unused = const(self._is_8x8, 1)  # That mode stops the registers that only the large product needs.

        def byte(word: Node, low: int, signed: bool = False) -> Node:
            return resize(bits(word, low, BYTE), HALF, signed=signed)

        a_high, b_high = byte(a, BYTE, a_signed), byte(b, BYTE, b_signed)
        a_low, b_low = byte(a, 0, a_signed and self._is_8x8 == 1), byte(b, 0, b_signed and self._is_8x8 == 1)
        high = self._stage("TOP_8x8_MULT_REG", mul(a_high, b_high), "IRSTTOP")
        low = self._stage("BOT_8x8_MULT_REG", mul(a_low, b_low), "IRSTBOT")
        by_b = self._stage("PIPELINE_16x16_MULT_REG1", mul(byte(a, 0), b_high), "IRSTTOP", unused)
        by_a = self._stage("PIPELINE_16x16_MULT_REG1", mul(a_high, byte(b, 0)), "IRSTBOT", unused)
        middle = add(resize(by_a, FULL, signed=a_signed), resize(by_b, FULL, signed=b_signed))
        product = add(concat([low, high]), shl(middle, const(BYTE, FULL)))
        return high, low, self._stage("PIPELINE_16x16_MULT_REG2", product, "IRSTBOT", unused)

    def _addend(self, half: _Half, sign: Node) -> Node:
        choices = [half.direct, half.small_product, half.large_product, sign_extend(sign, HALF)]
        return choices[self._cell.number(f"{half.side}ADDSUB_LOWERINPUT", 2)]

    def _accumulate(self, half: _Half, addend: Node, *carries: Node) -> tuple[Node, Node]:
        """Returns the half's output and its carry. It subtracts by inverting the other operand and the sum."""
        cell, side = self._cell, half.side
        accumulator = Register(HALF, name=cell.place)
        inversion = sign_extend(cell.input(f"ADDSUB{side}"), HALF)
        other = half.loaded if cell.number(f"{side}ADDSUB_UPPERINPUT", 1) else accumulator
        carry = [FALSE, TRUE, *carries][cell.number(f"{side}ADDSUB_CARRYSELECT", 2)]
        total = add(resize(addend, HALF + 1), resize(xor(other, inversion), HALF + 1))
        total = add(total, resize(carry, HALF + 1))
        result = mux(cell.input(f"OLOAD{side}"), half.loaded, xor(bits(total, 0, HALF), inversion))
        self._store(accumulator, result, f"ORST{side}", cell.input(f"OHOLD{side}"))
        choices = [result, accumulator, half.small_product, half.large_product]
        return choices[cell.number(f"{side}OUTPUT_SELECT", 2)], bits(total, HALF, 1)


_CONTROLS = ["CLK", "CE", "CI", "ACCUMCI", "SIGNEXTIN", "AHOLD", "BHOLD", "CHOLD", "DHOLD"]
_CONTROLS += [control + side for control in ("IRST", "ORST", "OLOAD", "ADDSUB", "OHOLD") for side in ("TOP", "BOT")]
_INPUTS = dict.fromkeys("ABCD", HALF) | dict.fromkeys(_CONTROLS, 1)
_OUTPUTS = {"O": FULL, "CO": 1, "ACCUMCO": 1, "SIGNEXTOUT": 1}

MODELS = {"SB_MAC16": Model(CellPorts(_INPUTS, _OUTPUTS), lambda cell: _Multiplier(cell).outputs())}
