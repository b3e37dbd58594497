"""Puts the page together: the markup, the compiled cabinet, and what the script needs to know of both."""

import json
from base64 import b64encode
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from wasmtime import wat2wasm

from ...boards.toolchain.netlist import synthesise
from ...boards.toolchain.tools import Progress, quietly
from ...hdl.console.actions import targets
from ...hdl.panel import Grid, Machine, Number, State
from ...hdl.panel.controls import as_typed
from ...hdl.parts.chance import STIR_MS
from ...hdl.parts.timer import CYCLES_PER_MS
from ...sim.compiler.backend.layout import LOG, RESULTS, STIMULUS
from ...sim.compiler.ice40 import read_cells
from ...sim.compiler.pipeline import compile_netlist
from ...sim.engines.pins import packed
from .controls import control_desk
from .face import face
from .pins import INPUTS, Pins
from .widgets import widget

SCRIPTS = ["chip.js", "hands.js", "scope.js", "cabinet.js"]


def to_html(machine: Machine, progress: Progress = quietly) -> str:
    panel, pins = machine.panel, Pins(machine)
    cells = synthesise(pins, [pins.inputs, pins.outputs], progress)
    program, _ = compile_netlist(packed(read_cells(cells, {"clk": 1000 * CYCLES_PER_MS}).netlist))
    description = {
        "wasm": b64encode(wat2wasm(program.text)).decode(),
        "addresses": {"stimulus": STIMULUS, "log": LOG, "results": RESULTS, "input": program.inputs["0"]},
        "cyclesPerMs": CYCLES_PER_MS,
        "inputs": {name: field.offset for name, field in INPUTS},
        "keys": sorted({as_typed(key) for it in panel.controls.values() for word, _ in it.words for key in word}),
        "heldButtons": {
            as_typed(word): targets(panel)[name]
            for name in panel.held_buttons
            for word, _ in panel.controls[name].words
        },
        "chords": bool(panel.chords),
        "stirMs": STIR_MS if machine.deals_at_power_on else 0,
        "signals": [_signal(machine, pins, name) for name in pins.ports],
    }
    summary, *rules = (" ".join(it.split()) for it in panel.rules.split("\n\n"))

    def text(name: str) -> str:
        return files(__package__).joinpath(name).read_text(encoding="utf-8")

    return Template(text("page.html")).substitute(
        title=escape(panel.title),
        summary=escape(summary),
        rules="".join(f"<p>{escape(it)}</p>" for it in rules),
        face=face(panel),
        controls=control_desk(panel),
        style=text("page.css"),
        description=json.dumps(description).replace("<", "\\u003c"),
        script="\n".join(map(text, SCRIPTS)),
    )


def _signal(machine: Machine, pins: Pins, name: str) -> dict[str, Any]:
    port, shown = pins.ports[name], machine.panel.indicators.get(name)
    found: dict[str, Any] = {
        "name": name,
        "offset": pins.offsets[name],
        "width": len(port),
        "signed": port.shape().signed,
    }
    if isinstance(shown, Grid):
        found |= {"rows": shown.rows, "columns": shown.columns}
        shown = shown.cell
    if isinstance(shown, Number):
        found["zero"] = shown.zero
    elif shown:
        found["looks"] = {raw: widget(shown, raw, in_grid="rows" in found) for raw in shown.raws}
    if isinstance(shown, State):
        found["words"] = shown.words
    return found
