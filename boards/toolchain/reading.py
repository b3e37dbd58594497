"""Yosys's reading of a user's Verilog, which emulation and synthesis both start from.

The result is RTLIL, Yosys's own language, with the parameters settled and nothing optimised. All that the Verilog
includes or reads with `$readmemh` is in that text, so a cache that is keyed by it misses no change.
"""

import codecs
import os
import re
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...hdl.errors import BadInput, suggest
from .outline import Outline, check_defparams, only_top, read_outlines
from .rtlil import check_parameters
from .tools import Progress, ToolFailure, quietly, run_tool, scratch_folder

# Only their ports, which an array of instances or a connection by position needs.
ICE40_CELLS = "read_verilog -lib -nowb -nooverwrite -DNO_ICE40_DEFAULT_ASSIGNMENTS +/ice40/cells_sim.v"
# Wrappers often give a PLL the parameters of the other kinds of PLL too, which Yosys rejects. At their defaults they
# say nothing, and can go.
PLL_DEFAULTS = {"PLLOUT_SELECT": "=GENCLK", "ENABLE_ICEGATE": "<1"}
DROP_PLL_DEFAULTS = "; ".join(
    f"setparam -unset {name}{port} t:SB_PLL40_* r:{name}{port}{is_default} %i"
    for name, is_default in PLL_DEFAULTS.items()
    for port in ("", "_PORTA", "_PORTB")
)
# The emulator takes one flat module.
FLATTEN_ALL = "setattr -unset keep_hierarchy; setattr -mod -unset keep_hierarchy"
HOLDER = "parameters$holder"
LONGEST_READING_S = 60  # Yosys unrolls loops, and never notices that one is endless.
REDEFINITION = re.compile(r"Re-definition of module `(?:\$abstract)?\\(\S+)'!")
DEFINED_TWICE = r"the module \1 is defined twice; name only one file that has it, and none that another includes"
NUMBER = r"-?([0-9][0-9_]*(\.[0-9]+)?([eE][-+]?[0-9]+)?|[0-9]*'[sS]?[bodhBODH][0-9a-fA-F_]+)"


class VerilogNumber(str):
    """Text that `NUMBER` matches, such as 8'hff or 12e6. It has a width or a type that an `int` would lose."""


@dataclass(frozen=True)
class VerilogSources:
    """Includes and `$readmemh` files are looked for in `folder`, and beside the file that names them."""

    folder: Path
    files: Sequence[Path]  # Absolute, or relative to `folder`.
    top: str = ""  # Empty for the one module that no other uses.
    defines: Mapping[str, str | int] = field(default_factory=dict)
    parameters: Mapping[str, int | str] = field(default_factory=dict)  # Of the top module.


def elaborate(sources: VerilogSources, progress: Progress = quietly, then: str = "") -> str:
    """The top module, which is marked so, and all that it uses. `then` is commands for Yosys to run on them."""
    for name in [*sources.defines, *sources.parameters, *filter(None, [sources.top])]:
        if not re.fullmatch(r"[A-Za-z_][\w$]*", name, re.ASCII):
            raise BadInput(f"{name!r} is not a Verilog name")
    top = _checked_top(sources, progress)

    # Through an instance, because Yosys's own way to set a parameter loses its sign.
    settings = ", ".join(f".{name}({verilog_literal(value)})" for name, value in sources.parameters.items())
    holder = f"module {HOLDER}; \\{top} {f'#({settings})' if settings else ''} top(); endmodule"
    choose_top = f"hierarchy -top {HOLDER}; setattr -mod -set top 1 {HOLDER}/top %M; delete {HOLDER}"
    commands = [ICE40_CELLS, choose_top, DROP_PLL_DEFAULTS, then, "write_rtlil -readable"]
    try:
        rtlil = rtlil_in(_read(sources, progress, holder=holder, commands=commands))
    except BadInput:
        _check_names(_outlines(sources, progress), top, sources.parameters)
        raise
    if "attribute \\top 1" not in rtlil:
        _check_names(_outlines(sources, progress), top, sources.parameters)
    check_parameters(rtlil)
    return rtlil


def parameter_value(setting: object) -> int | str:
    """Text becomes the number that it spells, unless it is in quotation marks."""
    if isinstance(setting, int):
        return int(setting)
    text = str(setting)
    if re.fullmatch(r"-?[0-9][0-9_]*", text):
        return int(text.replace("_", ""))
    if re.fullmatch(r"-?0(x[0-9a-f]+|b[01]+)", text, re.IGNORECASE):
        return int(text, 0)
    if re.fullmatch(NUMBER, text):
        return VerilogNumber(text)
    quoted = re.fullmatch(r'"(.*)"', text)
    return quoted[1] if quoted else text


