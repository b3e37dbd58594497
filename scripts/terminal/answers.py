"""`solve`: the answers to a heap game as a table and a map, as JSON, or as one start's strategy."""

import json
import re
from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path

import click
import numpy as np

from ...hdl.errors import BadInput
from ...hdl.heap_games.answers import Answers
from ...hdl.heap_games.arrays import Array
from ...hdl.heap_games.completeness import Completeness
from ...hdl.heap_games.ranks import DRAW, UNKNOWN, label
from ...hdl.heap_games.rules import FIRST_GAME, Game, game_of, read_game
from ...hdl.heap_games.starts import one_start, ranges_of
from ...hdl.heap_games.strategy import strategy, verdict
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
    if not ranges and re.search("[Ss]", str(table.get("start", "S"))):
        ranges = ("S=1..inf",)
    return game_of({**table, "range": ranges_of(ranges)})


def explain(game: Game, start: str) -> Iterator[str]:
    answers = Answers(*one_start(game, start))
    if not answers.ranks.size:
        raise BadInput(f"the game is already over at the start {start}")
    return map(printable, chain(strategy(answers), _idle_moves(answers)))


def as_json(answers: Answers) -> str:
    unknowns = "".join(f"{json.dumps(name)}: %d, " for name in answers.ranges)

    def row(values: list[int], rank: int, unlucky: bool) -> str:
        winner, moves = (("first", "second")[rank % 2], rank // 2) if rank >= 0 else (label(rank), "null")
        return f'{{{unknowns % (*values,)}"winner": "{winner}", "moves": {moves}, "unlucky": {str(unlucky).lower()}}}'

    rows = map(row, answers.values.T.tolist(), answers.ranks.tolist(), answers.unlucky.tolist())
    return '{"starts": [\n' + ",\n".join(rows) + "\n]}"


def report(answers: Answers) -> Iterator[str]:
    game = answers.game
    if not answers.ranks.size:
        spans = f" with {_spans(answers)}" if answers.ranges else ""
        left_out = "" if answers.where == 1 else ", or left out by --where"
        raise BadInput(printable(f"every start{spans} is already over{left_out}. {game.ending}"))
    yield printable(f"Moves: {', '.join(move.text for move in game.moves)}. {game.ending}")
    if answers.ranges:
        yield from _sets(answers)
    else:
        yield verdict(answers)
        for counting, ranks in list(answers.countings.items())[1:]:
            yield f"It is {label(int(ranks[0]))} with {COUNTED[counting]}."
    if (answers.ranks == UNKNOWN).any():
        yield "Unknown: the positions go on beyond the search, and nothing within it decides."
    yield from map(printable, _idle_moves(answers))
    if answers.ranges:
        yield ""
        yield from _map(answers)


def _spans(answers: Answers) -> str:
    return ", ".join(f"{name} from {span.start} to {span.stop - 1}" for name, span in answers.ranges.items())


def _sets(answers: Answers) -> Iterator[str]:
    note = " (as far as the search went)" if answers.game.endless else ""
    yield f"Starts that are not over: {answers.ranks.size}, with {_spans(answers)}{note}."
    if len(answers.countings) > 1:
        yield "\nThe two ways of counting moves give different answers here. The game's own way comes first."
    completeness = Completeness(answers)
    doubtful = {counting: completeness.doubtful(counting) for counting in answers.countings}
    for counting in answers.countings:
        yield f"\nWith {COUNTED[counting]}\n" if len(answers.countings) > 1 else ""
        yield from _table(answers, counting, doubtful[counting])
    yield "\nWk: the first player forces a win by move k and no sooner. Lk: the second player does."
    yield "Unlucky: some first move lets the second player end the game and win."
    if any(doubtful.values()):
        yield "+ The range or the search cuts this set off, or may: only the sets with no + are proved complete."


def _idle_moves(answers: Answers) -> Iterator[str]:
    if not (answers.ranks == DRAW).any():
        return
    cures = {}  # A short move has one cure for all its heaps.
    for move, heaps in answers.idle_moves().items():
        cure = f"write it in a file as {move.guarded}" if move.guarded else 'give it a when, such as "a > 0"'
        cures[move.guarded or move.text] = f"{move.text} at ({', '.join(map(str, heaps))})", cure
    for example, cure in cures.values():
        yield f"Draws come from a move that changes nothing: {example}."
        yield f"  To forbid that, {cure}."


def _table(answers: Answers, counting: str, doubtful: set[str]) -> Iterator[str]:
    varies = [len(row) > 1 and row.min() != row.max() for row in answers.values]
    rows = [at for at, it in enumerate(varies) if it] or list(range(len(varies)))[-1:]
    names, values = [list(answers.ranges)[at] for at in rows], answers.values[rows]
    total = "+".join(names)
    lines = [["set", "count", f"min {total}", f"max {total}", f"sum {total}", ", ".join(names)]]
    for name, members in answers.sets(counting).items():
        totals = values[:, members].astype(object).sum(axis=0)
        figures = [totals.min(), totals.max(), totals.sum()] if totals.size else ["-"] * 3
        count = f"{members.sum()}{'+' if name in doubtful else ' '}"
        lines.append([name, count, *map(str, figures), _listed(values[:, members])])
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
