"""`solve`: the answers to a heap game as a table and a map, as JSON, or as one start's strategy."""

import json
import math
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import click
import numpy as np

from ...hdl.errors import BadInput
from ...hdl.heap_games.answers import Answers
from ...hdl.heap_games.arrays import Array
from ...hdl.heap_games.ranks import DRAW, UNKNOWN, label
from ...hdl.heap_games.rules import FIRST_GAME, Game, game_of, read_game, values_of
from ...hdl.heap_games.strategy import strategy
from .messages import printable

MOST_RUNS, MOST_MAPPED, MAP_COLUMNS = 12, 1000, 20
COUNTED = {
    "credited": 'counting = "credited": a move that loses the game counts as a move of the winner',
    "own_moves": 'counting = "own_moves": only the moves that the winner makes count',
}


def game_from(file: str | None, table: dict[str, object], ranges: tuple[str, ...]) -> Game:
    """From a file, or from the command line's options."""
    table = {key: value for key, value in table.items() if value is not None}
    if file and (table or ranges):
        raise BadInput("give a file or --moves and --end, not both")
    if file:
        return game_of(FIRST_GAME) if file == "heaps" else read_game(Path(file))
    if not {"moves", "end"} <= set(table):
        raise BadInput('name a game\'s file, or give its rules, as in --moves "+1 +3 *2" --end ">=39"')
    ends: dict[str, list[float]] = {}
    for text in ranges or ["S=1..inf"] * bool(re.search("[Ss]", str(table.get("start", "S")))):
        if not (
            found := re.fullmatch(r"(?:(\w+)=)?(-?\d{1,100})(?:\.\.|-|,)(-?\d{1,100}|inf|)", text.replace(" ", ""))
        ):
            raise BadInput(f"--range takes S=1..53 or S=1..inf, not {text!r}")
        ends[found[1] or "S"] = [int(found[2]), int(found[3]) if found[3].strip("inf") else math.inf]
    return game_of({**table, "range": ends})


def explain(game: Game, start: str) -> Iterator[str]:
    values = values_of(game, start)
    answers = Answers(game, {name: range(value, value + 1) for name, value in values.items()})
    if not answers.ranks.size:
        raise BadInput(f"the game is already over at the start {start}")
    return map(printable, strategy(answers))


