"""How long a schematic takes to draw."""

from functools import partial

from ...hdl.relays.reader import parse_circuit
from ...hdl.relays.schematic import lay_out, render
from .measure import Rows, cpu_timed
from .relays import ladder, mesh


def schematics() -> Rows:
    """Seconds of CPU time from a circuit to its sheet"""
    yield "circuit", "branches", "layout (s)", "SVG (s)", "sheet (px)"
    texts = {f"a ladder of {size} relays": ladder(size) for size in (30, 300)}
    texts |= {f"a random mesh of {size} nodes": mesh(size, 6 * size) for size in (60, 500)}
    for name, text in texts.items():
        circuit = parse_circuit(text, name)
        layout_seconds, sheet = cpu_timed(partial(lay_out, circuit, name))
        svg_seconds, _ = cpu_timed(partial(render, sheet))
        size = f"{sheet.width} × {sheet.height}"
        yield name, len(circuit.branches), f"{layout_seconds:.2f}", f"{svg_seconds:.2f}", size
