"""The words on the sheet: the names of the elements, and the rung numbers that coils and labels refer to."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from fractions import Fraction
from itertools import count
from textwrap import wrap
from typing import NamedTuple, cast

from ..circuit import LOAD_OHMS, MINUS, PLUS, Circuit, Link, Load
from .flow import Arc
from .graph import SOURCE, Edge, pole
from .grid import Grid
from .sheet import Symbol

SLOW_MS = 100  # From here a delay is meant, and is not just the armature's travel.
LIST_CHARACTERS, MOST_PLACES = 20, 5


class Line(NamedTuple):
    """Of a contact list."""

    owner: str
    symbol: Symbol | None
    words: str
    is_heading: bool = False


def arcs_of(cell: list[Edge]) -> list[Arc]:
    return [edge.arc for edge in cell if edge.arc]


def symbol_of(cell: list[Edge]) -> Symbol:
    if len(cell) > 1 and cell[0].fork:
        return "bank" if cell[0].fork.is_bank else "change"
    return cast(Symbol, arcs_of(cell)[0].branch.kind)


def cells_by_row(grid: Grid) -> list[tuple[int, list[Edge]]]:
    """In reading order. An upright counts as being on the row above it."""
    cells = [(grid.row[cell[0]], grid.column(cell[0]), cell) for cell in grid.cells]
    cells += [(grid.gap(edge)[0], grid.rank[edge.tail], [edge]) for edge in grid.uprights]
    return [(row, cell) for row, _, cell in sorted(cells, key=lambda entry: entry[:2])]


def is_slow(load: Load, setting: str) -> bool:
    return load.settings.get(setting, 0) >= SLOW_MS


class Captions:
    def __init__(self, circuit: Circuit, grids: list[Grid]) -> None:
        self.circuit = circuit
        self.rung: dict[Edge, int] = {}  # The number of the row that an edge is on, counted through the sheet.
        self._contacts: dict[str, dict[Symbol, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._labels: dict[str, list[Edge]] = defaultdict(list)
        links: list[Link] = []
        first = 1
        for grid in grids:
            for row, cell in cells_by_row(grid):
                self.rung |= {edge: first + grid.row.get(edge, row) for edge in cell}
                if not cell[0].arc:
                    self._labels[labelled_node(cell[0])].append(cell[0])
                elif isinstance(link := cell[0].arc.branch, Link) and link.owner:
                    self._contacts[link.owner][symbol_of(cell)].append(first + row)
                    links.append(link)
            first += grid.height
        self._numbers = _number_contacts(links)
        self._poles = Counter(link.owner for link in {pole(link): link for link in links}.values())

    def name(self, cell: list[Edge]) -> str:
        branch = arcs_of(cell)[0].branch
        if isinstance(branch, Load) or not branch.owner:
            return branch.name
        if symbol_of(cell) == "bank":
            return branch.owner
        if branch.position is not None:
            return f"{branch.owner}.{self.position(branch)}"
        owner = self.circuit.controls.get(branch.owner) or self.circuit.loads[branch.owner]
        if owner.kind != "relay" and branch.contact is None and self._poles[owner.name] == 1:
            return owner.name
        separator = "/" if owner.kind == "selector" else "."  # On a selector, `S.1` is a position.
        return f"{owner.name}{separator}{self._numbers[pole(branch)]}"

    def position(self, link: Link) -> str:
        control = self.circuit.controls.get(link.owner)
        return control.keys[link.position or 0] if control else str(link.position)

    def note(self, cell: list[Edge]) -> str:
        """The ratings that the file gives."""
        branch = arcs_of(cell)[0].branch
        if isinstance(branch, Link):
            return _ohms(branch.ohms) if branch.ohms else ""
        notes = [f"0–{branch.positions - 1}"] if branch.kind == "selector" else []
        if branch.ohms and branch.ohms != LOAD_OHMS:
            notes.append(_ohms(branch.ohms))
        notes += [f"{branch.settings[key] / 1000:g} s" for key in ("pick", "drop") if is_slow(branch, key)]
        return ", ".join(notes)

    def places(self, label: Edge) -> str:
        """The rungs where a label's node goes on. An arrow in lists the arrows out, and the other way round."""
        node = labelled_node(label)
        if node in (PLUS, MINUS):
            return ""
        others = [other for other in self._labels[node] if other is not label]
        opposite = [other for other in others if (other.tail == SOURCE) != (label.tail == SOURCE)]
        rungs = [str(rung) for rung in sorted({self.rung[other] for other in opposite or others})]
        return ", ".join(rungs if len(rungs) <= MOST_PLACES else [*rungs[: MOST_PLACES - 1], "…"])

    def contact_list(self, loads: list[str]) -> list[Line]:
        """For the loads of one row. If there are several, each list is headed by its coil's name."""
        lines = []
        for name in loads:
            contacts = self._contacts[name]
            if contacts and len(loads) > 1:
                lines.append(Line(name, None, name, is_heading=True))
            for symbol in sorted(contacts, key=["make", "break", "change", "bank"].index):
                first, *rest = wrap(", ".join(map(str, contacts[symbol])), LIST_CHARACTERS)
                lines += [Line(name, symbol, first), *(Line(name, None, words) for words in rest)]
        return lines


def node_name(node: str) -> str:
    return "−" if node == MINUS else node


def labelled_node(label: Edge) -> str:
    return label.head.node if label.tail == SOURCE else label.tail.node


def _ohms(ohms: Fraction) -> str:
    for prefix, scale in ("M", 1_000_000), ("k", 1000):
        if ohms >= scale:
            return f"{float(ohms / scale):g} {prefix}Ω"
    return f"{float(ohms):g} Ω"


def _number_contacts(links: list[Link]) -> dict[Hashable, int]:
    """A contact keeps the number that the file gives it. The others take their owner's free numbers in turn."""
    taken = {(link.owner, link.contact) for link in links}

    def free_numbers(owner: str) -> Iterator[int]:
        return (number for number in count(1) if (owner, number) not in taken)

    free = {link.owner: free_numbers(link.owner) for link in links}
    numbers: dict[Hashable, int] = {}
    for link in links:
        if link.position is None and pole(link) not in numbers:
            numbers[pole(link)] = next(free[link.owner]) if link.contact is None else link.contact
    return numbers
