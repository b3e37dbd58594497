"""The contacts and lights that a panel comes to."""

from dataclasses import dataclass
from itertools import product

from amaranth import Shape, Value

from ...hdl.console.contacts import Contact
from ...hdl.panel import Choice, Grid, Lamp, Number, Panel, Scalar, State
from ...hdl.panel.controls import KEY_NAMES

MOST_IN_A_GRID = 128  # Lights. A larger grid stays on the console's screen.


@dataclass(frozen=True)
class Light:
    """Lit while the indicator, or its `cell`, has the raw `value`; or else by its `bit`."""

    label: str
    indicator: str
    bit: int = 0
    value: int | None = None
    cell: tuple[int, int] | None = None

    def lit(self, port: Value) -> Value:
        return Value.cast(port)[self.bit] if self.value is None else Value.cast(port) == self.value


def contacts_of(panel: Panel) -> list[Contact]:
    """A keypad gets a button for each value that a word gives."""
    contacts = []
    for name, control in panel.controls.items():
        words = control.first_words()
        for value in control.contacts if isinstance(control, Choice) else words:
            label = f"{name} {KEY_NAMES.get(words[value], words[value])}" if len(words) > 1 else name
            contacts.append(Contact(label, name, value))
    return contacts


def lights_of(panel: Panel) -> list[Light]:
    lights = []
    for name, indicator in panel.outputs.items():
        if isinstance(indicator, Grid):
            cells = product(range(indicator.rows), range(indicator.columns))
            found = [it for y, x in cells for it in _lights(f"{name} {y + 1},{x + 1}", name, indicator.cell, (y, x))]
            lights += found * (indicator.wired and len(found) <= MOST_IN_A_GRID)
        elif not (isinstance(indicator, Lamp) and indicator.beside):
            sharers = [other for other, it in panel.outputs.items() if isinstance(it, Lamp) and it.beside == name]
            lights += _lights(" and ".join([name, *sharers]), name, indicator, None)
    return lights


def _lights(label: str, name: str, indicator: Scalar, cell: tuple[int, int] | None) -> list[Light]:
    """A number is shown in binary. A state has a light for each value that looks like something."""
    if isinstance(indicator, Number):
        return [Light(f"{label} {2**bit}s", name, bit, cell=cell) for bit in range(Shape.cast(indicator.shape).width)]
    if isinstance(indicator, State):
        visible = {raw: word for raw, word in indicator.words.items() if indicator.look(raw).text.strip(" -")}
        return [Light(f"{label} {word}", name, value=raw, cell=cell) for raw, word in visible.items()]
    return [Light(label, name, cell=cell)]
