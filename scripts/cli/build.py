"""`build`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..terminal.messages import WRONG_CALL, explain, progress, say
from .options import FOLDER, board_option, load_machine, takes_machine, takes_wiring

if TYPE_CHECKING:
    from ...boards.toolchain.build import Build
    from ...hdl.panel import Machine


def build_design(
    machine: "Machine", board: str, panel: dict[str, Any], on_accepted: Callable[[], None] = lambda: None
) -> "Build":
    """`on_accepted` is called once the board and the options have proved right, before the tools run."""
    from ...boards.catalogue import find_board
    from ...boards.toolchain.build import Design

    with progress() as step:
        design = Design(machine, find_board(board), step, **panel)
        on_accepted()
        built = design.build()
    click.echo(
        "{board}: {logic_cells} of {logic_cells_available} logic cells, {brams} of {brams_available} block RAMs, "
        "Fmax {fmax_mhz:.1f} MHz (clock {clock_mhz:g} MHz)".format(**built.report)
        + (", from the cache" if built.from_cache else "")
    )
    return built


@click.command()
@takes_machine
@board_option
@takes_wiring
@click.option("--out", type=FOLDER, default="build", show_default=True, help="Where to write.")
def build(machine: str, settings: tuple[str, ...], board: str, out: Path, **panel: Any) -> None:
    """Build a bitstream."""
    from ...boards.toolchain.output import OutputFolder

    folder = OutputFolder(out, say)
    try:
        built = build_design(load_machine(machine, settings), board, panel, folder.clear)
    except Exception as error:
        _, status = explain(error)
        if status != WRONG_CALL:  # Work can fail before the tools run, too.
            folder.clear()
        raise
    folder.publish(built)
    say(f"Wrote {', '.join(built.files)} and report.json to {out}")
