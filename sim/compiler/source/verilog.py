"""Reads Verilog. Yosys parses it and settles its parameters, but optimises nothing, so its branches stay."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ....boards.toolchain.reading import ICE40_CELLS, VerilogSources, elaborate, rtlil_in, run_reader
from ....boards.toolchain.rtlil import top_module
from ....boards.toolchain.tools import Progress, quietly, scratch_folder
from ....boards.toolchain.verilog import read_commands
from .design import SourceDesign
from .lower import Oscillators, lower
from .rtlil import Module, parse

# The steps of Yosys's `proc` that leave a process's switches whole. `processes` and `registers` do the others.
TIDY = "proc_clean; proc_rmdead; proc_prune; proc_init; proc_arst; proc_rom; proc_memwr; proc_clean"


def read_verilog(
    files: Sequence[Path],
    oscillators: Oscillators,
    *,
    top: str | None = None,
    defines: Mapping[str, str | int] = {},
    parameters: Mapping[str, str | int] = {},
    latches: bool = False,
    progress: Progress = quietly,
) -> SourceDesign:
    """Included files and those of `$readmemh` are looked for in the current folder, and then beside the source.

    `oscillators` has the hertz of the ports that are free-running clocks, and `parameters` are the top module's.
    With `latches`, a combinational loop is a latch or a ring oscillator.
    """
    rtlil = elaborate(VerilogSources(Path.cwd(), files, top or "", defines, parameters), progress, then=TIDY)
    modules = parse(rtlil)
    return lower(
        modules, top_module(rtlil), oscillators, inits={}, is_heard=lambda cell: cell.type == "$print", latches=latches
    )


def with_verilog(rtlil: str, files: Mapping[str, str | bytes]) -> dict[str, Module]:
    """Amaranth's modules, and those that they use from the files that the design has added to its platform."""
    with scratch_folder({**files, "amaranth.il": rtlil}) as folder:
        script = f"{ICE40_CELLS}; {read_commands(files)}{TIDY}; write_rtlil -readable"
        return parse(rtlil_in(run_reader(["-q", "amaranth.il", "-p", script], folder, quietly)))
