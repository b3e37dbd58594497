"""`export`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from ...hdl.errors import BadInput
from ..terminal.messages import progress, say
from .options import FILE, load_machine, takes_machine


@click.command()
@takes_machine
@click.argument("file", type=FILE)
@click.option("--name", metavar="NAME", help="The Verilog module's name.  [default: machine]")
def export(machine: str, settings: tuple[str, ...], file: Path, name: str | None) -> None:
    """Write the bare machine as Verilog (FILE.v), or a playable web page (FILE.html)."""
    from ...hdl.writing import OutputFile

    convert: Callable[..., str]
    if file.suffix.lower() == ".v":
        from ...boards.export import to_verilog

        convert = to_verilog if name is None else partial(to_verilog, name=name)
    elif file.suffix.lower() in (".html", ".htm"):
        from ..web import to_html

        if name is not None:
            raise BadInput("--name names a Verilog module, so it goes only with FILE.v")
        convert = to_html
    else:
        raise BadInput(f"cannot tell what to write to {file}; end its name in .v for Verilog, or .html for a page")
    loaded = load_machine(machine, settings)
    output = OutputFile(file, say)
    with progress() as step:
        text = convert(loaded, step)
    output.write_text(text)
    say(f"Wrote {file}")
