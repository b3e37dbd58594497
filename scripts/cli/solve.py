"""`solve`."""

import click

from ...hdl.errors import BadInput, blaming


@click.command()
@click.argument("game", required=False)
@click.option("--moves", metavar="TEXT", help='Instead of a file: the moves, as "+1 +3 *2".')
@click.option("--end", metavar="TEXT", help='When the game ends, as ">=39".')
@click.option("--start", metavar="TEXT", help='The heaps, as "5, S".  [default: S]')
@click.option("--range", "ranges", multiple=True, metavar="S=LOW..HIGH", help="[default: S=1..inf]")
@click.option("--mover-wins-if", metavar="TEXT", help="Otherwise whoever ends the game loses.")
@click.option("--where", metavar="TEXT", default="True", help='Only these starts, as "K == 6".')
@click.option("--explain", "explained", metavar="START", help='Print the strategy from 23, or from "(8, 10)".')
@click.option("--json", "as_json", is_flag=True, help="Print a row for each start.")
def solve(
    game: str | None, ranges: tuple[str, ...], where: str, explained: str | None, as_json: bool, **rules: object
) -> None:
    """Answer the exam tasks on a heap game (GAME.toml)."""
    from ...hdl.heap_games import answers
    from ...hdl.heap_games.conditions import Scope
    from ..terminal import answers as shown

    loaded = shown.game_from(game, rules, ranges)
    if explained is not None:
        if as_json:
            raise BadInput("--explain prints a tree; it does not go with --json")
        click.echo("\n".join(shown.explain(loaded, explained)))
        return
    with blaming("--where"):
        chosen = Scope(list(loaded.unknowns)).comparison(where)
    found = answers.solve(loaded, chosen)
    click.echo(shown.as_json(found) if as_json else "\n".join(shown.report(found)))
