"""`export`."""

from pathlib import Path

import click

from ...hdl.errors import BadInput
from ..terminal.messages import progress, say
from .options import FILE, load_machine, takes_machine


@click.command()
@takes_machine
@click.argument("file", type=FILE)
def export(machine: str, settings: tuple[str, ...], file: Path) -> None:
    """Write the bare machine as Verilog (FILE.v), or a playable web page (FILE.html)."""
    from ...hdl.writing import OutputFile

    if file.suffix.lower() == ".v":
        from ...boards.toolchain.verilog import to_verilog as convert
    elif file.suffix.lower() in (".html", ".htm"):
        from ..web import to_html as convert
    else:
        raise BadInput(f"cannot tell what to write to {file}; end its name in .v for Verilog, or .html for a page")
    loaded = load_machine(machine, settings)
    output = OutputFile(file, say)
    with progress() as step:
        text = convert(loaded, step)
    output.write_text(text)
    say(f"Wrote {file}")
