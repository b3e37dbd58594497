"""Anyone's Verilog as a flat netlist of iCE40 cells."""

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...hdl.errors import BadInput
from .cache import Files, cached, digest
from .tools import Progress, quietly, run_tool, tool_version, workshop

# Yosys 0.72 aborts while it recodes some state machines.
KEEP_STATE_CODES = 'setattr -set fsm_encoding "none" w:*'
# What only a simulator would act on.
DROP_MESSAGES = "delete t:$print t:$check t:$scopeinfo"


@dataclass(frozen=True)
class VerilogSources:
    """Includes and `$readmemh` files are looked for in `folder`, and beside the file that names them."""

    folder: Path
    files: Sequence[Path]  # Absolute, or relative to `folder`.
    top: str
    defines: Mapping[str, str] = field(default_factory=dict)
    parameters: Mapping[str, int | str] = field(default_factory=dict)  # Of the top module.


def synthesise_verilog(sources: VerilogSources, progress: Progress = quietly) -> bytes:
    """Yosys's JSON, with the top module alone. It is cached until any file that Yosys read changes."""
    for file in sources.files:
        if not (sources.folder / file).is_file():
            raise BadInput(f"there is no file {sources.folder / file}")
    netlist = _cached_netlist(sources, [], progress)
    # Yosys 0.72 silently ties an `input` port to 0 if it is on the pad of an SB_IO. It spares an `inout`.
    if tied := _tied_inputs(netlist, sources.top):
        netlist = _cached_netlist(sources, tied, progress)
        if tied := _tied_inputs(netlist, sources.top):
            raise BadInput(f"the input {tied[0]} of {sources.top} is driven from inside the design")
    return netlist


def _tied_inputs(netlist: bytes, top: str) -> list[str]:
    """The input ports that have a constant in place of a net."""
    ports = json.loads(netlist)["modules"][top]["ports"]
    inputs = [name for name, port in ports.items() if port["direction"] == "input"]
    return [name for name in inputs if any(isinstance(net, str) for net in ports[name]["bits"])]


def _cached_netlist(sources: VerilogSources, inouts: Sequence[str], progress: Progress) -> bytes:
    """The input ports in `inouts` pass through synthesis as `inout`."""
    script = _script(sources, inouts)
    key = digest([script, str(sources.folder.resolve()), tool_version("yosys")])
    # Only Yosys can tell which files a design reads. An entry lists them, and if they have changed
    # since, their new contents lead to the next entry.
    while True:
        entry = cached(key, lambda: _synthesise(sources, script, inouts, progress))
        contents = _digest_files(sources.folder, json.loads(entry["files"]))
        if contents == entry["contents"].decode():
            return entry["netlist.json"]
        key = digest([key, contents])


def verilog_literal(value: int | str) -> str:
    if isinstance(value, str):
        return _quoted(value)
    width = max(32, value.bit_length() + 1)
    return f"{width}'sh{value % (1 << width):x}"


def _script(sources: VerilogSources, inouts: Sequence[str]) -> str:
    top = _word(sources.top)
    lines = [f"verilog_defines -D{_word(name)}={_word(value)}" for name, value in sources.defines.items()]
    for file in sources.files:
        dialect = "-sv" if file.suffix == ".sv" else ""
        lines.append(f"read_verilog -defer {dialect} {_quoted(_relative(sources.folder / file, sources.folder))}")
    for name, value in sources.parameters.items():
        lines.append(f"chparam -set {_word(name)} {verilog_literal(value)} $abstract\\{top}")
    lines += [f"synth_ice40 -top {top} -run :coarse", KEEP_STATE_CODES, DROP_MESSAGES]
    for port in map(_word, inouts):
        lines.append(f"cd {top}; rename {port} $input; rename -output $input {port}; cd ..")
    lines.append(f"synth_ice40 -top {top} -run coarse:")
    return "\n".join(lines)


def _synthesise(sources: VerilogSources, script: str, inouts: Sequence[str], progress: Progress) -> Files:
    with workshop({"synthesise.ys": script}) as scratch:
        place = _relative(scratch, sources.folder)
        command = ["yosys", "-q", "-l", f"{place}/log", "-E", f"{place}/depends", "-o", f"{place}/netlist.json"]
        run_tool([*command, f"{place}/synthesise.ys"], sources.folder, progress, "Synthesising")
        module = json.loads((scratch / "netlist.json").read_bytes())["modules"][sources.top]
        rule = (scratch / "depends").read_text(encoding="utf-8")
    for port in inouts:
        module["ports"][port]["direction"] = "input"
    # The rule is Make's: "outputs: inputs", with a backslash before each space in a name.
    names = [name.replace("\\ ", " ") for name in re.findall(r"(?:\\ |\S)+", rule.partition(": ")[2])]
    files = [name for name in names if not name.startswith((place, "/share/"))]
    return {
        "netlist.json": json.dumps({"modules": {sources.top: module}}).encode(),
        "files": json.dumps(files).encode(),
        "contents": _digest_files(sources.folder, files).encode(),
    }


def _digest_files(folder: Path, names: Iterable[str]) -> str:
    paths = [folder / name for name in names]
    return digest(path.read_bytes() if path.is_file() else "missing" for path in paths)


def _relative(path: Path, folder: Path) -> str:
    """YoWASP's tools have a temporary folder of their own, which hides ours from an absolute path."""
    return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()


def _word(text: str) -> str:
    if not re.fullmatch(r"[\w$'.+-]*", text):
        raise BadInput(f"{text!r} cannot be passed to Yosys: it is not a name or a number")
    return text


def _quoted(text: str) -> str:
    if '"' in text or not text.isprintable():
        raise BadInput(f"{text!r} cannot be passed to Yosys: it has a quotation mark or a control character")
    return f'"{text}"'
