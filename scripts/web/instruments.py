"""The clock's and the oscilloscope's buttons, and the words that the script needs."""

from xml.etree.ElementTree import Element

from ...hdl.language import _
from .markup import tag


def clock() -> Element:
    speeds = [tag("option", _("full"), value=1), *(tag("option", f"1/{n}", value=1 / n) for n in (4, 20, 100))]
    return tag(
        "div.bar.clock",
        tag("label", _("Speed"), tag("select.speed", *speeds, autocomplete="off")),
        tag("button.pause", _("Stop time"), aria_pressed="false"),
        tag("button.step", _("+1 ms")),
        tag("label", tag("input.sound", type="checkbox", autocomplete="off"), _("Relay click")),
        tag("span.time"),
    )


def oscilloscope() -> Element:
    def button(name: str, face: str, meaning: str) -> Element:
        return tag(f"button.{name}", face, aria_label=meaning, title=meaning)

    search = tag("input.search", type="search", placeholder=_("Find a signal"), aria_label=_("Find a signal"))
    return tag(
        "div.scope",
        tag(
            "div.bar",
            tag("button.hold", _("Hold"), aria_pressed="false"),
            button("zoom-out", "−", _("Zoom out")),
            button("zoom-in", "+", _("Zoom in")),
            button("earlier", "◂", _("Earlier")),
            button("later", "▸", _("Later")),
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
            "oscilloscope": _("the oscilloscope"),
        },
    }
