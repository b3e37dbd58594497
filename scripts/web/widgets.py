"""Indicators as HTML: the slots that the script fills, and what it fills them with."""

from xml.etree.ElementTree import Element

from ...hdl.language import _
from ...hdl.panel import Fitting, Grid, Lamp, Look, Number, Panel, Scalar
from ...hdl.panel.phrase import translated
from .markup import tag


def label(panel: Panel, name: str) -> str:
    default = panel.controls[name].about if name in panel.controls else name.replace("_", " ")
    return translated(panel.labels.get(name, default))


def slot(name: str, indicator: Scalar) -> Element:
    if isinstance(indicator, Number):
        return tag(f"span.slot.number.{indicator.colour}", data_shows=name, style=f"--digits:{indicator.width}")
    return tag("span.slot", data_shows=name)


def cell_slot(name: str, grid: Grid, row: int, column: int) -> Element:
    colour = grid.cell.colour if isinstance(grid.cell, Number) else "plain"
    return tag(f"span.slot.cell.{colour}", data_shows=name, data_cell=row * grid.columns + column)


def widget(indicator: Scalar, raw: int) -> Element:
    """One value. No two differ by colour alone."""
    look = indicator.look(raw)
    if isinstance(indicator, Lamp) and indicator.fitting is not Fitting.SIGN:
        state = "on" if indicator.reading(raw) else "dim" if raw else "off"
        spoken = {"on": _("on"), "dim": _("dim"), "off": _("off")}[state]
        return tag(f"i.{indicator.fitting.value}.{state}.{indicator.colour}", role="img", aria_label=spoken)
    if look.art:
        has_own_words = look.words.strip() != look.text.strip()
        spoken = translated(look.words) if has_own_words else str(indicator.reading(raw)).replace("_", " ")
        letter = tag("text", translated(look.letter), x=5, y=7.1)
        return tag(
            f"svg.{look.colour}", tag("path", d=look.art), letter, viewBox="0 0 10 10", role="img", aria_label=spoken
        )
    return sign(look)


def sign(look: Look) -> Element:
    return tag(f"b.{look.colour}", translated(look.words or look.text).strip())
