"""The moves from one position, and a winning strategy as a tree of them."""

from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from .answers import Answers
from .moves import Move
from .positions import FIRST, WON
from .ranks import DRAW
from .successors import Expansion

MOST_PLIES, MOST_STEPS = 12, 400


@dataclass(frozen=True)
class Option:
    """A move that a position allows."""

    move: Move
    value: int  # Of its `for`, if it has one.
    heaps: tuple[int, ...]  # Where it leads,
    position: int  # that position's number,
    rank: int  # and its rank, for the other player.

    @property
    def wins(self) -> bool:
        return self.rank >= 0 and self.rank % 2 == 1

    def describe(self) -> str:
        return (self.move.at(self.value) if self.move.span else self.move).describe()


class Sequel(Enum):
    """What follows a step of a strategy."""

    WINS = auto()  # It ends the game, and wins.
    LOSES = auto()  # It ends the game, and loses.
    NO_REPLY = auto()  # The other player has no move.
    REPLIES = auto()  # The steps under it.
    AS_ABOVE = auto()  # The position has come up before.
    ALSO_WINS = auto()  # It is another winning first move, and is not followed.
    NO_WINNER = auto()  # The start has none, so there is no strategy to follow.
    CUT_OFF = auto()  # The tree is at its limit.


@dataclass
class Step:
    option: Option
    ply: int  # From 0, so the first player's are even.
    sequel: Sequel
    replies: list["Step"] = field(default_factory=list)


def options(answers: Answers, position: int) -> list[Option]:
    game, graph = answers.game, answers.graph
    if graph.open[position]:
        return []
    (successors,) = Expansion(game, graph.columns[:, [position]])
    numbers, values = successors.choices()
    heaps = successors.landed[: len(game.heaps)].T.tolist()
    rows = zip(numbers.tolist(), values.tolist(), heaps, graph.after(position).tolist(), strict=True)
    return [
        Option(game.moves[number], value, tuple(after), target, int(answers.table[target]))
        for number, value, after, target in rows
    ]


def winning(moves: list[Option]) -> list[Option]:
    """Those that win, quickest first."""
    return sorted((option for option in moves if option.wins), key=lambda option: option.rank)


class Strategy:
    """From the first start: one quickest move of the winner against every move of the loser.

    The winner's other winning first moves are listed too. With `merge`, a position is followed only once.
    """

    def __init__(self, answers: Answers, *, merge: bool) -> None:
        self._answers, self._merge = answers, merge
        self._followed: set[int] = set()
        self._count = 0
        self.is_cut_off = False
        self.steps = self._steps_from(int(answers.graph.starts[0]), ply=0)

    def _steps_from(self, position: int, ply: int) -> list[Step]:
        self._followed.add(position)
        rank = self._answers.table[position]
        moves = options(self._answers, position)
        others: list[Option] = []
        if rank >= 0 and rank % 2 == 0:
            best, *others = winning(moves)
            moves = [best]

        steps = []
        for option in moves:
            sequel = self._ending(option) or (self._continuation(option, ply) if rank >= 0 else Sequel.NO_WINNER)
            self._count += 1
            self.is_cut_off |= sequel is Sequel.CUT_OFF
            replies = self._steps_from(option.position, ply + 1) if sequel is Sequel.REPLIES else []
            steps.append(Step(option, ply, sequel, replies))
        if ply == 0:
            steps += [Step(option, ply, self._ending(option) or Sequel.ALSO_WINS) for option in others]
        return steps

    def _ending(self, option: Option) -> Sequel | None:
        if option.position < FIRST:
            return Sequel.WINS if option.position == WON else Sequel.LOSES
        if option.wins and not self._answers.graph.degrees[option.position]:
            return Sequel.NO_REPLY
        return None

    def _continuation(self, option: Option, ply: int) -> Sequel:
        if self._merge and option.position in self._followed:
            return Sequel.AS_ABOVE
        has_room = ply + 1 < MOST_PLIES and self._count < MOST_STEPS
        return Sequel.REPLIES if has_room and option.rank >= 0 else Sequel.CUT_OFF


def idle_moves(answers: Answers) -> dict[Move, list[int]]:
    """The moves that keep a draw going by changing nothing, each with heaps at which it does."""
    game, graph = answers.game, answers.graph
    sources = graph.sources()
    loops = np.unique(sources[sources == graph.targets])
    columns = graph.columns[:, loops[answers.table[loops] == DRAW]]
    examples: dict[int, list[int]] = {}
    for successors in Expansion(game, columns):
        before = np.repeat(columns[:, successors.rows], successors.degrees, axis=1)
        idle = np.flatnonzero((successors.landed == before).all(axis=0))
        numbers, firsts = np.unique(successors.choices()[0][idle], return_index=True)
        for number, cell in zip(numbers.tolist(), idle[firsts], strict=True):
            examples.setdefault(number, before[: len(game.heaps), cell].tolist())
    return {game.moves[number]: heaps for number, heaps in sorted(examples.items())}
