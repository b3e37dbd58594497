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
    cell: tuple[int, int] | None = None  # A grid's row and column.

    def lit(self, port: Value) -> Value:
        return Value.cast(port)[self.bit] if self.value is None else Value.cast(port) == self.value


def contacts_of(panel: Panel) -> list[Contact]:
    """A keypad gets a button for each value that a word gives."""
    contacts = []
    for name, control in panel.controls.items():
        words = control.first_words()
        values = control.contacts if isinstance(control, Choice) else words
        for value in values:
            word = KEY_NAMES.get(words[value], words[value])
            label = f"{name} {word}" if len(words) > 1 else name
            contacts.append(Contact(label, name, value))
    return contacts


def lights_of(panel: Panel) -> list[Light]:
    lights = []
    for name, indicator in panel.outputs.items():
        if isinstance(indicator, Grid):
            lights += _grid_lights(name, indicator)
        elif not shares_with(indicator):
            sharers = [sharer for sharer, other in panel.outputs.items() if shares_with(other) == name]
            lights += _lights(" and ".join([name, *sharers]), name, indicator, None)
    return lights


def shares_with(indicator: Scalar | Grid) -> str | None:
    """The indicator whose pin a lamp is wired `beside`, so that it needs none of its own."""
    return indicator.beside if isinstance(indicator, Lamp) else None


def _grid_lights(name: str, grid: Grid) -> list[Light]:
    if not grid.wired:
        return []
    lights = []
    for row, column in product(range(grid.rows), range(grid.columns)):
        lights += _lights(f"{name} {row + 1},{column + 1}", name, grid.cell, (row, column))
    return lights if len(lights) <= MOST_IN_A_GRID else []


def _lights(label: str, name: str, indicator: Scalar, cell: tuple[int, int] | None) -> list[Light]:
    """A number is shown in binary. A state has a light for each value that looks like something."""
    if isinstance(indicator, Number):
        width = Shape.cast(indicator.shape).width
        return [Light(f"{label} {2**bit}s", name, bit, cell=cell) for bit in range(width)]
    if isinstance(indicator, State):
        visible = {raw: word for raw, word in indicator.words.items() if indicator.look(raw).text.strip(" -")}
        return [Light(f"{label} {word}", name, value=raw, cell=cell) for raw, word in visible.items()]
    return [Light(label, name, cell=cell)]
