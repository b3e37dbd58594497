"""The files that Verilog names in `include` and `$readmemh`, followed as Yosys follows them.

Yosys misreads a byte order mark, and a line that ends in a lone CR, so it is given copies without them. It does not
say where an include is that it cannot open, so that is looked up here.

Macros are not expanded, so a name is followed only where it is written out.
"""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...hdl.errors import BadInput

LONE_CR = re.compile(rb"\r(?!\n)")
# Comments and other strings match too, with no `name`, so that nothing inside them is taken for a reference.
REFERENCE = re.compile(
    rb"""
    (?: (?P<include>`include) | \$readmem[hb] \s* \( ) \s* "(?P<name>[^"\n]+)"
    | //[^\n]* | /\*.*?\*/ | "(?:\\.|[^"\\\n])*"
    """,
    re.VERBOSE | re.DOTALL,
)


class Reference(NamedTuple):
    name: str
    start: int  # Of the name, among the bytes of the file that has it.
    end: int
    is_include: bool
    target: Path | None  # None if there is no such file.


class SourceFiles:
    """The Verilog files `paths` and all that they name, for a Yosys that runs in `folder`."""

    def __init__(self, paths: Sequence[Path], folder: Path) -> None:
        self._paths, self._folder = paths, folder
        self._contents: dict[Path, bytes] = {}  # As Yosys should see them.
        self._needs_copies = False
        self._references: dict[Path, list[Reference]] = {}  # Those in each file of Verilog. A table is not among them.
        for path in paths:
            self._add_verilog(path)

    def readable(self, scratch: Path) -> Sequence[Path]:
        """What to give Yosys for `paths`. If any file needs a copy, all get one in `scratch`, and name the copies."""
        if not self._needs_copies:
            return self._paths
        copies = {path: scratch / f"{number}{path.suffix}" for number, path in enumerate(self._contents)}
        for path, copy in copies.items():
            copy.write_bytes(self._copy_of(path, copies))
        return [copies[path] for path in self._paths]

    def missing_include(self, name: str) -> BadInput:
        message = f"there is no file {name} to include, beside that file or in the current folder"
        for path, references in self._references.items():
            for reference in references:
                if reference.name == name and reference.target is None:
                    line = self._contents[path].count(b"\n", 0, reference.start) + 1
                    return BadInput(f"{yosys_path(path, self._folder)}:{line}: {message}")
        return BadInput(f"cannot open the included file {name}")

    def _add_verilog(self, path: Path) -> None:
        if path in self._references:
            return
        self._load(path)
        self._references[path] = list(self._find_references(path))
        for reference in self._references[path]:
            if reference.target is None:
                continue
            if reference.is_include:
                self._add_verilog(reference.target)
            else:
                self._load(reference.target)

    def _load(self, path: Path) -> None:
        content = path.read_bytes()
        if b"\0" in content:  # As in UTF-16. Yosys would misread it, and not say so.
            raise BadInput(f"{yosys_path(path, self._folder)} is not UTF-8 text; save it as UTF-8")
        self._contents[path] = LONE_CR.sub(b"\n", content.removeprefix(BOM_UTF8))
        self._needs_copies |= self._contents[path] != content

    def _find_references(self, path: Path) -> Iterator[Reference]:
        for match in REFERENCE.finditer(self._contents[path]):
            if match["name"]:
                name = match["name"].decode(errors="replace")
                yield Reference(name, *match.span("name"), bool(match["include"]), self._locate(name, path))

    def _locate(self, name: str, naming_file: Path) -> Path | None:
        for folder in (self._folder, naming_file.parent):
            path = folder / name
            if os.access(path, os.R_OK) and path.is_file():
                return path.parent.resolve() / path.name
        return None

    def _copy_of(self, path: Path, copies: dict[Path, Path]) -> bytes:
        content = self._contents[path]
        if path not in self._references:
            return content
        for reference in reversed(self._references[path]):  # From the end, so that the other places stay true.
            if reference.target:
                new_name = yosys_path(copies[reference.target], self._folder).encode()
                content = content[: reference.start] + new_name + content[reference.end :]
        # These directives are Yosys's own. Its messages then have the true file's name and lines.
        opening = f'`file_push "{yosys_path(path, self._folder)}"\n'.encode()
        return opening + content + b"\n`file_pop\n"


def yosys_path(path: Path, folder: Path) -> str:
    """Relative to `folder`: Yosys has a temporary folder of its own, which hides the real one from absolute paths."""
    path, folder = path.parent.resolve() / path.name, folder.resolve()
    name = Path(os.path.relpath(path, folder) if path.drive == folder.drive else path).as_posix()
    if '"' in name or not name.isprintable():
        raise BadInput(f"Yosys cannot open {name!r}, which has a quotation mark or a control character; rename it")
    is_special = name.startswith(("-", "+", "~", "<"))  # An option, Yosys's own folder, a home or a here-document.
    return f"./{name}" if is_special else name
