"""`python -m igroteka.scripts.benchmark [NAME]...` prints Markdown tables."""

import click

from .boards import boards
from .commands import commands
from .engines import engines
from .gates import gates
from .heaps import heaps
from .relays import relays

BENCHMARKS = {it.__name__: it for it in (gates, engines, heaps, relays, commands, boards)}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
def main(names: tuple[str, ...]) -> None:
    """Run these benchmarks, or all of them."""
    for name in names or BENCHMARKS:
        click.echo(f"{name}: {BENCHMARKS[name].__doc__}\n")
        for number, row in enumerate(BENCHMARKS[name]()):
            click.echo(f"| {' | '.join(map(str, row))} |" + ("" if number else "\n" + "|---" * len(row) + "|"))
        click.echo()


main()
