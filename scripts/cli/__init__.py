"""The `igroteka` command. Each subcommand imports what it uses, so that `--help` starts at once."""

import logging
import signal
import sys

import click

from ..terminal.messages import Warnings, complain, explain
from .build import build
from .doctor import doctor
from .export import export
from .flash import flash
from .info import boards, info, list_machines
from .play import play
from .prove import prove
from .run import run
from .solve import solve

COMMANDS = [list_machines, info, play, run, build, flash, export, prove, solve, boards, doctor]


@click.group(commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="igroteka")
def igroteka() -> None:
    """Game-playing automata as FPGA logic. Try: igroteka play knight

    MACHINE is a name from `igroteka list`, a heap game (.toml), a relay circuit (.relay), or file.py:Class.
    """


def _unwind_on_signals() -> None:
    """Exits by an exception, which restores the terminal and removes temporary folders."""
    for name in ("SIGTERM", "SIGHUP", "SIGQUIT"):
        number = getattr(signal, name, None)  # Windows has only the first.
        if number and signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, lambda received, _frame: sys.exit(128 + received))


def main() -> None:
    _unwind_on_signals()
    logging.getLogger("igroteka").addHandler(Warnings())
    try:
        sys.exit(igroteka(standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        sys.exit(130)
    except Exception as error:
        message, status = explain(error)
        complain(message)
        sys.exit(status)
