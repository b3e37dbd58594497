"""Reads a maze from its text."""

import textwrap
from collections.abc import Callable, Iterable
from pathlib import Path

from ...errors import BadInput
from ...files import read_text
from .shapes import SIDE_BITS, STEPS

SIDE, MOST_BYTES = 2**SIDE_BITS, 16 * 1024
FLOORS = {"-": 1, ".": 2, "o": 3}
LEGEND = "# wall, . dot, o energiser, _ or space empty, - the pen's door, P the player, G a ghost"
Tile = tuple[int, int]


class Layout:
    """`sites` has, for every address, the floor and the ways on. In the pen the only exit is outwards."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._signs = signs = self._read(read_text(path, MOST_BYTES))
        players, ghosts = ([at for at, it in signs.items() if it == sign] for sign in "pg")
        for found, most, who in (players, 1, "one player, P"), (ghosts, 4, "one to four ghosts, G"):
            if not 1 <= len(found) <= most:
                raise self._fault(found[most] if found else (0, 0), f"a maze has {who}")
        self.dots = sum(sign in ".o" for sign in signs.values())
        if not self.dots:
            raise self._fault(players[0], "the maze has no dots")
        self.starts = [*players, *(ghosts + ghosts[-1:] * 3)[:4]]
        self.home = ghosts[-1]

        streets = self._routes(players, lambda at: signs[at] not in "#-")
        outwards = self._routes(streets, lambda at: signs[at] != "#")
        homewards = self._routes([self.home], lambda at: signs[at] != "#")
        self.sites = [{"floor": 0, "exits": 0, "homeward": 0}] * SIDE**2
        self.tunnels: set[int] = set()  # The headings that can wrap round.
        for at, sign in signs.items():
            if sign == "#":
                continue
            for heading, (dx, dy) in enumerate(STEPS):
                if (at[0] + dx, at[1] + dy) not in signs:
                    if signs[self._next(at, heading)] == "#":
                        raise self._fault(at, "the edge is open here; close it, or open the opposite edge for a tunnel")
                    self.tunnels.add(heading)
            ways = [it for it in range(4) if self._next(at, it) in streets] if at in streets else [outwards.get(at)]
            if ways in ([], [None]) or (sign in ".o" and at not in streets):
                raise self._fault(at, "this tile is cut off from the player; open a way to it, or wall it up")
            exits = sum(1 << way for way in ways if way is not None)
            site = {"floor": FLOORS.get(sign, 0), "exits": exits, "homeward": homewards.get(at, 0)}
            self.sites[at[1] * SIDE + at[0]] = site

    def _read(self, text: str) -> dict[Tile, str]:
        rows = [row.rstrip() for row in textwrap.dedent(text).split("\n")]
        filled = [number for number, row in enumerate(rows) if row] or [0]
        self._top, self._left = filled[0], len(text.split("\n")[filled[0]].rstrip()) - len(rows[filled[0]])
        rows = rows[filled[0] : filled[-1] + 1]
        self.width, self.height = len(rows[0]), len(rows)
        if self.width > SIDE or self.height > SIDE or min(self.width, self.height) < 3:
            beyond = (SIDE, 0) if self.width > SIDE else (0, SIDE) if self.height > SIDE else (0, 0)
            raise self._fault(beyond, f"a maze is from 3 to {SIDE} tiles each way, not {self.width} by {self.height}")
        signs = {}
        for y, row in enumerate(rows):
            row = row.ljust(self.width) if row.startswith(" ") else row  # An editor may have trimmed a tunnel.
            for x, sign in enumerate(row):
                if sign.lower() not in "#.o_ -pg":
                    raise self._fault((x, y), f"{sign!r} means nothing; use {LEGEND}")
                signs[x, y] = sign.lower()
            if len(row) != self.width:
                raise self._fault(
                    (min(len(row), self.width), y), f"this row has {len(row)} tiles, and the first {self.width}"
                )
        return signs

    def _next(self, at: Tile, heading: int) -> Tile:
        return (at[0] + STEPS[heading][0]) % self.width, (at[1] + STEPS[heading][1]) % self.height

    def _routes(self, goals: Iterable[Tile], passable: Callable[[Tile], bool]) -> dict[Tile, int]:
        """For each tile that can reach a goal, the first heading of a shortest way."""
        routes = dict.fromkeys(goals, 0)
        queue = list(routes)
        for at in queue:  # Grows.
            for heading in range(4):
                if (near := self._next(at, heading)) not in routes and passable(near):
                    routes[near] = heading ^ 2
                    queue.append(near)
        return routes

    def _fault(self, at: Tile, message: str) -> BadInput:
        return BadInput(f"{self._path}: line {self._top + at[1] + 1}, column {self._left + at[0] + 1}: {message}")
