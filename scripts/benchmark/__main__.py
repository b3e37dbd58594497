"""`python -m igroteka.scripts.benchmark [NAME]...` prints Markdown tables."""

from collections.abc import Callable
from pathlib import Path

import click

from ...hdl.errors import BadInput, Failure
from .boards import boards
from .commands import commands
from .designs import designs
from .engines import engines
from .folder import SAMPLES
from .gates import gates
from .heaps import heaps
from .measure import Rows
from .pages import pages
from .relays import relays
from .schematics import schematics
from .waves import waves

BENCHMARKS: dict[str, Callable[[], Rows]] = {
    benchmark.__name__: benchmark
    for benchmark in (designs, gates, engines, waves, heaps, relays, schematics, commands, boards, pages)
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
@click.option(
    "--folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=SAMPLES,
    help="For `designs`: a folder of designs, each with a design.json.",
)
@click.option("--only", metavar="NAME", multiple=True, help="For `designs`: just this one. May be repeated.")
def main(names: tuple[str, ...], folder: Path, only: tuple[str, ...]) -> None:
    """Run these benchmarks, or all of them."""
    try:
        for name in names or BENCHMARKS:
            click.echo(f"{name}: {BENCHMARKS[name].__doc__}\n")
            print_table(designs(folder, only) if name == "designs" else BENCHMARKS[name]())
    except BadInput as error:
        raise click.UsageError(str(error)) from None
    except Failure as error:
        raise click.ClickException(str(error)) from None


def print_table(rows: Rows) -> None:
    for number, row in enumerate(rows):
        click.echo(f"| {' | '.join(map(str, row))} |")
        if number == 0:
            click.echo("|---" * len(row) + "|")
    click.echo()


main()
