"""A schematic, element by element."""

from dataclasses import dataclass, field
from fractions import Fraction

PLUS, MINUS = "+", "-"

Instance = tuple[tuple[str, str], ...]  # The part and the instance's name at each `use`, outermost first.


@dataclass(frozen=True)
class Control:
    line: int
    kind: str  # button, switch or choice
    name: str
    keys: tuple[str, ...]  # For a choice, its positions.


@dataclass(frozen=True)
class Load:
    line: int
    kind: str  # lamp, relay or selector
    name: str
    ends: tuple[str, str]
    settings: dict[str, int]
    instance: Instance = ()
    order: int = 0  # Its place in the file, with the parts expanded.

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
        return " ".join(filter(None, [self.kind, self.label, f"(line {self.line})"]))


@dataclass
class Circuit:
    controls: dict[str, Control] = field(default_factory=dict)
    loads: dict[str, Load] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)

    @property
    def branches(self) -> list[Link | Load]:
        return [*self.links, *self.loads.values()]

    @property
    def nodes(self) -> list[str]:
        """Without the rails."""
        return list(dict.fromkeys(end for it in self.branches for end in it.ends if end not in (PLUS, MINUS)))

    def named(self, kind: str) -> list[str]:
        return [name for name, it in (self.controls | self.loads).items() if it.kind == kind]


def directions(branch: Link | Load) -> list[tuple[str, str]]:
    """The ways in which current can pass."""
    first, second = branch.ends
    return [(first, second)] if branch.kind == "diode" else [(first, second), (second, first)]
