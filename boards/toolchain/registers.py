"""Follows the source's registers through synthesis.

An iCE40 flip-flop starts at 0, so one that should start at 1 is stored inverted. Its name then sits on
an inverter, which is merged away. A snapshot from before that merge says where each bit went.
"""

from typing import TypedDict

from ..yosys_json import Net, YosysCell, YosysModule

MARK = "setattr -set register 1 t:$dff %x:+[Q] t:$dff %d"
# An inverter that only other inverters read, as in a shift register, would be gone before the snapshot.
KEEP_NAMES = "setattr -set keep 1 -set kept_for_snapshot 1 a:register a:keep %d"
SNAPSHOT = """
rename -enumerate -pattern flop% t:SB_DFF* %x:+[Q] w:* %i
json -o snapshot.json w:* t:$_NOT_
setattr -unset keep -unset kept_for_snapshot a:kept_for_snapshot
opt_clean
"""


class KeptRegister(TypedDict):
    """A register of the source, as flip-flops hold it."""

    bits: list[Net]  # One that was optimised away is "x".
    inverted: int  # A mask of those that are stored so.
    words: dict[str, str]  # By their values in decimal, if it holds an enum.


class _Wire(TypedDict):
    bits: list[Net]
    attributes: dict[str, str]


class Snapshot(TypedDict):
    """All the wires, and of the cells only the inverters."""

    netnames: dict[str, _Wire]
    cells: dict[str, YosysCell]


def find_registers(top: YosysModule, before: Snapshot) -> dict[str, KeptRegister]:
    """The source's registers in `top`, by name."""
    flops = {cell["connections"]["Q"][0] for cell in top["cells"].values() if "DFF" in cell["type"]}
    inverter_inputs = {cell["connections"]["Y"][0]: cell["connections"]["A"][0] for cell in before["cells"].values()}
    renumbered: dict[Net, Net] = {"0": "0", "1": "1"}
    plain_names: dict[tuple[str, tuple[Net, ...]], str] = {}
    for name, wire in before["netnames"].items():
        if survivor := top["netnames"].get(name):
            pairs = zip(wire["bits"], survivor["bits"], strict=False)
            renumbered |= {old: new for old, new in pairs if new in flops}
        if "$" not in name:
            plain_names[_place(name, wire)] = name

    registers: dict[str, KeptRegister] = {}
    for name, wire in before["netnames"].items():
        bits = [renumbered.get(inverter_inputs.get(bit, bit), "x") for bit in wire["bits"]]
        if "register" not in wire["attributes"] or flops.isdisjoint(bits):
            continue
        if "$" in name:  # Amaranth named it after a port that it feeds.
            name = plain_names.get(_place(name, wire), name)
        inverted = sum(1 << place for place, bit in enumerate(wire["bits"]) if bit in inverter_inputs)
        registers[name] = {"bits": bits, "inverted": inverted, "words": _words(wire)}
    return registers


def _place(name: str, wire: _Wire) -> tuple[str, tuple[Net, ...]]:
    """Its scope and its nets, which all of one module's names for a signal share."""
    scope, _, _ = name.rpartition(".")
    return scope, tuple(wire["bits"])


def _words(wire: _Wire) -> dict[str, str]:
    """Amaranth gives each member of an enum as an attribute, such as `enum_value_01`."""
    prefix = "enum_value_"
    return {
        str(int(key.removeprefix(prefix), 2)): word.lstrip("\\").lower()
        for key, word in wire["attributes"].items()
        if key.startswith(prefix)
    }
