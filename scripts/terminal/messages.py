"""What the command line says while it works, and when it cannot."""

import logging
import sys
import sysconfig
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from ...hdl.errors import BadInput, Failure

FAILED, WRONG_CALL = 1, 2  # Exit statuses.


def printable(text: str) -> str:
    """A user's text with nothing in it that a terminal would obey."""
    return "".join(map(_escaped, text))


def _escaped(char: str) -> str:
    if char.isprintable() or char == "\n":
        return char
    return char.encode("unicode_escape").decode()


def say(text: str) -> None:
    click.echo(printable(text))


def complain(text: str) -> None:
    click.echo(f"igroteka: {printable(text)}", err=True)


class Warnings(logging.Handler):
    """Shows what the library logs, on standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):  # The terminal may have gone.
            complain(record.getMessage())


@contextmanager
def progress(*, quiet: bool = False) -> Iterator[Callable[[str], None]]:
    """Reports the steps of a long job: as a spinner on a terminal, otherwise a line each on standard output.

    A `quiet` job's output is data, so it gets the spinner or nothing.
    """
    if sys.stderr and sys.stderr.isatty():
        from rich.console import Console

        status = Console(stderr=True).status("")

        def spin(step: str) -> None:
            status.update(step)
            status.start()

        try:
            yield spin
        finally:
            status.stop()
    else:
        said = []

        def announce(step: str) -> None:
            if step not in said and not quiet:
                said.append(step)
                click.echo(f"{step}...")

        yield announce


def explain(error: Exception) -> tuple[str, int]:
    """One message for any error, and the exit status."""
    warnings.simplefilter("ignore")  # Amaranth would go on to complain of each half-built part.
    if isinstance(error, click.ClickException):
        return error.format_message(), error.exit_code
    if isinstance(error, Failure):
        return str(error), FAILED
    place = _place_in_users_code(error)
    if isinstance(error, BadInput):
        return f"{place}{error}", WRONG_CALL
    if place:
        return f"{place}{type(error).__name__}: {getattr(error, 'msg', None) or error}", WRONG_CALL
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}", WRONG_CALL
    return f"{type(error).__name__}: {error}", FAILED


def _place_in_users_code(error: Exception) -> str:
    """The innermost line of the traceback that is neither ours nor a library's, as the start of a message."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}:{error.lineno}: "
    libraries = [sysconfig.get_path(name) for name in ("stdlib", "purelib")]
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        path = frame.f_code.co_filename
        is_ours = frame.f_globals.get("__name__", "").startswith("igroteka.")
        is_library = path.startswith(tuple(libraries))
        if not is_ours and not is_library and Path(path).is_file():
            return f"{path}:{line}: "
    return ""
