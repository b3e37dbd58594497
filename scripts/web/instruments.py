"""The clock's and the oscilloscope's buttons, and the words that the script needs."""

from xml.etree.ElementTree import Element

from ...hdl.language import _
from .markup import tag


def icon_button(name: str, face: str, meaning: str) -> Element:
    return tag(f"button.{name}", face, aria_label=meaning, title=meaning)


def clock(*, has_schematic: bool) -> Element:
    next_change = tag("button.next-change", _("Next change"))
    at_rest = tag("span.at-rest", _("The circuit is at rest. Work a control, then step on."), role="status", hidden="")
    speeds = [tag("option", _("full"), value=1), *(tag("option", f"1/{n}", value=1 / n) for n in (4, 20, 100))]
    return tag(
        "div.bar.clock",
        tag("label", _("Speed"), tag("select.speed", *speeds, autocomplete="off")),
        tag("button.pause", _("Stop time"), aria_pressed="false"),
        tag("button.step", _("+1 ms")),
        *([next_change] if has_schematic else []),
        tag("label", tag("input.sound", type="checkbox", autocomplete="off"), _("Relay click")),
        tag("span.time"),
        *([at_rest] if has_schematic else []),
    )


def oscilloscope() -> Element:
    search = tag("input.search", type="search", placeholder=_("Find a signal"), aria_label=_("Find a signal"))
    return tag(
        "div.scope",
        tag(
            "div.bar",
            tag("button.hold", _("Hold"), aria_pressed="false"),
            icon_button("zoom-out", "−", _("Zoom out")),
            icon_button("zoom-in", "+", _("Zoom in")),
            icon_button("earlier", "◂", _("Earlier")),
            icon_button("later", "▸", _("Later")),
            tag("button.save", _("Save as VCD")),
        ),
        tag("canvas", role="img", aria_label=_("The chosen signals against time")),
        tag("output.cursors"),
        tag("details.chooser", tag("summary", _("Signals")), search, tag("div.choices")),
    )


def script_words() -> dict[str, object]:
    return {
        "units": [_("s"), _("ms"), _("µs"), _("ns")],
        "groups": {"controls": _("Controls"), "indicators": _("Indicators"), "inner": _("Inside the machine")},
        "cursors": _("Choose two points on the traces to measure the time between them. Drag to move along."),
        "broken": _("A part of this page has stopped working: {part}."),
        "cannotRun": _("This browser cannot run the machine. Try a newer one."),
        "parts": {
            "face": _("the panel"),
            "controls": _("the controls"),
            "swipes": _("swipes"),
            "clock": _("the clock"),
            "sound": _("the sound"),
            "schematic": _("the schematic"),
            "viewport": _("the schematic's zoom"),
            "oscilloscope": _("the oscilloscope"),
        },
    }
