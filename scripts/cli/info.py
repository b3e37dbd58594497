"""`list`, `info` and `boards`."""

import click

from .options import load_machine, takes_machine


@click.command("list")
def list_machines() -> None:
    """Name the machines."""
    from ..terminal.describe import print_catalogue

    print_catalogue()


@click.command()
@takes_machine
def info(machine: str, settings: tuple[str, ...]) -> None:
    """Show a machine's rules, keys, options and indicators."""
    from ..terminal.describe import print_machine

    print_machine(load_machine(machine, settings))


@click.command()
def boards() -> None:
    """Name the boards."""
    from ..terminal.describe import print_boards

    print_boards()
