"""Sets of starts in a heap game, as lists, a table and a map."""

from collections import defaultdict
from collections.abc import Container

import numpy as np
from rich.table import Column, Table
from rich.text import Text

from ...hdl.heap_games.answers import ASKED, Answers
from ...hdl.heap_games.arrays import Array
from ...hdl.heap_games.ranks import DRAW, UNKNOWN, label
from ...hdl.language import _, pgettext

MOST_RUNS, MOST_MAPPED, MAP_COLUMNS = 12, 1000, 20


def set_name(name: str) -> str:
    """In the user's language. W1 and its like are the same in all."""
    names = {
        "W, any depth": _("W, any depth"),
        "L, any depth": _("L, any depth"),
        "draw": pgettext("starts", "draw"),
        "unknown": pgettext("starts", "unknown"),
        "unlucky": pgettext("starts", "unlucky"),
        "unlucky, W1": _("unlucky, W1"),
        "unlucky, L2": _("unlucky, L2"),
        "unlucky, any W": _("unlucky, any W"),
    }
    return names.get(name, name)


def varying(answers: Answers) -> tuple[list[str], Array]:
    """The unknowns that differ from start to start, and their values. If none does, the last one."""
    names = list(answers.ranges)
    rows = [number for number, row in enumerate(answers.values) if row.min() != row.max()]
    if not rows:
        rows = [len(names) - 1]
    return [names[number] for number in rows], answers.values[rows]


def totals(values: Array) -> Array:
    """Each start's sum, in Python's integers so that a sum of those cannot wrap."""
    return np.asarray(values.astype(object).sum(axis=0))


def listed(values: Array, separator: str) -> str:
    """Pairs as `(5,23)`, and runs of three or more as `127-131`. A long list keeps its two ends."""
    count = values.shape[1]
    if not count:
        return pgettext("starts", "none")
    is_pairs = len(values) > 1
    # The places at which a new run begins. Each pair is a run by itself.
    if is_pairs:
        breaks = np.arange(1, count)
    else:
        steps = np.diff(values[0])
        breaks = np.flatnonzero(steps != 1) + 1
    firsts = np.r_[0, breaks]
    lasts = np.r_[breaks, count] - 1

    def run(number: int) -> str:
        if is_pairs:
            return f"({','.join(map(str, values[:, number]))})"
        first, last = values[0, firsts[number]], values[0, lasts[number]]
        if last - first > 1:
            return f"{first}..{last}" if first < 0 else f"{first}-{last}"
        return str(first) if first == last else f"{first}{separator}{last}"

    if firsts.size > MOST_RUNS:
        head = map(run, range(MOST_RUNS - 4))
        tail = map(run, range(-3, 0))
        return separator.join([*head, "...", *tail])
    return separator.join(map(run, range(firsts.size)))


def table(answers: Answers, counting: str, doubtful: Container[str]) -> Table:
    names, values = varying(answers)
    total = "+".join(names)
    figures = [pgettext("starts", "count"), _("min {name}"), _("max {name}"), _("sum {name}")]
    columns = [
        Column(pgettext("starts", "set"), style="bold", no_wrap=True),
        *(Column(heading.format(name=total), justify="right", overflow="fold") for heading in figures),
        Column(", ".join(names), overflow="fold"),
    ]
    result = Table(*columns, box=None, pad_edge=False)
    for name, members in answers.sets(counting).items():
        sums = totals(values[:, members])
        cells = [sums.min(), sums.max(), sums.sum()] if sums.size else ["-"] * 3
        count = f"{sums.size}+" if name in doubtful else str(sums.size)
        result.add_row(set_name(name), count, *map(str, cells), listed(values[:, members], " "))
    return result


def start_map(answers: Answers) -> Table:
    """A row for each ten or twenty values of the last unknown, and each value of the first."""
    ranks = answers.ranks[:MOST_MAPPED].tolist()
    symbols = {rank: {DRAW: "=", UNKNOWN: "?"}.get(rank, label(rank)) for rank in set(ranks)}
    width = max(2, *map(len, symbols.values()))
    columns = MAP_COLUMNS if width == 2 else MAP_COLUMNS // 2

    rows: dict[tuple[int, ...], dict[int, int]] = defaultdict(dict)
    for (*others, last), rank in zip(answers.values.T[:MOST_MAPPED].tolist(), ranks, strict=True):
        offset = last % columns
        rows[(*others, last - offset)][offset] = rank

    # A row's cells are one text: Rich would take longer over a thousand cells than the solver over the game.
    result = Table.grid(padding=(0, 1))
    result.add_column(overflow="fold")
    result.add_column(overflow="fold")
    offsets = [f"+{offset}" if offset < 10 else str(offset) for offset in range(columns)]
    result.add_row("", " ".join(offset.rjust(width) for offset in offsets))
    for key, row in rows.items():
        heading = " ".join(f"{name}={value}" for name, value in zip(answers.ranges, key, strict=True))
        cells = Text()
        for offset in range(max(row) + 1):
            if offset in row:
                cells.append(symbols[row[offset]].rjust(width), _style(row[offset]))
            else:
                cells.append(" " * width)
            cells.append(" ")
        result.add_row(heading, cells)
    return result


def _style(rank: int) -> str:
    if rank in (DRAW, UNKNOWN):
        colour = "yellow"
    elif rank % 2:  # A loss.
        colour = "magenta"
    else:
        colour = "green"
    return f"{colour} reverse" if rank in ASKED else colour
