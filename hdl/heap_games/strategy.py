"""A start's winning strategy, as a tree of moves."""

from collections.abc import Iterator

from .answers import Answers
from .arrays import Batch
from .graph import NO_MOVE
from .positions import FIRST, WON
from .ranks import DRAW, label

MOST_PLIES, MOST_LINES = 12, 400
SIDES = ("first", "second")


def verdict(answers: Answers) -> str:
    """Who wins from the first start, as a sentence."""
    rank = int(answers.ranks[0])
    heaps = answers.graph.columns[: len(answers.game.heaps), answers.graph.starts[0]]
    if rank >= 0:
        outcome = f"the {SIDES[rank % 2]} player wins in {rank // 2}"
    else:
        outcome = "neither player can force a win" if rank == DRAW else "neither player has a known win"
    return f"({', '.join(map(str, heaps))}) is {label(rank)}: {outcome}."


def strategy(answers: Answers) -> Iterator[str]:
    """For the first start: one quickest move of the winner against every move of the loser."""
    game, graph, ranks = answers.game, answers.graph, answers.table
    shown: set[int] = set()
    lines = 0

    def heaps(numbers: list[int]) -> str:
        return f"({', '.join(map(str, numbers[: len(game.heaps)]))})"

    def below(position: int, plies: int, indent: str) -> Iterator[str]:
        nonlocal lines
        shown.add(position)
        rank, here = ranks[position], Batch(game.names, graph.columns[:, [position]])
        ways = [(move, to) for move, to in zip(game.moves, graph.after[:, position], strict=True) if to != NO_MOVE]
        if rank >= 0 and rank % 2 == 0:
            ways = [(move, to) for move, to in ways if ranks[to] == rank - 1][:1]
        for number, (move, to) in enumerate(ways, 1):
            mover, other = SIDES[plies % 2], SIDES[1 - plies % 2]
            text, deeper = f"{mover}: {move.text} -> {heaps(here.values(move.to)[:, 0].tolist())}", False
            if to < FIRST:
                text += f"  ends the game and {'wins' if to == WON else 'loses'}"
            elif ranks[to] == 1 and (graph.after[:, to] == NO_MOVE).all():
                text += f"  {other} has no move and loses"
            elif to in shown:
                text += f"  {label(ranks[to])}, as above"
            else:
                deeper = rank >= 0 and plies + 1 < MOST_PLIES and lines < MOST_LINES
                text += f"  {label(ranks[to])}" + (" ..." if rank >= 0 and not deeper else "")
            lines += 1
            yield indent + ("`- " if number == len(ways) else "|- ") + text
            if deeper:
                yield from below(to, plies + 1, indent + ("   " if number == len(ways) else "|  "))

    yield f"{verdict(answers)} A class is for the side to move."
    yield from below(graph.starts[0], 0, "")