def verilog_literal(value: int | str) -> str:
    """A string's punctuation is escaped, so that nothing in it can be taken for code."""
    if isinstance(value, VerilogNumber):
        return value
    if isinstance(value, str):
        escaped = re.sub(rb"[^\w.]", lambda character: b"\\%03o" % ord(character[0]), value.encode())
        return f'"{escaped.decode()}"'
    width = max(32, value.bit_length() + 1)  # As a plain number in Verilog is.
    return f"{width}'sh{value % (1 << width):x}"


def run_reader(arguments: Sequence[str], folder: Path, progress: Progress) -> str:
    """Yosys's output, for a job in which any error is the Verilog's."""
    try:
        return run_tool(["yosys", *arguments], folder, progress, "Reading Verilog", LONGEST_READING_S)
    except subprocess.TimeoutExpired:
        raise BadInput(f"the Verilog was not read in {LONGEST_READING_S} s; look for a loop that never ends") from None
    except ToolFailure as failure:
        if error := re.search(r"^(.*)ERROR: ?(.*)", failure.log, re.MULTILINE):
            raise BadInput(error[1] + REDEFINITION.sub(DEFINED_TWICE, error[2])) from None
        raise


def rtlil_in(output: str) -> str:
    """Warnings come before it."""
    return output[output.index("# Generated by Yosys") :]


def _checked_top(sources: VerilogSources, progress: Progress) -> str:
    """Outlines take a run of Yosys, which is saved if there is nothing to find."""
    if sources.top and not any(b"defparam" in path.read_bytes() for path in _paths(sources)):
        return sources.top
    modules = _outlines(sources, progress)
    top = sources.top or only_top(modules, [_relative(path, sources.folder) for path in _paths(sources)])
    check_defparams(modules, top)
    return top


def _outlines(sources: VerilogSources, progress: Progress) -> dict[str, Outline]:
    return read_outlines(_read(sources, progress, dump=True))


def _check_names(modules: Mapping[str, Outline], top: str, parameters: Iterable[str]) -> None:
    if top not in modules:
        raise BadInput(f"the Verilog has no module {top}; {suggest(top, modules)}")
    module = modules[top]
    for name in parameters:
        if name not in module.parameters:
            raise BadInput(f"{module.place}: {top} has no parameter {name}; {suggest(name, module.parameters)}")


def _read(
    sources: VerilogSources, progress: Progress, *, dump: bool = False, holder: str = "", commands: Sequence[str] = ()
) -> str:
    """With `dump`, the output has the syntax tree."""
    for name, value in sources.defines.items():
        if not str(value).isprintable() or str(value).endswith("\\"):
            raise BadInput(f"the value of -D {name} must be one line of text")
    defines = "".join(f"`define {name} {value}\n" for name, value in sources.defines.items())
    paths = _paths(sources)

    with scratch_folder({"defines.v": defines, "holder.v": holder}) as scratch:
        reads = []
        readable = [_without_mark(path, sources.folder, scratch / str(number)) for number, path in enumerate(paths)]
        for path in [scratch / "defines.v", *readable, scratch / "holder.v"]:
            dialect = "-sv" if path.suffix.lower() == ".sv" else ""
            tree = "-dump_ast1 -no_dump_ptr" if dump else ""
            reads.append(f'read_verilog -defer {dialect} {tree} "{_relative(path, sources.folder)}"')
        script = scratch / "read.ys"
        script.write_text("\n".join([*reads, *commands]), encoding="utf-8")
        quiet = [] if dump else ["-q"]
        return run_reader([*quiet, "-s", _relative(script, sources.folder)], sources.folder, progress)


def _paths(sources: VerilogSources) -> list[Path]:
    paths = [sources.folder / file for file in sources.files]
    for path, file in zip(paths, sources.files, strict=True):
        if file.suffix.lower() not in (".v", ".sv"):
            raise BadInput(f"{file} is not a Verilog file; its name must end in .v or .sv")
        if not path.is_file():
            raise BadInput(f"there is no file {file}")
    return paths


def _without_mark(path: Path, folder: Path, copy: Path) -> Path:
    """Yosys cannot read a byte order mark. It gets a copy with none, which tells it the true file's name."""
    content = path.read_bytes()
    if not content.startswith(codecs.BOM_UTF8):
        return path
    opening = f'`file_push "{_relative(path, folder)}"\n'.encode()
    copy = copy.with_suffix(path.suffix)
    copy.write_bytes(opening + content.removeprefix(codecs.BOM_UTF8) + b"\n`file_pop\n")
    return copy


def _relative(path: Path, folder: Path) -> str:
    """Yosys has a temporary folder of its own, which hides the real one from absolute paths."""
    path, folder = path.parent.resolve() / path.name, folder.resolve()
    name = Path(os.path.relpath(path, folder) if path.drive == folder.drive else path).as_posix()
    if '"' in name or not name.isprintable():
        raise BadInput(f"Yosys cannot open {name!r}, which has a quotation mark or a control character; rename it")
    return f"./{name}" if name.startswith(("-", "+", "~", "<")) else name
