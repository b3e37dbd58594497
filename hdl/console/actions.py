"""What a player does to a control, whether by a key, a finger or a real contact."""

from amaranth.lib import data, enum

from ..panel import Panel
from .keymap import FIRST_TARGET

CHORD = "[]"  # The brackets count as one more control: 1 opens a chord, and 0 plays it.


class Gesture(enum.Enum, shape=2):  # type: ignore[call-arg]
    TYPE = 0  # A key, which does not say when it is let go.
    CLOSE = 1
    OPEN = 2


def targets(panel: Panel) -> dict[str, int]:
    """The number by which an action names each control."""
    names = [*panel.controls, CHORD] if panel.chords else list(panel.controls)
    return {name: target for target, name in enumerate(names, FIRST_TARGET)}


def action_layout(panel: Panel) -> data.StructLayout:
    largest = max(value for control in panel.controls.values() for _, value in control.words)
    last_target = max(targets(panel).values())
    return data.StructLayout({"target": range(last_target + 1), "value": range(largest + 1), "gesture": Gesture})
