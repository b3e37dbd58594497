"""The arguments and options that several commands share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...hdl.errors import BadInput
from ...hdl.language import LANGUAGES, system_language

if TYPE_CHECKING:
    from ...hdl.panel import Machine

FOLDER = click.Path(path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)


def takes_machine(command: Callable[..., None]) -> Callable[..., None]:
    settings = click.option(
        "--set", "settings", multiple=True, metavar="NAME=VALUE", help="Set an option of the machine."
    )
    return click.argument("machine")(settings(command))


board_option = click.option("--board", default="icestick", show_default=True, help="See `igroteka boards`.")
signals_option = click.option(
    "--signals", multiple=True, metavar="PATTERN", help="With --vcd: record the signals that match, such as 'relay*'."
)
language_option = click.option(
    "--lang", type=click.Choice(LANGUAGES), default=system_language, help="English or Russian.  [default: the locale's]"
)
device_option = click.option("--device", metavar="PORT", help="Which of several boards: its serial port or number.")


def takes_design(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `board`, and `files`, `pcf`, `top`, `defines` and `settings` for `open_project`."""
    parameters = [
        click.argument("files", nargs=-1, required=True, metavar="FILE..."),
        board_option,
        click.option("--pcf", type=FILE, help="The pin file. By default, the one beside the Verilog."),
        click.option("--top", metavar="NAME", help="The top module. By default, the one that no other uses."),
        click.option(
            "-D",
            "defines",
            multiple=True,
            metavar="NAME[=VALUE]",
            callback=lambda _context, _option, defines: _read_defines(defines),
            help="Define a Verilog macro.",
        ),
        click.option(
            "--set",
            "settings",
            multiple=True,
            metavar="NAME=VALUE",
            callback=lambda _context, _option, settings: _read_settings(settings),
            help="Set a parameter of the design, or an option of the machine.",
        ),
    ]
    for parameter in reversed(parameters):
        command = parameter(command)
    return command


def takes_wiring(command: Callable[..., None]) -> Callable[..., None]:
    wiring = click.option("--wiring", default="none", metavar="direct|shift", help="Add real lamps and switches.")
    return wiring(
        click.option("--lamp-test", is_flag=True, help="Walk the lamps and show the switches instead.")(command)
    )


def load_machine(name: str, settings: tuple[str, ...]) -> "Machine":
    from ...hdl.load import load

    return load(name, _read_settings(settings))


def _read_settings(settings: Iterable[str]) -> dict[str, str]:
    values = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise BadInput(f"--set takes name=value, not {setting!r}")
        values[name.strip()] = value.strip()
    return values


def _read_defines(defines: Iterable[str]) -> dict[str, str]:
    parts = (define.partition("=") for define in defines)
    return {name: value if equals else "1" for name, equals, value in parts}
