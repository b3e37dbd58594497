"""Writing files, so that none of the user's is lost and none of ours is left half written.

A file is written as a draft beside its place, and renamed when it is whole. It carries a seal, a hash of its own
content, by which a later run knows that it is ours and unedited. Anything else that is in the way is renamed.
"""

import errno
import hashlib
import io
import logging
import os
import re
import secrets
import shutil
import signal
import threading
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from .errors import BadInput, Failure
from .files import STDERR, STDOUT, is_same_file, refuse_input

Notify = Callable[[str], None]
warn: Notify = logging.getLogger("igroteka").warning

BLANK_SEAL = "igroteka-sha256:" + "0" * 64  # A format puts this in its head, and `fill_seal` completes it.
HEAD_BYTES = 4096
_SEAL = re.compile(rb"igroteka-sha256:([0-9a-f]{64})")
PNG_SEAL_KEYWORD = "Seal"  # Of the text chunk that holds it.
_PNG_SEAL_CHUNK = b"tEXt" + PNG_SEAL_KEYWORD.encode() + b"\0"
_CRC_BYTES = 4
_COMMENTS = {".v": "// {}", ".html": "<!-- {} -->", ".htm": "<!-- {} -->", ".svg": "<!-- {} -->"}
_DISK_TROUBLE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]


class _Seal(NamedTuple):
    offset: int  # Of its digits in the file.
    written: bytes
    expected: bytes  # The hash of everything else.


class OutputFile:
    """A file that the user asked for. Making one checks the place, and changes nothing on disk."""

    def __init__(self, path: Path, notify: Notify = warn) -> None:
        self.path, self._notify = path, notify
        self.place = path.absolute()  # A script may change its folder before the file is written.
        with write_errors(path):
            with suppress(FileNotFoundError):
                path.stat()  # Raises for a loop of links, which `exists` would take for a free name.
            if path.is_dir():
                raise BadInput(f"cannot write {path}: it is a folder")
            if path.exists() and not os.access(path, os.W_OK):
                raise BadInput(f"cannot write {path}: it is read-only")
            self.is_stream = _is_stream(path)
            self.scratch().close()

    def scratch(self) -> IO[bytes]:
        """A nameless file on the same disk, in which to gather a long output. It vanishes with the process."""
        refuse_input(self.path)
        with write_errors(self.path):
            return TemporaryFile(dir=None if self.is_stream else self.place.parent)

    def write_text(self, text: str) -> None:
        """Writes Verilog, HTML or SVG, with the seal as a comment on the second line."""
        first_line, _, rest = text.partition("\n")
        comment = _COMMENTS[self.path.suffix.lower()].format(BLANK_SEAL)
        self.write(io.BytesIO(f"{first_line}\n{comment}\n{rest}".encode()))

    def write(self, content: IO[bytes]) -> None:
        """Writes all of `content`, which should have `BLANK_SEAL` in its head."""
        refuse_input(self.path)  # Again: a machine may read more as it is elaborated.
        with write_errors(self.path):
            if self.is_stream:  # A pipe may block, so signals must get through.
                fill_seal(content)
                with self.place.open("ab") as stream:
                    shutil.copyfileobj(content, stream)
                return
            with uninterrupted():
                fill_seal(content)
                self._replace(content)

    def _replace(self, content: IO[bytes]) -> None:
        is_empty = self.place.is_file() and self.place.stat().st_size == 0  # As `mktemp` leaves it: nothing to lose.
        is_free = not self.place.exists() or is_empty or is_sealed(self.place)
        place = Path(os.path.realpath(self.place)) if is_free else self.place  # A link to our own file stays a link.
        with _draft(place, content) as draft:
            if not is_free:
                move_aside(place, self._notify)
            elif place.exists():
                shutil.copymode(place, draft)
            draft.replace(place)


