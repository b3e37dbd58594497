"""The arguments and options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...hdl.errors import BadInput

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
device_option = click.option("--device", metavar="PORT", help="Which of several boards: its serial port or number.")


def takes_wiring(command: Callable[..., None]) -> Callable[..., None]:
    wiring = click.option("--wiring", default="none", metavar="direct|shift", help="Add real lamps and switches.")
    return wiring(
        click.option("--lamp-test", is_flag=True, help="Walk the lamps and show the switches instead.")(command)
    )


def load_machine(name: str, settings: tuple[str, ...]) -> "Machine":
    from ...hdl.load import load

    options = {}
    for setting in settings:
        option, equals, value = setting.partition("=")
        if not equals:
            raise BadInput(f"--set takes name=value, not {setting!r}")
        options[option.strip().lower().replace("-", "_")] = value.strip()
    return load(name, options)
