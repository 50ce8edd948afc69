"""Writing into a user's folder: a file appears whole, and replaces only what Weakside itself wrote."""

import hashlib
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import xxhash

from weakside.engine.errors import WeaksideError

PRIVATE = ".weakside-analysis"
ABANDONED_SECONDS = 24 * 3600  # younger scratch folders may be another shard's
LARGE = 1 << 22  # bytes: nobody rewrites so many within one step of a disk's clock


def digest_of(*paths: Path) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:32]


def checksum_of(*paths: Path) -> str:
    """Several times as fast as `digest_of`, since a season's tables are gigabytes."""
    checksum = xxhash.xxh3_128()
    for path in paths:
        with path.open("rb", buffering=0) as file:
            while block := file.read(1 << 18):
                checksum.update(block)
    return checksum.hexdigest()


def stamp_of(*paths: Path) -> str:
    """Changes whenever a file is written, moved or replaced, and is had without reading it."""
    marks = [
        (each.st_ino, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for each in map(Path.stat, paths)
    ]
    return xxhash.xxh3_128_hexdigest(repr(marks).encode())


class Output:
    """Knows its own files by their content, so one that a user has edited is the user's."""

    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise WeaksideError(f"{folder} is a file; the output needs a folder")
        self.folder = folder
        self.private = folder / PRIVATE
        # An empty file for each mark: shards can add to it at once, with no lock.
        self._written = self.private / "written"

    def owns(self, path: Path) -> bool:
        if not path.is_file() or path.is_symlink():
            return False
        # Cheapest first. The last is how version 0.1.0 marked its files.
        return any((self._written / mark(path)).exists() for mark in (stamp_of, checksum_of, digest_of))

    def refuse_to_overwrite(self, names: Iterable[Path | str]) -> None:
        for name in names:
            path = self.folder / name
            if (path.exists() or path.is_symlink()) and not self.owns(path):
                raise WeaksideError(
                    f"{path} was not written by Weakside, or was changed since; move it or write elsewhere"
                )

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty folder on the same disk, removed afterwards."""
        for old in self.private.glob("scratch-*"):
            with suppress(FileNotFoundError):
                if time.time() - old.stat().st_mtime > ABANDONED_SECONDS:
                    shutil.rmtree(old)
        folder = self.private / f"scratch-{uuid4().hex}"
        made = [parent for parent in folder.parents if not parent.exists()]
        folder.mkdir(parents=True)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):  # a run that made nothing leaves nothing
                for parent in made:
                    parent.rmdir()

    @contextmanager
    def publishing(self) -> Iterator[Path]:
        """A scratch folder whose files move into the output once all of them are written."""
        with self.scratch() as draft:
            yield draft
            names = [path.relative_to(draft) for path in sorted(draft.rglob("*")) if path.is_file()]
            self.refuse_to_overwrite(names)
            self._written.mkdir(exist_ok=True)
            for name in names:
                (self._written / checksum_of(draft / name)).touch()
                (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            for name in names:
                if (path := (draft / name).replace(self.folder / name)).stat().st_size > LARGE:
                    (self._written / stamp_of(path)).touch()

    @contextmanager
    def publishing_file(self, path: Path) -> Iterator[Path]:
        """A draft that becomes `path` once written. That may be anywhere: this folder remembers it."""
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".weakside-", dir=path.parent) as scratch:
            yield (draft := Path(scratch, path.name))
            self.refuse_to_overwrite([path.absolute()])
            with suppress(OSError):  # the folder may be read-only
                self._written.mkdir(parents=True, exist_ok=True)
                (self._written / checksum_of(draft)).touch()
            draft.replace(path)
