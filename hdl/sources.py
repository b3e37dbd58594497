"""The platform that a design is elaborated for when there is no board."""

import re
from typing import IO

from .errors import BadInput


class SourcePlatform:
    """Takes a design's own Verilog and data files, as a board's platform does."""

    def __init__(self) -> None:
        self.extra_files: dict[str, str | bytes] = {}

    def add_file(self, filename: str, content: str | bytes | IO[str] | IO[bytes]) -> None:
        check_file_name(filename)
        content = content if isinstance(content, str | bytes) else content.read()
        if self.extra_files.setdefault(filename, content) != content:
            raise BadInput(f"add_file was given two different files named {filename}")


def check_file_name(name: str) -> None:
    """It goes into a tool's script, and names a file in the tool's folder."""
    if not re.fullmatch(r"(\w[\w.+-]*/)*\w[\w.+-]*", name):
        raise BadInput(f"add_file needs a plain, relative name such as core.v or rtl/core.v, not {name!r}")
