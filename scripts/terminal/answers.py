"""`solve`: the answers to a heap game as sentences, a table and a map, or as JSON."""

import json
from collections.abc import Iterator

from rich.console import RenderableType

from ...hdl.errors import BadInput
from ...hdl.heap_games.answers import Answers
from ...hdl.heap_games.completeness import Completeness
from ...hdl.heap_games.ranks import UNKNOWN, label
from ...hdl.language import _
from .explanation import idle_move_notes
from .questions import exam_answers, first_moves, verdict
from .start_sets import MOST_MAPPED, set_name, start_map, table


def as_json(answers: Answers) -> str:
    """With a line for each start."""

    def row(values: list[int], rank: int, unlucky: bool) -> str:
        unknowns = dict(zip(answers.ranges, values, strict=True))
        winner = ("first", "second")[rank % 2] if rank >= 0 else label(rank)
        moves = rank // 2 if rank >= 0 else None
        return json.dumps({**unknowns, "winner": winner, "moves": moves, "unlucky": unlucky})

    rows = map(row, answers.values.T.tolist(), answers.ranks.tolist(), answers.unlucky.tolist())
    return '{"starts": [\n' + ",\n".join(rows) + "\n]}"


def report(answers: Answers) -> Iterator[RenderableType]:
    if not answers.ranks.size:
        raise BadInput(_all_over(answers))
    yield from _many_starts(answers) if answers.ranges else _one_start(answers)
    if (answers.ranks == UNKNOWN).any():
        yield _("Unknown: the positions go on beyond the search, and nothing within it decides.")
    yield from idle_move_notes(answers)
    if answers.ranges:
        yield ""
        yield start_map(answers)
        if answers.ranks.size > MOST_MAPPED:
            yield _("The map shows the first {count} starts; --json lists all.").format(count=MOST_MAPPED)


def _all_over(answers: Answers) -> str:
    if answers.ranges:
        text = _("every start with {ranges} is already over").format(ranges=_ranges(answers))
    else:
        text = _("every start is already over")
    if answers.where != 1:
        text += _(", or left out by --where")
    return f"{text}. {answers.game.describe_ending()}"


def _one_start(answers: Answers) -> Iterator[str]:
    yield verdict(answers)
    yield from first_moves(answers)
    for counting, ranks in answers.countings.items():
        if counting != answers.game.counting:
            other = set_name(label(int(ranks[0])))
            yield _("It is {label} with {counting}.").format(label=other, counting=_counting(counting))
    yield ""
    yield _rules(answers)


def _many_starts(answers: Answers) -> Iterator[RenderableType]:
    completeness = Completeness(answers)
    countings_differ = len(answers.countings) > 1
    yield from exam_answers(answers, completeness)
    if countings_differ:
        yield _("The two ways of counting moves give different answers here. The game's own way comes first.")
    yield ""
    yield _rules(answers)
    if answers.game.endless:
        summary = _("Starts that are not over: {count}, with {ranges} (as far as the search went).")
    else:
        summary = _("Starts that are not over: {count}, with {ranges}.")
    yield summary.format(count=answers.ranks.size, ranges=_ranges(answers))
    yield ""

    doubtful = {counting: completeness.doubtful(counting) for counting in answers.countings}
    for counting in answers.countings:
        if countings_differ:
            yield _("With {counting}").format(counting=_counting(counting))
            yield ""
        yield table(answers, counting, doubtful[counting])
        yield ""
    yield _("Wk: the first player forces a win by move k and no sooner. Lk: the second player does.")
    yield _("Unlucky: some first move lets the second player end the game and win.")
    if any(doubtful.values()):
        yield _("+ The range or the search cuts this set off, or may: only the sets with no + are proved complete.")


def _rules(answers: Answers) -> str:
    moves = [move.describe() for move in answers.game.moves]
    separator = "; " if any("," in move for move in moves) else ", "
    return _("Moves: {moves}.").format(moves=separator.join(moves)) + " " + answers.game.describe_ending()


def _counting(counting: str) -> str:
    if counting == "credited":
        return _('counting = "credited": a move that loses the game counts as a move of the winner')
    return _('counting = "own_moves": only the moves that the winner makes count')


def _ranges(answers: Answers) -> str:
    text = _("{name} from {low} to {high}")
    return ", ".join(
        text.format(name=name, low=span.start, high=span.stop - 1) for name, span in answers.ranges.items()
    )
