"""`build`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

import click

from ...hdl.errors import BadInput
from ..terminal.messages import WRONG_CALL, explain, progress, say
from .options import FOLDER, takes_design, takes_wiring

if TYPE_CHECKING:
    from ...boards.toolchain.layout import Build


class DesignOptions(TypedDict):
    """What `takes_design` gives a command, besides `files` and `board`."""

    pcf: Path | None
    top: str | None
    defines: dict[str, str]
    settings: dict[str, str]


class BuildOptions(DesignOptions):
    """With those of `takes_wiring`."""

    wiring: str
    lamp_test: bool


def summary(built: "Build") -> str:
    parts = ["{board}: {logic_cells} of {logic_cells_available} logic cells", "{brams} of {brams_available} block RAMs"]
    if built.report["fmax_mhz"] is not None:
        parts.append("Fmax {fmax_mhz:.1f} MHz (clock {clock_mhz:g} MHz)")
    if built.from_cache:
        parts.append("from the cache")
    return ", ".join(parts).format(**built.report)


@click.command()
@takes_design
@takes_wiring
@click.option("--out", type=FOLDER, default="build", show_default=True, help="Where to write.")
def build(files: Sequence[str], board: str, out: Path, **options: Unpack[BuildOptions]) -> None:
    """Build a bitstream from a MACHINE, Verilog files or file.py:Class."""
    from ...boards.catalogue import find_board
    from ...boards.toolchain.output import OutputFolder
    from ...boards.toolchain.project import BitstreamProject, VerilogProject, open_project

    folder = OutputFolder(out, say)
    try:
        with progress() as step:
            project = open_project(files, find_board(board), progress=step, **options)
            if isinstance(project, BitstreamProject):
                raise BadInput(f"{project.path} is built already; give it to `igroteka flash` or `igroteka run`")
            if isinstance(project, VerilogProject):
                project.check()  # A mistake in the source is a wrong call, which leaves the last build.
                folder.clear(names=[])  # Its own files may well be top.v and top.pcf, which it does not write.
            else:
                folder.clear()
            built = project.build()
    except Exception as error:
        _, status = explain(error)
        if status != WRONG_CALL:  # Work can fail before the tools run, too.
            folder.clear(names=[])
        raise
    say(summary(built))
    folder.publish(built)
    say(f"Wrote {', '.join(built.files)} and report.json to {out}")