def as_json(answers: Answers) -> str:
    unknowns = "".join(f"{json.dumps(name)}: %d, " for name in answers.ranges)

    def row(values: list[int], rank: int, unlucky: bool) -> str:
        winner, moves = (("first", "second")[rank % 2], rank // 2) if rank >= 0 else (label(rank), "null")
        return f'{{{unknowns % (*values,)}"winner": "{winner}", "moves": {moves}, "unlucky": {str(unlucky).lower()}}}'

    rows = map(row, answers.values.T.tolist(), answers.ranks.tolist(), answers.unlucky.tolist())
    return '{"starts": [\n' + ",\n".join(rows) + "\n]}"


def report(answers: Answers) -> Iterator[str]:
    game = answers.game
    yield printable(f"Moves: {', '.join(move.text for move in game.moves)}. {game.ending}")
    spans = ", ".join(f"{name} from {it.start} to {it.stop - 1}" for name, it in answers.ranges.items())
    widened = any(high is None for _, high in game.unknowns.values())
    yield (
        f"Starts that are not over: {answers.ranks.size}"
        + (f", with {spans}" if spans else "")
        + (" (as far as the search went)." if widened else ".")
    )
    if not answers.ranks.size:
        return
    if len(answers.countings) > 1:
        yield "\nThe two ways of counting moves give different answers here. The game's own way comes first."
    for counting in answers.countings:
        yield f"\nWith {COUNTED[counting]}\n" if len(answers.countings) > 1 else ""
        yield from _table(answers, counting)
    yield "\nWk: the first player forces a win by move k and no sooner. Lk: the second player does."
    yield "Unlucky: some first move lets the second player end the game and win."
    if any(map(answers.cut_off, answers.countings)):
        yield "+ The range cuts this set off: it has larger members."
    if not answers.is_whole:
        yield "The range has no end, and the search stopped before the sets did: any of them may have larger members."
    if (answers.ranks == UNKNOWN).any():
        yield "Unknown: the positions go on beyond the search, and nothing within it decides."
    if answers.ranges:
        yield ""
        yield from _map(answers)


def _table(answers: Answers, counting: str) -> Iterator[str]:
    varies = [len(row) > 1 and row.min() != row.max() for row in answers.values]
    rows = [at for at, it in enumerate(varies) if it] or list(range(len(varies)))[-1:]
    names, values = [list(answers.ranges)[at] for at in rows], answers.values[rows]
    total, cut = "+".join(names), answers.cut_off(counting)
    lines = [["set", "count", f"min {total}", f"max {total}", f"sum {total}", ", ".join(names)]]
    for name, members in answers.sets(counting).items():
        totals = values[:, members].astype(object).sum(axis=0) if names else np.array([])
        figures = [totals.min(), totals.max(), totals.sum()] if totals.size else ["-"] * 3
        count = f"{members.sum()}{'+' if name in cut else ' '}"
        lines.append([name, count, *map(str, figures), _listed(values[:, members]) if names else ""])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for name, *figures, listed in lines:
        cells = "  ".join(text.rjust(width) for text, width in zip(figures, widths[1:], strict=False))
        yield f"{click.style(name.ljust(widths[0]), bold=True)}  {cells}  {listed}".rstrip()


def _listed(values: Array) -> str:
    """Runs of three or more as `127-131`. A long list keeps its two ends."""
    if len(values) > 1:
        starts = ends = np.arange(values.shape[1])
    else:
        breaks = np.flatnonzero(np.diff(values[0]) != 1) + 1
        starts, ends = (np.r_[0, breaks], np.r_[breaks, values.size] - 1) if values.size else (breaks, breaks)

    def run(at: int) -> str:
        first, last = (",".join(map(str, values[:, it[at]])) for it in (starts, ends))
        between = " " if ends[at] - starts[at] == 1 else ".." if "-" in first else "-"
        return f"({first})" if len(values) > 1 else first if first == last else first + between + last

    if len(starts) > MOST_RUNS:
        return " ".join([*map(run, range(MOST_RUNS - 4)), "...", *map(run, range(-3, 0))])
    return " ".join(map(run, range(len(starts)))) or "none"


def _map(answers: Answers) -> Iterator[str]:
    """A row for each twenty values of the last unknown, and each value of the first."""
    starts = list(zip(answers.values.T[:MOST_MAPPED].tolist(), answers.ranks[:MOST_MAPPED].tolist(), strict=True))
    texts = {rank: {DRAW: "=", UNKNOWN: "?"}.get(rank, label(rank)) for _, rank in starts}
    width = max(map(len, texts.values())) + 1
    columns = MAP_COLUMNS if width < 4 else MAP_COLUMNS // 2
    rows = {
        " ".join(f"{name}={value}" for name, value in zip(answers.ranges, key, strict=True)): {
            values[-1] - key[-1]: rank for values, rank in group
        }
        for key, group in groupby(starts, lambda it: (*it[0][:-1], it[0][-1] // columns * columns))
    }
    margin = max(map(len, rows))
    yield " " * margin + "".join(f"{f'+{offset}' if offset < 10 else offset:>{width}}" for offset in range(columns))
    for heading, ranks in rows.items():
        cells = (_cell(texts[ranks[at]], ranks[at], width) if at in ranks else " " * width for at in range(columns))
        yield (heading.ljust(margin) + "".join(cells)).rstrip()
    if answers.ranks.size > MOST_MAPPED:
        yield f"The map shows the first {MOST_MAPPED} starts; --json lists all."


def _cell(text: str, rank: int, width: int) -> str:
    colour = "yellow" if rank < 0 else "magenta" if rank % 2 else "green"
    return " " + click.style(text.rjust(width - 1), fg=colour, reverse=1 < rank < 6)
