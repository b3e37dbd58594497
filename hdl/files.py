"""Reading the files that users write, and remembering which they were, so that no output takes their place."""

import errno
import os
import sys
from functools import cache
from io import BytesIO, TextIOWrapper
from pathlib import Path

from .errors import BadInput
from .language import _, english_or

STDIN, STDOUT, STDERR = 0, 1, 2
_inputs: set[Path] = set()


def note_input(path: Path) -> None:
    _inputs.add(path.absolute())


def imported_files() -> dict[str, str]:
    """The source of each loaded module, by its name. Reading `__dict__` wakes no lazy module."""
    files = {name: getattr(module, "__dict__", {}).get("__file__") for name, module in sys.modules.copy().items()}
    return {name: file for name, file in files.items() if file}


def refuse_input(path: Path) -> None:
    """Refuses to write to a file that was read, imported or given as standard input, under any of its names."""
    if not path.is_file():
        return
    sources: list[Path | int] = [*_inputs, STDIN]
    is_module = _identity(path) in map(_module_identity, imported_files().values())
    if is_module or any(is_same_file(path, source) for source in sources):
        raise BadInput(f"{path} is an input, and would be overwritten; choose another name for the output")


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


@cache
def _module_identity(file: str) -> tuple[int, int] | None:
    """Asked once: there are hundreds of modules, and each output is checked against them several times."""
    return _identity(Path(file))


def is_same_file(path: Path, other: Path | str | int) -> bool:
    """`other` is a path or a file descriptor, and need not exist."""
    try:
        return os.path.samestat(path.stat(), os.stat(other))  # noqa: PTH116
    except OSError:
        return False


def read_text(path: Path, most_bytes: int) -> str:
    note_input(path)
    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
        if len(content) > most_bytes:
            raise BadInput(_("{path} is larger than the limit of {size} KB").format(path=path, size=most_bytes // 1024))
        text = TextIOWrapper(BytesIO(content), "utf-8-sig").read()
        return text.replace("\N{NO-BREAK SPACE}", " ")
    except OSError as error:
        raise BadInput(_("cannot read {path}: {reason}").format(path=path, reason=_reason(error))) from None
    except UnicodeDecodeError:
        raise BadInput(_("{path} is not UTF-8 text; save it as UTF-8").format(path=path)) from None


def _reason(error: OSError) -> str:
    reasons: dict[int | None, str] = {
        errno.ENOENT: _("there is no such file"),
        errno.ENOTDIR: _("there is no such folder"),
        errno.EACCES: _("permission is denied"),
        errno.EISDIR: _("it is a folder"),
        errno.ENAMETOOLONG: _("the name is too long"),
    }
    other = _("system error {number}").format(number=error.errno)
    return english_or(str(error.strerror), reasons.get(error.errno, other))
