"""`solve`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...hdl.errors import BadInput, blaming
from ...hdl.language import _, speaking
from .options import language_option
from .speaking import SpeakingCommand

if TYPE_CHECKING:
    from ...hdl.heap_games.rules import Game


@click.command(cls=SpeakingCommand)
@click.argument("game", required=False)
@click.option("--moves", metavar="TEXT", help='Instead of a file: the moves, as "+1 +3 *2".')
@click.option("--end", metavar="TEXT", help='When the game ends, as ">=39".')
@click.option("--start", metavar="TEXT", help='The heaps, as "5, S".  [default: S]')
@click.option("--range", "ranges", multiple=True, metavar="S=LOW..HIGH", help="[default: S=1..inf]")
@click.option("--mover-wins-if", metavar="TEXT", help="Otherwise whoever ends the game loses.")
@click.option("--where", metavar="TEXT", default="True", help='Only these starts, as "K == 6".')
@click.option("--explain", "explained", metavar="START", help='Print the strategy from 23, or from "(8, 10)".')
@click.option("--table", "as_table", is_flag=True, help="With --explain: as the written exam's table of moves.")
@click.option("--json", "as_json", is_flag=True, help="Print a row for each start.")
@language_option
def solve(
    game: str | None,
    ranges: tuple[str, ...],
    where: str,
    explained: str | None,
    as_table: bool,
    as_json: bool,
    lang: str,
    **rules: str | None,
) -> None:
    """Answer the exam tasks on a heap game (GAME.toml)."""
    from ...hdl.heap_games import answers
    from ...hdl.heap_games.conditions import Scope
    from ..terminal import answers as reports
    from ..terminal.explanation import explain
    from ..terminal.rendering import show

    with speaking(lang):
        loaded = _load(game, {key: text for key, text in rules.items() if text is not None}, ranges)
        if explained is not None:
            if as_json:
                raise BadInput(_("--explain prints a tree; it does not go with --json"))
            show(explain(loaded, explained, as_table=as_table))
            return
        if as_table:
            raise BadInput(_("--table needs a start, as in --explain 23 --table"))
        with blaming("--where"):
            chosen = Scope(list(loaded.unknowns)).comparison(where)
        found = answers.solve(loaded, chosen)
        if as_json:
            click.echo(reports.as_json(found))
        else:
            show(reports.report(found))


def _load(file: str | None, rules: dict[str, str], ranges: tuple[str, ...]) -> "Game":
    """From a file, or from the command line's options."""
    from ...hdl.heap_games.rules import FIRST_GAME, game_of, read_game
    from ...hdl.heap_games.starts import ranges_of

    if file and (rules or ranges):
        raise BadInput(_("give a file or --moves and --end, not both; put a text that has spaces in quotes"))
    if file:
        return game_of(FIRST_GAME) if file == "heaps" else read_game(Path(file))
    if "moves" not in rules or "end" not in rules:
        raise BadInput(_('name a game\'s file, or give its rules, as in --moves "+1 +3 *2" --end ">=39"'))
    if not ranges and re.search("[Ss]", rules.get("start", "S")):
        ranges = ("S=1..inf",)
    return game_of({**rules, "range": ranges_of(ranges)})
