"""The build folder: never a stale bitstream in it, and never a file of the user's lost."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path

from filelock import FileLock

from ...hdl.errors import BadInput
from ...hdl.files import refuse_input
from ...hdl.writing import BLANK_SEAL, Notify, fill_seal, is_sealed, move_aside, replace_files, warn, write_errors
from .cache import cache_folder, digest
from .families import FAMILIES
from .layout import Build

REPORT = "report.json"
BITSTREAMS = [family.bitstream for family in FAMILIES]
ALL_NAMES = [REPORT, *BITSTREAMS, *(family.pin_file for family in FAMILIES), "top.v", "wiring.md", "wiring.svg"]


class OutputFolder:
    """A build's report is sealed, and lists a hash of each other file. Only those, unchanged, are ever deleted.

    Any other file that is in the way is renamed, and `notify` hears of it.
    """

    def __init__(self, path: Path, notify: Notify = warn) -> None:
        self.path, self._notify = path, notify
        with write_errors(path):
            nearest = next(folder for folder in (path, *path.parents) if os.path.lexists(folder))
            if not nearest.is_dir():
                raise BadInput(f"{nearest} is a file; give --out a folder")
            if not os.access(nearest, os.W_OK):
                raise BadInput(f"cannot write {path}: {nearest} is read-only")

    def clear(self, names: Iterable[str] = ALL_NAMES) -> None:
        """Takes the last build away, so that a failure leaves nothing to flash by mistake.

        `names` are what the next one may write, besides its bitstream and report.
        """
        if self.path.exists():
            for name in [*names, REPORT, *BITSTREAMS, *_listed_hashes(self.path / REPORT)]:
                refuse_input(self.path / name)
            with self._locked():
                self._clear()

    def publish(self, build: Build) -> None:
        hashes = {name: _hash(content) for name, content in build.files.items()}
        text = json.dumps({**build.report, "files": hashes, "seal": BLANK_SEAL}, indent=2) + "\n"
        report = BytesIO(text.encode())
        fill_seal(report)
        # The report goes first, so that the next build knows every file even if this one is killed.
        files = {REPORT: report.getvalue(), **build.files}
        with self._locked():
            self.path.mkdir(parents=True, exist_ok=True)
            self._clear()
            replace_files({self.path / name: content for name, content in files.items()}, self._move_aside)

    def _clear(self) -> None:
        report = self.path / REPORT
        hashes = _listed_hashes(report)
        for path in self.path.iterdir():
            if path.name in hashes and _is_plain_file(path) and _hash(path.read_bytes()) == hashes[path.name]:
                path.unlink()
        if _is_plain_file(report) and is_sealed(report):
            report.unlink()
        elif hashes:  # Edited, but it still describes the build that has just gone.
            self._move_aside(report)
        for name in BITSTREAMS:  # Any that is left is not ours, but could be flashed by mistake.
            self._move_aside(self.path / name)

    def _move_aside(self, path: Path) -> None:
        move_aside(path, self._notify)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Builds into one folder take turns. The lock is in the cache, to leave nothing in the user's folder."""
        key = digest([bytes(self.path.resolve())])
        lock = FileLock(cache_folder() / f"{key}.lock")
        with suppress(OSError):  # Without a cache folder there is nowhere to lock.
            lock.acquire()
        try:
            with write_errors(self.path):
                yield
        finally:
            lock.release()


def _listed_hashes(report: Path) -> dict[str, str]:
    """Of the files that a build's report lists. Any other program's `report.json` lists none."""
    with suppress(OSError, ValueError):
        match json.loads(report.read_bytes()):
            case {"files": dict(hashes), "logic_cells_available": _}:
                return hashes
    return {}


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()
