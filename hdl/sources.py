"""The platform that a design is elaborated for when there is no board."""

from pathlib import PureWindowsPath
from typing import IO

from .errors import BadInput


class SourcePlatform:
    """Takes a design's own Verilog and data files, as a board's platform does."""

    def __init__(self) -> None:
        self.extra_files: dict[str, str | bytes] = {}

    def add_file(self, filename: str, content: str | bytes | IO[str] | IO[bytes]) -> None:
        if PureWindowsPath(filename).anchor or ".." in PureWindowsPath(filename).parts:
            raise BadInput(f"add_file needs a name inside the build's folder, such as core.v, not {filename}")
        content = content if isinstance(content, str | bytes) else content.read()
        if self.extra_files.setdefault(filename, content) != content:
            raise BadInput(f"add_file was given two different files named {filename}")
