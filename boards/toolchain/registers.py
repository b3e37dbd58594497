"""Follows the source's registers through synthesis.

An iCE40 flip-flop starts at 0, so one that should start at 1 is stored inverted. Its name then sits on
an inverter, which is merged away. A snapshot from before that merge says where each bit went.
"""

from collections.abc import Mapping
from typing import Any

MARK = "setattr -set register 1 t:$dff %x:+[Q] t:$dff %d"
SNAPSHOT = "rename -enumerate -pattern flop% t:SB_DFF* %x:+[Q] w:* %i; json -o snapshot.json w:* t:$_NOT_"


def find_registers(top: Mapping[str, Any], before: Mapping[str, Any]) -> dict[str, object]:
    """The source's registers in `top`, a module of Yosys's JSON. `before` is its snapshot.

    Each has `bits`, the mask of those that are `inverted`, and `words` if it holds an enum. A bit
    that was optimised away is "x".
    """
    flops = {cell["connections"]["Q"][0] for cell in top["cells"].values() if "DFF" in cell["type"]}
    inverters = {it["connections"]["Y"][0]: it["connections"]["A"][0] for it in before["cells"].values()}
    now: dict[Any, Any] = {"0": "0", "1": "1"}
    aliases: dict[tuple[str, str], str] = {}
    for name, wire in before["netnames"].items():
        survivor = top["netnames"].get(name, {"bits": []})
        now |= {old: new for old, new in zip(wire["bits"], survivor["bits"], strict=False) if new in flops}
        if "$" not in name:
            aliases[name.rpartition(".")[0], str(wire["bits"])] = name

    registers: dict[str, object] = {}
    for name, wire in before["netnames"].items():
        bits = [now.get(inverters.get(bit, bit), "x") for bit in wire["bits"]]
        if "register" in wire["attributes"] and flops.intersection(bits):
            if "$" in name:  # Amaranth named it after a port that it feeds.
                name = aliases.get((name.rpartition(".")[0], str(wire["bits"])), name)
            registers[name] = {
                "bits": bits,
                "inverted": sum((bit in inverters) << place for place, bit in enumerate(wire["bits"])),
                "words": {
                    int(key.removeprefix("enum_value_"), 2): word.lstrip("\\").lower()
                    for key, word in wire["attributes"].items()
                    if key.startswith("enum_value_")
                },
            }
    return registers
