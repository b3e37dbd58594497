"""Puts a page together. Each machine waits in a template until the script mounts it."""

import json
from collections.abc import Mapping
from html import escape
from importlib.resources import files
from string import Template
from xml.etree.ElementTree import Element

from ...boards.toolchain.tools import Progress, quietly
from ...hdl.language import _, speaking
from ...hdl.panel import Machine, Panel
from ...hdl.panel.phrase import translated
from ...hdl.relays.drawing import schematic_of
from .compiled import compile_machine
from .controls import key_legend
from .face import Face
from .instruments import clock, oscilloscope, script_words
from .markup import html, tag
from .schematic import drawing
from .sketch import sketch
from .wiring import Bits, wiring

STYLES = [
    f"{name}.css"
    for name in ("page", "cabinet", "board", "fittings", "buttons", "sketch", "wide", "instruments", "schematic")
]
# They share one scope. The parts start, and draw, in this order.
SCRIPTS = [
    *["chip.js", "runner.js", "parts.js", "time.js"],
    *["controls.js", "swipes.js", "face.js", "clock.js", "sound.js"],
    *["currents.js", "sheet.js", "schematic.js", "viewport.js"],
    *["history.js", "vcd.js", "plot.js", "chooser.js", "scope.js"],
    "main.js",
]


def to_html(machine: Machine, progress: Progress = quietly, *, language: str = "en") -> str:
    with speaking(language):
        progress("compiling")
        return _document(translated(machine.panel.title), language, [_template("", machine)])


def shelf_to_html(machines: Mapping[str, Machine], progress: Progress = quietly, *, language: str = "en") -> str:
    """A page from which to choose one of the `machines`. Each is at the link `#name`."""
    with speaking(language):
        body = [_shelf(machines)]
        for name, machine in machines.items():
            progress(f"compiling {name}")
            body.append(_template(name, machine))
        return _document(_("Igroteka"), language, body)


def _document(title: str, language: str, body: list[Element]) -> str:
    def read(name: str) -> str:
        return files(f"{__package__}.page").joinpath(name).read_text(encoding="utf-8")

    return Template(read("page.html")).substitute(
        language=language,
        title=escape(title),
        style="\n".join(map(read, STYLES)),
        body="\n".join(map(html, [*body, _data("words", script_words())])),
        no_script=escape(_("The machines run in JavaScript. Open this file in a browser.")),
        footer=escape(_("Made with Igroteka. This page runs the machine's logic cycle by cycle, at 12 MHz.")),
        script="\n".join(map(read, SCRIPTS)),
    )


def _shelf(machines: Mapping[str, Machine]) -> Element:
    cards = []
    for name, machine in machines.items():
        title, summary = translated(machine.panel.title), _paragraphs(machine.panel)[0]
        cards.append(tag("a.card", tag("b", title), tag("span", summary), href=f"#{name}"))
    motto = _("Game-playing automata, built of logic. Choose one, play it, and watch it think.")
    return tag("nav.shelf", tag("h1", _("Igroteka")), tag("p", motto), tag("div.cards", *cards), hidden="")


def _template(name: str, machine: Machine) -> Element:
    """A machine with a `name` stands on a shelf."""
    panel = machine.panel
    face = Face(panel)
    regions = face.regions(panel.layout) if panel.layout else sketch(face)
    way_back = [tag("a.back", "‹", href="#", aria_label=_("All machines"), title=_("All machines"))] if name else []

    schematic = schematic_of(machine)
    instruments = [clock(has_schematic=bool(schematic)), oscilloscope()]
    if schematic:
        sheet, bits = schematic.sheet(translated), Bits(schematic)
        instruments.insert(0, drawing(panel, schematic, sheet))
        description = compile_machine(machine, bits.ports)
        description["schematic"] = {"places": bits.places, "wiring": wiring(schematic.circuit, sheet)}
    else:
        description = compile_machine(machine, {})
    return tag(
        "template",
        tag("div.cabinet", tag("header", *way_back, tag("h1", translated(panel.title))), tag("div.face", *regions)),
        tag("p.trouble", role="alert"),
        key_legend(panel),
        tag("section.rules", *(tag("p", text) for text in _paragraphs(panel)), aria_label=_("Rules")),
        tag("section.instruments", *instruments, aria_label=_("Instruments")),
        _data("description", description | {"tables": face.tables}),
        data_machine=name,
    )


def _paragraphs(panel: Panel) -> list[str]:
    return [" ".join(translated(paragraph).split()) for paragraph in panel.paragraphs]


def _data(name: str, content: object) -> Element:
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    return tag(f"script.{name}", text.replace("<", "\\u003c"), type="application/json")
