"""The build folder: never a stale bitstream in it, and never a file of the user's lost."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock

from ...hdl.errors import BadInput
from .build import Build
from .cache import cache_folder, digest
from .families import FAMILIES

REPORT = "report.json"
BITSTREAMS = [family.bitstream for family in FAMILIES]


class OutputFolder:
    """A build's report lists a hash of each file that it wrote. Only those, unchanged, are ever deleted.

    Any other file that is in the way is renamed; `moved` lists where to.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.moved: dict[Path, Path] = {}

    def clear(self) -> None:
        """Take the last build away, so that a failure leaves nothing to flash by mistake."""
        if self.path.exists():
            with self._alone():
                self._clear()

    def publish(self, build: Build) -> None:
        hashes = {name: hashlib.sha256(content).hexdigest() for name, content in build.files.items()}
        report = json.dumps({**build.report, "files": hashes}, indent=2) + "\n"
        with self._alone():
            self.path.mkdir(parents=True, exist_ok=True)
            self._clear()
            for name, content in {REPORT: report.encode(), **build.files}.items():
                self._move_aside(self.path / name)
                draft = self.path / f".{name}.part"
                draft.write_bytes(content)
                draft.replace(self.path / name)

    def _clear(self) -> None:
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):  # No report of ours.
            report = json.loads((self.path / REPORT).read_bytes())
            hashes, _ = report["files"], report["logic_cells_available"]
            for path in self.path.iterdir():
                if path.name in hashes and hashlib.sha256(path.read_bytes()).hexdigest() == hashes[path.name]:
                    path.unlink()
            (self.path / REPORT).unlink()
        for name in BITSTREAMS:
            self._move_aside(self.path / name)

    def _move_aside(self, path: Path) -> None:
        if path.exists() or path.is_symlink():
            names = (path.with_name(f"{path.name}.bak{number or ''}") for number in count())
            self.moved[path] = path.rename(next(name for name in names if not name.exists()))

    @contextmanager
    def _alone(self) -> Iterator[None]:
        if self.path.exists() and not self.path.is_dir():
            raise BadInput(f"{self.path} is a file; give --out a folder")
        lock = FileLock(cache_folder() / f"{digest([bytes(self.path.resolve())])}.lock")
        with suppress(OSError):  # Without a cache folder there is nowhere to lock.
            lock.acquire()
        try:
            yield
        except OSError as error:
            raise BadInput(f"cannot write to {self.path}: {error.strerror}") from None
        finally:
            lock.release()
