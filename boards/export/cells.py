"""Makes and rewires Yosys's word-level cells, keeping their parameters true to their ports."""

from ..yosys_json import Net, YosysCell


def new_cell(kind: str, *, signed: bool = False, **connections: list[Net]) -> YosysCell:
    """An operator with the output `Y`."""
    directions = {port: "output" if port == "Y" else "input" for port in connections}
    signs: dict[str, str | int] = {f"{port}_SIGNED": f"{signed:b}" for port in connections if port != "Y"}
    cell = YosysCell(type=kind, parameters=signs, attributes={}, port_directions=directions, connections={})
    for port, bits in connections.items():
        connect(cell, port, bits)
    return cell


def connect(cell: YosysCell, port: str, bits: list[Net]) -> None:
    cell["connections"][port] = bits
    cell["parameters"][f"{port}_WIDTH"] = f"{len(bits):032b}"


def is_signed(cell: YosysCell, port: str) -> bool:
    return "1" in str(cell["parameters"][f"{port}_SIGNED"])
