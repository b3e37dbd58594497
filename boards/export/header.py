"""The comment that opens an export: what each port means, and how to drive it."""

import json
import textwrap
from collections.abc import Collection, Iterator
from typing import NamedTuple

from amaranth import Value

from ...hdl.console.protocol import TAP_MS
from ...hdl.panel import Choice, Grid, Keypad, Machine, Number, State, Toggle
from ...hdl.panel.controls import KEY_NAMES, Control
from ...hdl.panel.dimmable import DimmableLamp
from ...hdl.panel.indicators import Scalar
from .names import identifier

COLUMNS = 100
# Tools obey a comment that begins with a word such as `synthesis`, so no line begins with a user's text.
MARGIN = "//   | "


class Port(NamedTuple):
    direction: str
    value: Value
    name: str
    meaning: str

    def declaration(self) -> str:
        shape = self.value.shape()
        bits = f"[{shape.width - 1}:0] " if shape.width > 1 else ""
        sign = "signed " if shape.signed else ""
        return f"{self.direction} {sign}{bits}{identifier(self.name)}"


def header(machine: Machine, name: str, module_ports: Collection[str]) -> str:
    lines = [f"// Module {name}, exported by Igroteka: {_quoted(machine.panel.title)}"]
    lines += _paragraph(_quoted(machine.panel.summary))
    lines += ["//", "// Timing", *_paragraph(_timing(machine)), "//"]
    for port in _ports(machine):
        if port.name in module_ports:  # A machine with no registers has no clock.
            lines += [f"// {port.declaration()}", *_paragraph(port.meaning)]
    return "\n".join(lines) + "\n"


def _timing(machine: Machine) -> str:
    if machine.live_controls:
        when = "A control may act whether or not the machine is ready."
    else:
        when = f"Before a control acts, wait for ready, or for {machine.patience_ms} ticks if that is sooner."
    return (
        "Inputs are synchronous to clk, active high, and not debounced. Give one tick or one change of a control "
        f"at a time, while busy is low, and let one more cycle pass before reading busy and ready. {when}"
    )


def _ports(machine: Machine) -> Iterator[Port]:
    panel = machine.panel
    bit = Value.cast(machine.tick)  # Stands for any port of one bit: only its shape is used.
    yield Port("input", bit, "clk", "The clock, rising edge. Its rate does not matter: time is counted in ticks.")
    yield Port("input", bit, "rst", "Synchronous reset. It may stay 0: registers have initial values.")
    yield Port("input", bit, "tick", "1 for one cycle in each millisecond of the machine's time; never while busy.")
    for name, control in panel.controls.items():
        meaning = f"{_quoted(control.about)}. {_control(control, machine)}"
        yield Port("input", Value.cast(machine.port(name)), panel.ports[name], meaning)
    yield Port("output", bit, "busy", "1 while it computes. Ticks and controls must wait.")
    yield Port("output", bit, "ready", "1 when it is not busy and no timer is running.")
    for name, indicator in panel.outputs.items():
        port, port_name = machine.port(name), panel.ports[name]
        if isinstance(indicator, Grid):
            cell = f"The cell at that row and column, a cycle later, unless it was busy. {_indicator(indicator.cell)}"
            yield Port("input", port.row, f"{port_name}__row", f"The row to read, 0 to {indicator.rows - 1}.")
            yield Port("input", port.column, f"{port_name}__column", f"The column, 0 to {indicator.columns - 1}.")
            yield Port("output", Value.cast(port.cell), f"{port_name}__cell", cell)
        else:
            yield Port("output", Value.cast(port), port_name, _indicator(indicator))


def _control(control: Control, machine: Machine) -> str:
    if isinstance(control, Toggle):
        on_new_game = "A new game leaves it as it is." if control.kept else "Set it to 0 with new_game."
        return f"Switch: 1 for as long as it is on. {on_new_game}"
    if isinstance(control, Choice):
        positions = _encoding(dict(enumerate(control.positions)))
        return f"Selector: keep it at its position, and set it to 0 with new_game. {positions}"
    if isinstance(control, Keypad):
        keys = {value: KEY_NAMES.get(word, word) for value, word in control.first_words().items()}
        return f"Keypad: a key's value for exactly one cycle, and 0 otherwise. {_encoding(keys)}"
    if control.pulses:
        return "Button: 1 for exactly one cycle."
    if machine.live_controls:
        return (
            f"Button: 1 for as long as it is down. For a tap, hold it for {TAP_MS} ticks ({TAP_MS} ms); "
            "a press shorter than a relay's pull-in time is lost on that relay."
        )
    return "Button: 1 for as long as it is down. For a tap, hold it for a cycle and then until ready is 1."


def _indicator(indicator: Scalar) -> str:
    if isinstance(indicator, State):
        return f"State: {_encoding(indicator.words)}"
    if isinstance(indicator, Number):
        encoding = "two's complement" if indicator.raws[0] < 0 else "unsigned binary"
        return f"Number: {indicator.raws[0]} to {indicator.raws[-1]}, in {encoding}."
    if isinstance(indicator, DimmableLamp):
        return "Lamp: bit 0 is 1 when lit. Bit 1 is 1 when it only glows dimly, and then bit 0 is 0."
    return "Lamp: 1 when lit."


def _encoding(words: dict[int, str]) -> str:
    return ", ".join(f"{value}={_quoted(word)}" for value, word in sorted(words.items())) + "."


def _quoted(text: str) -> str:
    """On one line, with an escape for each character that cannot be printed."""
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in quoted)


def _paragraph(text: str) -> list[str]:
    return textwrap.wrap(
        text, COLUMNS, initial_indent=MARGIN, subsequent_indent=MARGIN, break_long_words=False, break_on_hyphens=False
    )
