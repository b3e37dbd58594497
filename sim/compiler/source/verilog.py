"""Reads Verilog. Yosys parses it and settles its parameters, but optimises nothing, so its branches stay."""

from collections.abc import Mapping

from ....boards.toolchain.tools import quietly, run_tool, workshop
from ....boards.toolchain.verilog import read_commands

# The steps of Yosys's `proc` that leave a process's switches whole.
TIDY = "proc_clean; proc_rmdead; proc_prune; proc_init; proc_arst; proc_rom; proc_memwr; proc_clean"


def with_verilog(rtlil: str, files: Mapping[str, str | bytes]) -> str:
    """Amaranth's RTLIL, joined with the modules in the files that the design has added to its platform."""
    script = f"{read_commands(files)}; read_rtlil design.il; hierarchy -top top; {TIDY}; write_rtlil joined.il"
    with workshop({**files, "design.il": rtlil}) as folder:
        run_tool(["yosys", "-q", "-p", script], folder, quietly, "Reading Verilog")
        return (folder / "joined.il").read_text(encoding="utf-8", errors="replace")


def read_verilog() -> None:
    pass
