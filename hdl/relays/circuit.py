"""A schematic, element by element, with its parts expanded."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from ..expressions import Tree

PLUS, MINUS = "+", "-"
RAILS = PLUS, MINUS

LOAD_OHMS = Fraction(100)
POSITIONS = 25
# In percent of the supply.
PULLS_IN, HOLDS = 40, 20
LIT, DIM = 70, 20

Instance = tuple[tuple[str, str], ...]  # The part and the instance's name at each `use`, outermost first.


class Reference(NamedTuple):
    """What a contact or a claim reads: whether `owner` is on, or stands at `position`."""

    owner: str
    position: int | None = None


@dataclass(frozen=True)
class Control:
    line: int
    kind: str  # button, switch or choice; or, in a machine's drawing, a relay whose coil is not on the sheet
    name: str
    keys: tuple[str, ...]  # For a choice, its positions.


@dataclass(frozen=True)
class Load:
    line: int
    kind: str  # lamp, relay or selector
    name: str
    ends: tuple[str, str]
    settings: dict[str, int]  # Those that the file gives, but for `ohms`. Times are in milliseconds.
    instance: Instance = ()
    order: int = 0  # Its place in the file, with the parts expanded.
    ohms: Fraction | None = None  # If the file gives them.

    @property
    def positions(self) -> int:
        """A selector's."""
        return self.settings.get("positions", POSITIONS)

    @property
    def thresholds(self) -> tuple[int, int]:
        """The shares from which a coil pulls in and holds, or a lamp is lit and dim."""
        if self.kind == "lamp":
            return LIT, DIM
        return self.settings.get("on", PULLS_IN), self.settings.get("off", HOLDS)

    def __str__(self) -> str:
        return f"{self.kind} {self.name} (line {self.line})"


@dataclass(frozen=True)
class Link:
    """What conducts. A contact is worked by its `owner`: by being on, or by standing at `position`."""

    line: int
    kind: str  # make, break, diode or resistor
    ends: tuple[str, str]
    owner: str = ""
    position: int | None = None
    label: str = ""  # The owner and position as the file has them.
    name: str = ""  # A diode's or resistor's, if it has one.
    contact: int | None = None  # The number in `K1.1`.
    ohms: Fraction | None = None
    instance: Instance = ()
    order: int = 0  # Its place in the file, with the parts expanded.

    def __str__(self) -> str:
        return " ".join(filter(None, [self.kind, self.label or self.name, f"(line {self.line})"]))


Branch = Link | Load


@dataclass(frozen=True)
class Claim:
    line: int
    kind: str  # always, never or possible
    text: str  # The whole line, with full names.
    condition: Tree
    references: Mapping[str, Reference]  # By the names in `condition`, but for `settled` and `fuse`.


@dataclass
class Circuit:
    controls: dict[str, Control] = field(default_factory=dict)
    loads: dict[str, Load] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    format: int = 1  # The earliest that has all that the file uses.

    @property
    def branches(self) -> list[Branch]:
        return [*self.links, *self.loads.values()]

    @property
    def nodes(self) -> list[str]:
        """Without the rails."""
        return list(dict.fromkeys(end for branch in self.branches for end in branch.ends if end not in RAILS))

    def named(self, kind: str) -> list[str]:
        return [name for name, element in (self.controls | self.loads).items() if element.kind == kind]

    def positions(self, name: str) -> list[str]:
        """The words for the positions of a choice or a selector. Other elements have none."""
        if name in self.controls and self.controls[name].kind == "choice":
            return [key.lower() for key in self.controls[name].keys]
        if name in self.loads and self.loads[name].kind == "selector":
            return [str(position) for position in range(self.loads[name].positions)]
        return []


def directions(branch: Branch) -> list[tuple[str, str]]:
    """The ways in which current can pass."""
    first, second = branch.ends
    return [(first, second)] if branch.kind == "diode" else [(first, second), (second, first)]


def is_ideal(branch: Branch) -> bool:
    """Whether it is a contact or a diode, which have no resistance at all."""
    return branch.kind in ("make", "break", "diode")


def resistance(branch: Branch) -> Fraction | None:
    """In ohms, or None if it is nothing beside a load's."""
    return branch.ohms or (LOAD_OHMS if isinstance(branch, Load) else None)
