"""Gives each cell's output a wire of its own, and makes every other wire a copy that no cell reads.

In JSON the names of a net are equals, and Yosys would pick among them bit by bit. A vector could then feed itself,
as in `assign y[7:4] = {4{y[3]}}`, which Verilator takes for a combinational loop.
"""

from collections.abc import Iterator

from .netlist import Bit, Cell, Module, Wire


def separate_wires(module: Module, spare: Iterator[int]) -> None:
    wires, ports = module["netnames"], module["ports"]
    initial = _take_initial_values(module)

    # The best name comes last: a port's, else the shortest from the source.
    ranked = sorted(wires, key=lambda name: (name in ports, "$" not in name, -len(name)))
    name_of = {tuple(wires[name]["bits"]): name for name in ranked}
    sources = {name for name, port in ports.items() if port["direction"] != "output"}
    for cell_name, cell in module["cells"].items():
        for port, bits in cell["connections"].items():
            if bits and cell.get("port_directions", {}).get(port) == "output":
                name = name_of.get(tuple(bits), f"${cell_name}${port}")
                wire = wires.setdefault(name, Wire(bits=bits, attributes={}))
                sources.add(name)
                if any(bit in initial for bit in bits):
                    wire["attributes"]["init"] = "".join(initial.get(bit, "x") for bit in reversed(bits))

    driven = {bit for name in sources for bit in wires[name]["bits"]}
    for name in [name for name in wires if name not in sources]:
        original = wires[name]["bits"]
        if name.startswith("$"):
            del wires[name]
        elif original and all(bit in driven or isinstance(bit, str) for bit in original):
            copy: list[Bit] = [next(spare) for _ in original]
            wires[name]["bits"] = copy
            if name in ports:
                ports[name]["bits"] = copy
            module["cells"][f"$copy${name}"] = _buffer(original, copy)


def _take_initial_values(module: Module) -> dict[Bit, str]:
    initial: dict[Bit, str] = {}
    for wire in module["netnames"].values():
        values = reversed(wire["attributes"].pop("init", ""))
        initial |= {bit: value for bit, value in zip(wire["bits"], values, strict=False) if value != "x"}
    return initial


def _buffer(source: list[Bit], copy: list[Bit]) -> Cell:
    return Cell(
        type="$buf",
        parameters={"WIDTH": f"{len(source):032b}"},
        attributes={},
        port_directions={"A": "input", "Y": "output"},
        connections={"A": source, "Y": copy},
    )