def write_unless_edited(path: Path, text: str) -> None:
    """For a file that the user did not ask for, with `BLANK_SEAL` in its head. It replaces only its like, unedited."""
    is_ours = os.access(path, os.W_OK) and path.is_file() and is_sealed(path)
    if is_ours or not os.path.lexists(path):
        OutputFile(path).write(io.BytesIO(text.encode()))


def replace_files(contents: Mapping[Path, bytes], before_each: Callable[[Path], None] = lambda path: None) -> None:
    """Writes every file, or none if the disk fills. `before_each` may save what is at a path."""
    with uninterrupted(), ExitStack() as stack:
        drafts = {path: stack.enter_context(_draft(path, io.BytesIO(content))) for path, content in contents.items()}
        for path, draft in drafts.items():
            before_each(path)
            draft.replace(path)


def move_aside(path: Path, notify: Notify) -> None:
    """Renames whatever is at `path` to the first free name of `.bak`, `.bak1` and so on."""
    if os.path.lexists(path):
        names = (path.with_name(f"{path.name}.bak{number or ''}") for number in count())
        backup = next(name for name in names if not os.path.lexists(name))
        path.rename(backup)
        notify(f"{path} was not Igroteka's own file, so it is now {backup}")


def fill_seal(content: IO[bytes]) -> None:
    """Completes the seal in the head of `content`, if it has one, and rewinds."""
    if seal := _find_seal(content):
        content.seek(seal.offset)
        content.write(seal.expected)
    content.seek(0)


def is_sealed(path: Path) -> bool:
    """Whether we wrote this file, and it has not been changed since."""
    with suppress(OSError), path.open("rb") as file:
        if seal := _find_seal(file):
            return seal.written == seal.expected
    return False


def _find_seal(file: IO[bytes]) -> _Seal | None:
    """In a PNG the chunk's CRC follows the digits and depends on them, so it counts as part of them."""
    file.seek(0)
    head = file.read(HEAD_BYTES)
    match = _SEAL.search(head)
    if not match:
        return None
    start, end = match.span(1)
    is_png = head[: match.start()].endswith(_PNG_SEAL_CHUNK)
    if is_png:
        end += _CRC_BYTES

    digest = hashlib.sha256(head[:start] + head[end:])
    while block := file.read(2**20):
        digest.update(block)
    expected = digest.hexdigest().encode()
    if is_png:
        chunk = _PNG_SEAL_CHUNK + head[match.start() : start] + expected
        expected += zlib.crc32(chunk).to_bytes(_CRC_BYTES)
    return _Seal(start, head[start:end], expected)


@contextmanager
def write_errors(path: Path) -> Iterator[None]:
    """A full or broken disk is failed work. Any other refusal means that the place was wrong."""
    try:
        yield
    except OSError as error:
        kind = Failure if error.errno in _DISK_TROUBLE else BadInput
        raise kind(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Holds Ctrl-C and the other requests to stop until the block has ended."""
    if threading.current_thread() is not threading.main_thread():  # Python interrupts no other thread.
        yield
        return
    held: list[int] = []
    # A handler that was not set from Python is None, and could not be put back.
    handlers = {number: handler for number in STOP_SIGNALS if (handler := signal.getsignal(number)) is not None}
    try:
        for number in handlers:
            signal.signal(number, lambda number, _frame: held.append(number))
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in held:
            signal.raise_signal(number)


@contextmanager
def _draft(place: Path, content: IO[bytes]) -> Iterator[Path]:
    """A whole copy of `content` beside `place`. It is removed afterwards, unless it has been renamed."""
    draft = place.with_name(f".igroteka-{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            shutil.copyfileobj(content, file)
            file.flush()
            os.fsync(file.fileno())  # Some disks say only now that they are full.
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _is_stream(path: Path) -> bool:
    """Whether it is a device, a pipe or our own output or error stream, which are written to and never replaced."""
    return path.exists() and (not path.is_file() or is_same_file(path, STDOUT) or is_same_file(path, STDERR))
