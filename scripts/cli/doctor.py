"""`doctor`."""

import click

from ...hdl.errors import Failure
from ..terminal.messages import printable
from .options import board_option, device_option


@click.command()
@board_option
@device_option
def doctor(board: str, device: str | None) -> None:
    """Say what stands between this computer and a flashed board."""
    from ...boards.catalogue import find_board
    from ...boards.usb.doctor import examine

    findings = list(examine(find_board(board), device))
    for fine, text in findings:
        verdict = click.style("ok       ", fg="green") if fine else click.style("problem  ", fg="red")
        click.echo(verdict + printable(text))
    if not all(finding.fine for finding in findings):
        raise Failure(f"the {board} cannot be flashed yet; see the problems above")
