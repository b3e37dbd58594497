"""`flash`."""

from typing import Any

import click

from ..terminal.messages import progress
from .build import build_design
from .options import board_option, device_option, load_machine, takes_machine, takes_wiring


@click.command()
@takes_machine
@board_option
@takes_wiring
@device_option
def flash(machine: str, settings: tuple[str, ...], board: str, device: str | None, **panel: Any) -> None:
    """Build if needed, and program the board."""
    from ...boards.catalogue import find_board
    from ...boards.usb.flash import Programmer

    loaded = load_machine(machine, settings)
    programmer = Programmer(find_board(board), device)
    built = build_design(loaded, board, panel)
    with progress() as step:
        step("Programming")
        programmer.flash(built.bitstream)
    port = "--port auto" if device is None else "--port and its serial port"
    click.echo(f"Flashed. Play it with {port}, or in any serial terminal at {loaded.baud} baud.")
