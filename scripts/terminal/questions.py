"""The answers to a heap game in the exam's own words."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from ...hdl.heap_games.answers import Answers
from ...hdl.heap_games.completeness import Completeness
from ...hdl.heap_games.graph import HUGE
from ...hdl.heap_games.ranks import DRAW, UNKNOWN, label
from ...hdl.heap_games.strategy import options, winning
from ...hdl.language import _, ngettext
from .start_sets import listed, totals, varying

MOST_FIRST_MOVES = 100


def exam_answers(answers: Answers, completeness: Completeness) -> Iterator[str]:
    """A sentence for each usual question of tasks 19 to 21."""
    questions = {
        "L1": _("Task 19. The first player cannot win in one move, and the second then wins in one: {answer}."),
        "unlucky": _("Task 19, other wording. The second player wins in one move after a bad first move: {answer}."),
        "W2": _("Task 20. The first player cannot win in one move, but wins in two against any reply: {answer}."),
        "L2": _("Task 21. The second player wins in one or two moves, but cannot be sure to in one: {answer}."),
    }
    for name, question in questions.items():
        is_complete = completeness.is_complete(name, answers.game.counting)
        yield question.format(answer=_answer(answers, name, is_complete))


def _answer(answers: Answers, name: str, is_complete: bool) -> str:
    names, values = varying(answers)
    members = values[:, answers.members(name, answers.game.counting)]
    count = members.shape[1]
    unknown = names[0] if len(names) == 1 else f"({','.join(names)})"
    if not count and is_complete:
        return _("there is no such {unknown}").format(unknown=unknown)
    if not count:
        return _("no such {unknown} was found, but there may be some").format(unknown=unknown)

    text = f"{unknown} = {listed(members, ', ')}"
    if count > 2:
        if is_complete:
            figures = ngettext("{count} value", "{count} values", count)
        else:
            figures = ngettext("{count} value found", "{count} values found", count)
        if len(names) == 1:
            figures += _(", of which the least is {least} and the greatest {greatest}")
        else:
            figures += _(", of which the least sum is {least} and the greatest {greatest}")
        sums = totals(members)
        text += f" ({figures.format(count=count, least=sums.min(), greatest=sums.max())})"
    return text if is_complete else _("{answer}, and there may be others").format(answer=text)


def position_text(heaps: Sequence[int]) -> str:
    """A heap that would fill the screen is given by its order of magnitude."""
    texts = [str(heap) if abs(heap) <= HUGE else f"{Decimal(heap):.3e}" for heap in heaps]
    return f"({', '.join(texts)})"


def start_text(answers: Answers) -> str:
    return position_text(answers.graph.heaps[:, answers.graph.starts[0]].tolist())


def verdict(answers: Answers) -> str:
    """Who wins from the first start."""
    rank = int(answers.ranks[0])
    moves = rank // 2
    if rank == DRAW:
        text = _("{start} is a draw: neither player can force a win.")
    elif rank == UNKNOWN:
        text = _("{start} is unknown: neither player has a known win.")
    elif rank % 2 == 0:
        text = ngettext(
            "{start} is {label}: the first player wins in {count} move.",
            "{start} is {label}: the first player wins in {count} moves.",
            moves,
        )
    elif moves:
        text = ngettext(
            "{start} is {label}: the second player wins in {count} move.",
            "{start} is {label}: the second player wins in {count} moves.",
            moves,
        )
    else:
        text = _("{start} is {label}: the second player wins without making a move.")
    return text.format(start=start_text(answers), label=label(rank), count=moves)


def first_moves(answers: Answers, most: int | None = MOST_FIRST_MOVES) -> Iterator[str]:
    """The winning moves from the first start, quickest first."""
    moves = options(answers, int(answers.graph.starts[0]))
    wins = winning(moves)
    if not wins:
        if answers.ranks[0] != UNKNOWN:
            yield _("No first move wins.")
        return
    texts = [f"{option.describe()} -> {position_text(option.heaps)}" for option in wins[:most]]
    sentence = _("The winning first move: {moves}.") if len(wins) == 1 else _("The winning first moves: {moves}.")
    if any(option.rank == UNKNOWN for option in moves):
        sentence = _("Winning first moves found: {moves}. The search is cut off, so there may be others.")
    if len(texts) < len(wins):
        texts.append(_("and {count} more, which --explain lists").format(count=len(wins) - len(texts)))
    yield sentence.format(moves="; ".join(texts))
