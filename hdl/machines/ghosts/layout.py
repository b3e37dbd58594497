"""Reads a maze from its text."""

import textwrap
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TypedDict

from ...errors import BadInput
from ...files import read_text
from .shapes import REVERSE, SIDE_BITS, STEPS

SIDE, MOST_BYTES = 2**SIDE_BITS, 16 * 1024
GHOSTS = 4
FLOORS = {"-": 1, ".": 2, "o": 3}  # As `Cell` numbers them.
LEGEND = "# wall, . dot, o energiser, _ or space empty, - the pen's door, P the player, G a ghost"
Tile = tuple[int, int]


class Site(TypedDict):
    """As `shapes.SITE`."""

    floor: int
    exits: int
    homeward: int


class Layout:
    """A checked maze.

    sites: for every address, the floor and the ways on. In the pen the only exit is outwards.
    starts: the player's tile, and then the four ghosts'.
    home: where eaten ghosts return to.
    tunnels: the headings that can wrap round an edge.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._signs = self._read(read_text(path, MOST_BYTES))
        (player,) = self._find("p", most=1, rule="one player, P")
        ghosts = self._find("g", most=GHOSTS, rule="one to four ghosts, G")
        self.dots = sum(sign in ".o" for sign in self._signs.values())
        if not self.dots:
            raise self._fault(player, "the maze has no dots")
        self.home = ghosts[-1]
        self.starts = [player, *ghosts] + [self.home] * (GHOSTS - len(ghosts))

        streets = self._routes([player], barriers="#-")
        outwards = self._routes(streets, barriers="#")
        homewards = self._routes([self.home], barriers="#")
        self.sites = [Site(floor=0, exits=0, homeward=0)] * SIDE**2
        self.tunnels: set[int] = set()
        for (x, y), sign in self._signs.items():
            if sign != "#":
                self.tunnels |= self._tunnels_from((x, y))
                self.sites[y * SIDE + x] = Site(
                    floor=FLOORS.get(sign, 0),
                    exits=self._exits((x, y), streets, outwards),
                    homeward=homewards.get((x, y), 0),
                )

    def _read(self, text: str) -> dict[Tile, str]:
        rows = self._trim(text)
        self.width, self.height = len(rows[0]), len(rows)
        wrong_size = f"a maze is from 3 to {SIDE} tiles each way, not {self.width} by {self.height}"
        if self.width > SIDE:
            raise self._fault((SIDE, 0), wrong_size)
        if self.height > SIDE:
            raise self._fault((0, SIDE), wrong_size)
        if min(self.width, self.height) < 3:
            raise self._fault((0, 0), wrong_size)

        signs = {}
        for y, row in enumerate(rows):
            if row.startswith(" "):  # An editor may have trimmed a tunnel's other end.
                row = row.ljust(self.width)
            for x, sign in enumerate(row):
                if sign.lower() not in "#.o_ -pg":
                    raise self._fault((x, y), f"{sign!r} means nothing; use {LEGEND}")
                signs[x, y] = sign.lower()
            if len(row) != self.width:
                x = min(len(row), self.width)
                raise self._fault((x, y), f"this row has {len(row)} tiles, and the first {self.width}")
        return signs

    def _trim(self, text: str) -> list[str]:
        """The rows without the blanks round them. Messages need to know how much was cut."""
        rows = [row.rstrip() for row in textwrap.dedent(text).split("\n")]
        filled = [number for number, row in enumerate(rows) if row] or [0]
        self._top = filled[0]
        indented = text.split("\n")[self._top].rstrip()
        self._left = len(indented) - len(rows[self._top])
        return rows[self._top : filled[-1] + 1]

    def _find(self, wanted: str, *, most: int, rule: str) -> list[Tile]:
        found = [tile for tile, sign in self._signs.items() if sign == wanted]
        if not 1 <= len(found) <= most:
            raise self._fault(found[most] if found else (0, 0), f"a maze has {rule}")
        return found

    def _tunnels_from(self, tile: Tile) -> set[int]:
        x, y = tile
        headings = {heading for heading, (dx, dy) in enumerate(STEPS) if (x + dx, y + dy) not in self._signs}
        if any(self._signs[self._next(tile, heading)] == "#" for heading in headings):
            raise self._fault(tile, "the edge is open here; close it, or open the opposite edge for a tunnel")
        return headings

    def _exits(self, tile: Tile, streets: Collection[Tile], outwards: dict[Tile, int]) -> int:
        """A bit for each heading."""
        headings = []
        if tile in streets:
            headings = [heading for heading in range(4) if self._next(tile, heading) in streets]
        elif tile in outwards and self._signs[tile] not in ".o":  # Nobody could eat a dot in the pen.
            headings = [outwards[tile]]
        if not headings:
            raise self._fault(tile, "this tile is cut off from the player; open a way to it, or wall it up")
        return sum(1 << heading for heading in headings)

    def _next(self, tile: Tile, heading: int) -> Tile:
        x, y = tile
        dx, dy = STEPS[heading]
        return (x + dx) % self.width, (y + dy) % self.height

    def _routes(self, goals: Iterable[Tile], *, barriers: str) -> dict[Tile, int]:
        """For each tile that can reach a goal, the first heading of a shortest way: a breadth-first search."""
        routes = dict.fromkeys(goals, 0)
        queue = list(routes)
        for tile in queue:  # It grows meanwhile.
            for heading in range(4):
                neighbour = self._next(tile, heading)
                if neighbour not in routes and self._signs[neighbour] not in barriers:
                    routes[neighbour] = heading ^ REVERSE
                    queue.append(neighbour)
        return routes

    def _fault(self, tile: Tile, message: str) -> BadInput:
        x, y = tile
        return BadInput(f"{self._path}: line {self._top + y + 1}, column {self._left + x + 1}: {message}")
