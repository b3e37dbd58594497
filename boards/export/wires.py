"""Gives each cell's output a wire of its own, and makes every other wire a copy that no cell reads.

In JSON the names of a net are equals, and Yosys would pick among them bit by bit. A vector could then feed itself,
as in `assign y[7:4] = {4{y[3]}}`, which Verilator takes for a combinational loop.
"""

from collections.abc import Iterator

from ..yosys_json import Net, YosysCell, YosysModule, YosysWire


def separate_wires(module: YosysModule, spare: Iterator[int]) -> None:
    inputs = {name for name, port in module["ports"].items() if port["direction"] != "output"}
    sources = inputs | _name_outputs(module)
    _make_copies(module, sources, spare)


def _name_outputs(module: YosysModule) -> set[str]:
    """Finds or adds a wire for each cell's output, moves the initial values onto those, and returns their names."""
    wires, ports = module["netnames"], module["ports"]
    initial = _take_initial_values(module)

    # The best name comes last: a port's, else the shortest from the source.
    ranked = sorted(wires, key=lambda name: (name in ports, "$" not in name, -len(name)))
    name_of = {tuple(wires[name]["bits"]): name for name in ranked}
    names = set()
    for cell_name, cell in module["cells"].items():
        for port, bits in cell["connections"].items():
            if bits and cell.get("port_directions", {}).get(port) == "output":
                name = name_of.get(tuple(bits), f"${cell_name}${port}")
                wire = wires.setdefault(name, YosysWire(bits=bits, attributes={}))
                names.add(name)
                if any(bit in initial for bit in bits):
                    wire["attributes"]["init"] = "".join(initial.get(bit, "x") for bit in reversed(bits))
    return names


def _make_copies(module: YosysModule, sources: set[str], spare: Iterator[int]) -> None:
    """Each wire that is not one of `sources` gets new nets behind a buffer, or goes if Yosys made its name up."""
    wires, ports = module["netnames"], module["ports"]
    driven = {bit for name in sources for bit in wires[name]["bits"]}
    aliases = [name for name in wires if name not in sources]
    for name in aliases:
        original = wires[name]["bits"]
        if name.startswith("$"):
            del wires[name]
        elif original and all(bit in driven or isinstance(bit, str) for bit in original):
            copy: list[Net] = [next(spare) for _ in original]
            wires[name]["bits"] = copy
            if name in ports:
                ports[name]["bits"] = copy
            module["cells"][f"$copy${name}"] = _buffer(original, copy)


def _take_initial_values(module: YosysModule) -> dict[Net, str]:
    initial: dict[Net, str] = {}
    for wire in module["netnames"].values():
        values = reversed(wire["attributes"].pop("init", ""))
        initial |= {bit: value for bit, value in zip(wire["bits"], values, strict=False) if value != "x"}
    return initial


def _buffer(source: list[Net], copy: list[Net]) -> YosysCell:
    return YosysCell(
        type="$buf",
        parameters={"WIDTH": f"{len(source):032b}"},
        attributes={},
        port_directions={"A": "input", "Y": "output"},
        connections={"A": source, "Y": copy},
    )
