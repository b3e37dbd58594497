"""What `list`, `info`, `boards` and `prove` print."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Table

from ...boards.catalogue import BOARDS, Board
from ...boards.wiring.pinmap import header_pins
from ...hdl.machines import CATALOGUE, machine_class
from ...hdl.panel import Machine
from ...hdl.panel.options import allowed
from .messages import printable

if TYPE_CHECKING:
    from ...sim.proof import Report, Verdict


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, pad_edge=False, padding=(0, 2))
    for number, heading in enumerate(headings):
        table.add_column(heading, style=None if number else "green", overflow="fold")
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    if table.row_count:
        console().print(table)
        print()


def console() -> Console:
    """Prints text as it is: a user's brackets and colons are not markup."""
    return Console(markup=False, emoji=False, highlight=False)


def print_catalogue() -> None:
    print_table(["machine", "game"], ((name, machine_class(name)().panel.summary) for name in CATALOGUE))


def print_machine(machine: Machine) -> None:
    panel, options = machine.panel, machine.options
    console().print(panel.title, style="bold", end="\n\n")
    for paragraph in panel.rules.split("\n\n"):
        console().print(printable(" ".join(paragraph.split())), end="\n\n")
    print_table(["key", "does"], panel.legend().items())
    settings = [
        (option.name, getattr(options, option.name), allowed(option), option.metadata.get("about", ""))
        for option in fields(options)
    ]
    print_table(["option", "now", "takes", "meaning"], settings)
    kinds: dict[str, list[str]] = {}
    for name, indicator in panel.indicators.items():
        kinds.setdefault(indicator.describe(), []).append(name)
    print_table(["indicator", "shows"], ((" ".join(names), kind) for kind, names in kinds.items()))
    for heading, *rows in machine.tables():
        print_table(list(map(str, heading)), rows)


def print_verdicts(report: "Report", replay_command: Callable[["Verdict"], str]) -> None:
    colours = {"proved": "green", "false": "red", "undecided": "yellow", "finding": "cyan"}
    for verdict in [*report.verdicts, *report.findings]:
        waveform = f"see {verdict.vcd}" if verdict.vcd else ""
        line = "; ".join(filter(None, [verdict.claim, verdict.remark, waveform]))
        console().print(f"{verdict.outcome:11}", style=colours[verdict.outcome], end="")
        print(printable(line))
        if command := replay_command(verdict):
            print(printable(f"  replay:  {command}"))


def print_boards() -> None:
    def row(board: Board) -> list[object]:
        platform = board.platform()
        programmers = " or ".join(tool.name for tool in board.programmers)
        family = board.family.name + (f", extra {board.family.extra}" if board.family.extra else "")
        return [board.name, family, f"{platform.default_clk_frequency / 1e6:g}", len(header_pins(board)), programmers]

    print_table(["board", "chip", "MHz", "pins", "programmer"], map(row, BOARDS.values()))
