"""`flash`."""

from collections.abc import Sequence
from typing import Unpack

import click

from ..terminal.messages import progress, say
from .build import BuildOptions, summary
from .options import device_option, takes_design, takes_wiring


@click.command()
@takes_design
@takes_wiring
@device_option
def flash(files: Sequence[str], board: str, device: str | None, **options: Unpack[BuildOptions]) -> None:
    """Build if needed, and program the board. Takes what `build` takes, or a bitstream."""
    from ...boards.bitstream import read_bitstream
    from ...boards.catalogue import find_board
    from ...boards.toolchain.project import BitstreamProject, open_project
    from ...boards.usb.flash import Programmer

    with progress() as step:
        project = open_project(files, find_board(board), progress=step, **options)
    if isinstance(project, BitstreamProject):
        bitstream, baud = read_bitstream(project.path, project.board).binary, None
        programmer = Programmer(project.board, device)
    else:
        programmer = Programmer(project.board, device)  # First, so that its refusal need not wait for the build.
        with progress() as step:
            built = project.build()
        say(summary(built))
        bitstream, baud = built.bitstream, built.report["baud"]

    with progress() as step:
        step("Programming")
        programmer.flash(bitstream)
    if baud is None:
        say("Flashed.")
    else:
        port = "--port auto" if device is None else "--port and its serial port"
        say(f"Flashed. Play it with {port}, or in any serial terminal at {baud} baud.")
