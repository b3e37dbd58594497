"""`run`."""

import re
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import click

from ...hdl.errors import BadInput
from ...hdl.writing import warn
from ..terminal.messages import progress
from .build import DesignOptions
from .options import FILE, signals_option, takes_design

if TYPE_CHECKING:
    from ...sim import VirtualBoard

SEND_FROM_MS, SEND_GAP_MS = 10, 1
ESCAPE = re.compile(rb"\\(?:x(?P<hex>[0-9A-Fa-f]{2})|(?P<letter>.?))")
ESCAPES = {b"r": b"\r", b"n": b"\n", b"t": b"\t", b"e": b"\x1b", b"0": b"\0", b"\\": b"\\"}


class BoardOptions(DesignOptions):
    """Those that go straight to `VirtualBoard`."""

    board: str
    engine: str
    baud: int | None
    vcd: Path | None
    signals: tuple[str, ...]


def _levels(pins: tuple[str, ...]) -> dict[str, int]:
    levels = {}
    for pin in pins:
        name, _, level = (part.strip() for part in pin.rpartition("="))
        if not name or level not in ("0", "1"):
            raise BadInput(f"--pin takes NAME=0 or NAME=1, not {pin!r}")
        levels[name] = int(level)
    return levels


def _monitor_inputs(options: tuple[str, ...]) -> dict[str, str]:
    inputs = {}
    pairs = [pair for option in options for pair in option.split(",")]
    for pair in pairs:
        role, _, pins = (part.strip() for part in pair.partition("="))
        if not role or not pins:
            raise BadInput(f"--monitor takes INPUT=PIN, as in hsync=P1,vsync=P2,red=P3, not {pair!r}")
        inputs[role.lower()] = pins
    return inputs


def _unescaped(text: str) -> bytes:
    def byte(escape: re.Match[bytes]) -> bytes:
        if digits := escape["hex"]:
            return bytes([int(digits, 16)])
        letter = escape["letter"]
        if letter not in ESCAPES:
            raise BadInput(rf"--send knows \r, \n, \t, \e, \0, \\ and \xNN, but not \{letter.decode('latin-1')}")
        return ESCAPES[letter]

    return ESCAPE.sub(byte, text.encode(errors="surrogateescape"))


@click.command()
@takes_design
@click.option("--engine", default="rtl", metavar="rtl|gates", help="Run the source, or synthesise it first.")
@click.option("--baud", type=click.IntRange(min=1), help="Of the serial line.  [default: 115200, or a machine's own]")
@click.option("--pin", "pins", multiple=True, metavar="NAME=0|1", help="Hold an input at a level.")
@click.option("--vcd", type=FILE, help="Record the pins and the design's signals.")
@signals_option
@click.option("--pty", is_flag=True, help="Give the serial line to another program, and print its device.")
@click.option("--monitor", "video", multiple=True, metavar="INPUT=PIN,...", help="Name the syncs and colours.")
@click.option("--picture", type=FILE, help="At the end, save the monitor's last whole frame as PNG.")
@click.option("--ms", type=click.FloatRange(min=0), metavar="N", help="Run flat out for so long, print and stop.")
@click.option("--send", metavar="TEXT", help=r"With --ms: type this from 10 ms on. It takes \r and \xNN.")
@click.option("--json", "as_json", is_flag=True, help="With --ms: print the serial output and the pins as JSON.")
def run(
    files: tuple[str, ...],
    pins: tuple[str, ...],
    pty: bool,
    video: tuple[str, ...],
    picture: Path | None,
    ms: float | None,
    send: str | None,
    as_json: bool,
    **options: Unpack[BoardOptions],
) -> None:
    """Run Verilog, Amaranth or a bitstream on a virtual board. Ctrl-C quits."""
    from ...sim import VirtualBoard
    from ...sim.virtual_board.monitor import Monitor, picture_file
    from ..terminal import outcome
    from ..terminal.screen import has_terminal

    if ms is None and (send is not None or as_json):
        raise BadInput("--send and --json go with --ms, which says for how long to run")
    if ms is not None and not isfinite(ms):
        raise BadInput(f"--ms takes a number of milliseconds, not {ms}")
    if ms is not None and pty:
        raise BadInput("--pty runs in the wall clock's time until Ctrl-C, so it does not go with --ms")
    typed = _unescaped(send or "")
    monitor_inputs = _monitor_inputs(video)
    png = picture_file(picture) if picture else None
    with progress(quiet=True) as step:
        board = VirtualBoard(*files, pins=_levels(pins), progress=step, **options)
    with board:
        if ms is None and not pty and not has_terminal():
            raise BadInput("without a terminal to draw on, run needs --ms or --pty")
        monitor = Monitor(board, monitor_inputs) if png or monitor_inputs else None
        for notice in board.notices:
            warn(notice)
        if ms is None:
            from ..terminal.board import live

            live(board, pty=pty, monitor=monitor)
        else:
            _run_flat_out(board, ms, typed)
        if board.ended:
            warn(f"the run has ended: {board.ended}")
    if monitor and png:
        monitor.save(png)
    if as_json:
        click.echo(outcome.as_json(board))
    elif ms is not None:
        outcome.print_outcome(board)


def _run_flat_out(board: "VirtualBoard", ms: float, typed: bytes) -> None:
    if typed and not board.has_serial:
        warn("the design does not use the serial line, so --send does nothing")
    board.wait(min(ms, SEND_FROM_MS))
    board.send(typed, gap_ms=SEND_GAP_MS)
    board.wait(max(0, ms - SEND_FROM_MS))
