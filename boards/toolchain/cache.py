"""Results of the tools, kept under a digest of everything that went into them."""

import hashlib
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from platformdirs import user_cache_path

from ...hdl.writing import replace_files

Files = dict[str, bytes]  # By name.

# What reading a missing or damaged archive can raise.
_UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


def cache_folder() -> Path:
    return Path(os.environ.get("IGROTEKA_CACHE") or user_cache_path("igroteka", appauthor=False))


def digest(parts: Iterable[str | bytes]) -> str:
    """Each part is hashed by itself, so that moving text from one to the next changes the result."""
    hashes = (hashlib.sha256(part.encode() if isinstance(part, str) else part).digest() for part in parts)
    return hashlib.sha256(b"".join(hashes)).hexdigest()


def cached(key: str, produce: Callable[[], Files]) -> Files:
    """The files stored under `key`. If they are missing or damaged, `produce` makes them again."""
    files = stored(key)
    if files is None:
        files = produce()
        store(key, files)
    return files


def stored(key: str) -> Files | None:
    """None if they are missing or damaged."""
    with suppress(*_UNREADABLE), zipfile.ZipFile(_entry(key)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
        if archive.comment == _seal(key, files):
            return files
    return None


def store(key: str, files: Files) -> None:
    entry = _entry(key)
    with suppress(OSError):  # A cache that cannot be written only costs time.
        entry.parent.mkdir(parents=True, exist_ok=True)
        replace_files({entry: _archive(key, files)})


def _entry(key: str) -> Path:
    return cache_folder() / f"{key}.zip"


def _archive(key: str, files: Files) -> bytes:
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _seal(key, files)
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _seal(key: str, files: Files) -> bytes:
    """A zip's own checksums cover neither the names nor which entry it is."""
    return digest([key, *files, *files.values()]).encode()
