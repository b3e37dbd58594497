"""How a panel's things are grouped on its web page. An item is a name from the panel, or one of these classes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

Item: TypeAlias = "str | Group | Stack | Board | Cell | Note | When"


@dataclass(frozen=True)
class Group:
    """Things side by side under a `heading`, `across` to a row. By default a row has as many as fit."""

    items: Sequence[Item]
    heading: str = ""
    across: int = 0


@dataclass(frozen=True)
class Stack:
    """Things above one another, without their labels: a lamp over its toggle."""

    items: Sequence[Item]


@dataclass(frozen=True)
class Board:
    """The grid `name` in square cells, with a label for each of its `rows` and `columns`.

    `across` folds it into rows of that many, of which only those show that have ever had a cell other than 0.
    With `swipes`, a swipe over it types an arrow.
    """

    name: str
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()
    across: int = 0
    swipes: bool = False


@dataclass(frozen=True)
class Cell:
    """One cell of the grid `name`, in `colour` if that is given."""

    name: str
    row: int
    column: int
    colour: str = ""


@dataclass(frozen=True)
class Note:
    text: str


@dataclass(frozen=True)
class When:
    """Things that show only while `holds` is true of the readings of `sources`. Controls are greyed out."""

    sources: Sequence[str]
    holds: Callable[..., bool]
    items: Sequence[Item]


@dataclass(frozen=True)
class Layout:
    """From the top of a phone: `status`, `main`, `side`, the `desk` and `more`. A wide screen has `main` on the left.

    A control that is placed nowhere goes at the end of the desk.
    """

    main: Sequence[Item]
    status: Sequence[Item] = ()
    side: Sequence[Item] = ()
    desk: Sequence[Item] = ()
    more: Sequence[Item] = ()

    def names(self) -> list[str]:
        """Of all that it places."""
        return list(_names([*self.status, *self.main, *self.side, *self.desk, *self.more]))


def _names(items: Sequence[Item]) -> Iterator[str]:
    for item in items:
        if isinstance(item, str):
            yield item
        elif isinstance(item, Board | Cell):
            yield item.name
        elif not isinstance(item, Note):
            yield from _names(item.items)
