"""`solve --explain`: the strategy from one start, as a tree or as the written exam's table of moves."""

from collections.abc import Iterator

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.tree import Tree

from ...hdl.errors import BadInput
from ...hdl.heap_games.answers import Answers
from ...hdl.heap_games.ranks import DRAW, label
from ...hdl.heap_games.rules import Game
from ...hdl.heap_games.starts import one_start
from ...hdl.heap_games.strategy import MOST_PLIES, MOST_STEPS, Sequel, Step, Strategy, idle_moves
from ...hdl.language import _, pgettext
from .messages import printable
from .questions import first_moves, position_text, start_text, verdict
from .start_sets import set_name


def explain(game: Game, start: str, *, as_table: bool = False) -> Iterator[RenderableType]:
    answers = Answers(*one_start(game, start))
    if not answers.ranks.size:
        raise BadInput(_("the game is already over at the start {start}").format(start=start))
    strategy = Strategy(answers, merge=not as_table)
    yield verdict(answers)
    yield from first_moves(answers, most=None)
    yield ""
    if as_table:
        yield _table(answers, strategy)
    else:
        root = Tree(start_text(answers))
        _grow(root, strategy.steps)
        yield root
    yield ""
    yield _("A class is for the side to move: Wk wins in k moves, and Lk loses in k.")
    if strategy.is_cut_off:
        note = _("At each ... the strategy is cut off: the limit is {plies} moves deep, or {steps} in all.")
        yield note.format(plies=MOST_PLIES, steps=MOST_STEPS)
    yield from idle_move_notes(answers)


def idle_move_notes(answers: Answers) -> Iterator[str]:
    if not (answers.ranks == DRAW).any():
        return
    examples = {}  # A short move has one cure for all its heaps.
    for move, heaps in idle_moves(answers).items():
        examples[move.guarded or move.text] = move, heaps
    for move, heaps in examples.values():
        note = _("Draws come from a move that changes nothing: {move} at {heaps}.")
        yield note.format(move=move.describe(), heaps=position_text(heaps))
        if move.guarded:
            yield "  " + _("To forbid that, write it in a file as {moves}.").format(moves=move.guarded)
        else:
            yield "  " + _('To forbid that, give it a when, such as "a > 0".')


def _grow(branch: Tree, steps: list[Step]) -> None:
    for step in steps:
        mover = pgettext("player", "second") if step.ply % 2 else pgettext("player", "first")
        _grow(branch.add(f"{mover}: {_step_text(step)}"), step.replies)


def _step_text(step: Step) -> str:
    notes = {
        Sequel.WINS: _("ends the game and wins"),
        Sequel.LOSES: _("ends the game and loses"),
        Sequel.NO_REPLY: _("first has no move and loses") if step.ply % 2 else _("second has no move and loses"),
        Sequel.AS_ABOVE: _("{label}, as above"),
        Sequel.ALSO_WINS: _("{label}, also wins"),
        Sequel.CUT_OFF: "{label} ...",
    }
    option = step.option
    note = notes.get(step.sequel, "{label}").format(label=set_name(label(option.rank)))
    return printable(f"{option.describe()} -> {position_text(option.heaps)}  {note}")


def _table(answers: Answers, strategy: Strategy) -> Table:
    """A column for each move in turn, and a row for each way that the game can go."""
    followed = [step for step in strategy.steps if step.sequel is not Sequel.ALSO_WINS]
    rows = [row for step in followed for row in _rows(step)] or [[]]
    rank = int(answers.ranks[0])
    table = Table(box=box.SQUARE)
    table.add_column(pgettext("position", "Start"), overflow="fold")
    for ply in range(max(map(len, rows))):
        heading = _("Second player, move {number}") if ply % 2 else _("First player, move {number}")
        is_winner = rank >= 0 and ply % 2 == rank % 2
        scope = _("(by the strategy)") if is_winner else _("(all moves)")
        table.add_column(f"{heading.format(number=ply // 2 + 1)}\n{scope}", overflow="fold")
    for number, row in enumerate(rows):
        table.add_row("" if number else start_text(answers), *row)
    return table


def _rows(step: Step) -> list[list[str]]:
    """A move is written once, in the first of the rows that begin with it."""
    first, *rest = [row for reply in step.replies for row in _rows(reply)] or [[]]
    return [[_step_text(step), *first], *(["", *row] for row in rest)]
