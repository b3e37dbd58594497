"""`play`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TypedDict, Unpack

import click

from ...hdl.errors import BadInput
from .options import FILE, load_machine, signals_option, takes_machine


class EngineOptions(TypedDict):
    """What plays the machine and what is recorded, in a script and live alike."""

    engine: str
    port: str | None
    vcd: Path | None
    signals: tuple[str, ...]


@click.command()
@takes_machine
@click.option("--engine", default="rtl", metavar="rtl|gates", help="Simulate the source, or emulate the chip.")
@click.option("--port", metavar="DEVICE|auto", help="Play a flashed board instead.")
@click.option("--vcd", type=FILE, help="Record a waveform.")
@signals_option
@click.option("--diagram", type=FILE, help="Draw a scripted game's timing diagram, as SVG.")
@click.option("--keys", metavar="TEXT", help="Type these, print the last screen and stop.")
@click.option("--gap", type=click.IntRange(min=0), metavar="MS", help="Wait this long after each key, not until ready.")
@click.option("--json", "as_json", is_flag=True, help="Print the indicators at power-on and after each key.")
def play(
    machine: str,
    settings: tuple[str, ...],
    keys: str | None,
    gap: int | None,
    as_json: bool,
    diagram: Path | None,
    **options: Unpack[EngineOptions],
) -> None:
    """Play in the terminal. Ctrl-C quits."""
    from ..terminal import play

    loaded = load_machine(machine, settings)
    if keys is None:
        keys = _piped_keys()
    if keys is not None:
        click.echo(play.scripted(loaded, keys, gap, as_json, diagram=diagram, **options))
        return
    needs_script = as_json or gap is not None or diagram is not None
    can_draw = sys.stdout is not None and sys.stdout.isatty()
    if needs_script or not can_draw:
        raise BadInput("without a terminal to draw on, and with --json, --gap or --diagram, play needs --keys")
    play.live(loaded, **options)


def _piped_keys() -> str | None:
    """All of standard input, unless it is a terminal."""
    if sys.stdin is not None:
        with suppress(OSError):  # `nohup` leaves it open, but not for reading.
            return None if sys.stdin.isatty() else sys.stdin.buffer.read().decode("utf-8-sig", "replace")
    raise BadInput("standard input is closed, so there are no keys to read; give them with --keys")
