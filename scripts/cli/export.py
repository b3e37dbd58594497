"""`export`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
from click.core import ParameterSource

from ...hdl.errors import BadInput
from ..terminal.messages import progress, say
from .options import FILE, language_option, load_machine, takes_machine

EVERY_MACHINE = "all"
Convert = Callable[[Callable[[str], None]], str]  # Makes the file's text, and tells its argument of each step.


@click.command()
@takes_machine
@click.argument("file", type=FILE)
@click.option("--name", metavar="NAME", help="The Verilog module's name.  [default: machine]")
@language_option
def export(machine: str, settings: tuple[str, ...], file: Path, name: str | None, lang: str) -> None:
    """Write the bare machine as Verilog (FILE.v), a playable web page (FILE.html), or its schematic (FILE.svg).

    `export all FILE.html` puts every machine on one page.
    """
    from ...hdl.writing import OutputFile

    suffix = file.suffix.lower()
    is_page = suffix in (".html", ".htm")
    if not is_page and suffix not in (".v", ".svg"):
        cure = "end its name in .v for Verilog, .html for a page, or .svg for a schematic"
        raise BadInput(f"cannot tell what to write to {file}; {cure}")
    if name is not None and suffix != ".v":
        raise BadInput("--name names a Verilog module, so it goes only with FILE.v")
    if suffix == ".v" and click.get_current_context().get_parameter_source("lang") is ParameterSource.COMMANDLINE:
        raise BadInput("--lang is the language of a page or a schematic, so it goes only with FILE.html or FILE.svg")
    if not is_page and machine.lower() == EVERY_MACHINE:
        raise BadInput("only a page can hold all the machines; name one, or end the file's name in .html")

    if is_page:
        convert = _page(machine, settings, lang)
    elif suffix == ".svg":
        convert = _schematic(machine, settings, lang)
    else:
        convert = _verilog(machine, settings, name)
    output = OutputFile(file, say)
    with progress() as step:
        text = convert(step)
    output.write_text(text)
    say(f"Wrote {file}")


def _verilog(machine: str, settings: tuple[str, ...], name: str | None) -> Convert:
    from ...boards.export import to_verilog

    loaded = load_machine(machine, settings)
    return partial(to_verilog, loaded) if name is None else partial(to_verilog, loaded, name=name)


def _schematic(machine: str, settings: tuple[str, ...], language: str) -> Convert:
    from ...hdl.language import speaking
    from ...hdl.machines import CATALOGUE, machine_class
    from ...hdl.panel.phrase import translated
    from ...hdl.relays.drawing import has_schematic, schematic_of
    from ...hdl.relays.schematic import render

    schematic = schematic_of(load_machine(machine, settings))
    if schematic is None:
        drawn = ", ".join(name for name in CATALOGUE if has_schematic(machine_class(name)))
        raise BadInput(f"{machine} has no schematic; these have one: {drawn} and any .relay file")

    def convert(step: Callable[[str], None]) -> str:
        with speaking(language):
            return render(schematic.sheet(translated))

    return convert


def _page(machine: str, settings: tuple[str, ...], language: str) -> Convert:
    from ...hdl.machines import CATALOGUE
    from ..web import shelf_to_html, to_html

    if machine.lower() != EVERY_MACHINE:
        return partial(to_html, load_machine(machine, settings), language=language)
    if settings:
        raise BadInput("--set gives an option to one machine, so it does not go with all")
    machines = {name: load_machine(name, ()) for name in CATALOGUE}
    return partial(shelf_to_html, machines, language=language)
