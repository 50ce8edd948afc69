"""A file's bytes, unpacked in memory and up to a limit. Nothing is ever written to disk."""

import gzip
import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterable
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from weakside.engine.errors import WeaksideError

MAX_BYTES = 2**30  # ten times a SportVU game
CHUNK = 2**20
ARCHIVE_SUFFIXES = (".7z", ".zip", ".gz")
JSON_SUFFIXES = (".json", ".jsonl")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".parquet", *WORKBOOK_SUFFIXES)
SEVEN_ZIP, ZIP, GZIP = b"7z\xbc\xaf\x27\x1c", (b"PK\3\4", b"PK\5\6"), b"\x1f\x8b"
WORKBOOK = (*ZIP, b"\xd0\xcf\x11\xe0")  # how one starts, once any archive around it is unpacked
NOT_DATA = {
    b"version https://git-lfs": "is a Git LFS pointer, not the data: run `git lfs pull`.",
    b"<!DOCTYPE html": "is a web page, not the data: download the raw file.",
}


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    """The file, or the one file that it packs if it is a 7z, zip or gzip archive."""
    with path.open("rb") as file:
        return unpack(file, path, limit)


def unpack(file: IO[bytes], path: Path, limit: int = MAX_BYTES) -> bytes:
    """`read_bytes` for a file that is open or in memory. `path` names it in errors."""
    content, start, size = Content(path, limit), file.read(64), file.seek(0, os.SEEK_END)
    file.seek(0)
    for signature, problem in NOT_DATA.items():
        if start.lstrip().lower().startswith(signature.lower()):
            raise WeaksideError(f"{path} {problem}")
    try:
        if start.startswith(SEVEN_ZIP):
            unpack_7z(file, content)
        elif start.startswith(ZIP):
            unpack_zip(file, content)
        elif start.startswith(GZIP):
            content.copy(gzip.GzipFile(fileobj=file))
        else:
            content.expect(size)
            return file.read(size)
    except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        raise damaged(path, error) from error
    return content.getvalue()


def no_tracking(path: Path) -> WeaksideError:
    return WeaksideError(f"No tracking in {path}")


def unpacked_name(path: Path) -> Path:
    return Path(path.stem if path.suffix.lower() in ARCHIVE_SUFFIXES else path.name)


def bare_name(path: Path) -> str:
    """The file's name without the suffixes of its format and archive."""
    name = unpacked_name(path)
    return name.stem if name.suffix.lower() in (*JSON_SUFFIXES, *TABLE_SUFFIXES) else name.name


class Content:
    """Bytes that refuse to grow past a limit. py7zr writes to it as both a file and a maker of files."""

    def __init__(self, path: Path, limit: int) -> None:
        self.path, self.limit, self._data = path, limit, io.BytesIO()

    def expect(self, size: int) -> None:
        if size > self.limit:
            raise WeaksideError(
                f"{self.path} holds more than {self.limit >> 20:,} MB, the limit for such a file."
            )

    def write(self, chunk: bytes) -> None:
        self.expect(self._data.tell() + len(chunk))
        self._data.write(chunk)

    def getvalue(self) -> bytes:
        return self._data.getvalue()

    def copy(self, source: Any) -> None:
        for chunk in iter(partial(source.read, CHUNK), b""):
            self.write(chunk)

    def create(self, name: str) -> "Content":
        return self

    def seek(self, *place: int) -> None:
        pass

    def seekable(self) -> bool:
        return False

    def close(self) -> None:
        pass


def only_member(names: Iterable[str], path: Path) -> str | None:
    """The archive's one file, not counting what a file manager adds."""
    members = [name for name in names if not PurePosixPath(name).name.startswith(".")]
    if len(members) > 1:
        raise WeaksideError(f"{path} packs {len(members)} files, where one was expected: unpack it first.")
    return members[0] if members else None


def unpack_zip(file: IO[bytes], content: Content) -> None:
    with zipfile.ZipFile(file) as archive:
        if {"[Content_Types].xml", "mimetype"}.intersection(archive.namelist()):  # a workbook stays packed
            content.expect(sum(entry.file_size for entry in archive.filelist))
            file.seek(0)
            content.copy(file)
            return
        name = only_member((entry.filename for entry in archive.filelist if not entry.is_dir()), content.path)
        if name is not None:
            content.expect(archive.getinfo(name).file_size)
            try:
                with archive.open(name) as member:
                    content.copy(member)
            except RuntimeError as error:  # a password, or an unknown compression
                raise damaged(content.path, error) from error


def unpack_7z(file: Any, content: Content) -> None:
    import py7zr

    try:
        with py7zr.SevenZipFile(file) as archive:
            entries = archive.list()
            content.expect(sum(entry.uncompressed for entry in entries))
            name = only_member((entry.filename for entry in entries if entry.is_file), content.path)
            if name is not None:
                archive.extract(targets=[name], factory=content)
    except WeaksideError:
        raise
    except Exception as error:  # py7zr meets a damaged header with whichever error its parser hits
        raise damaged(content.path, error) from error


def damaged(path: Path, error: Exception) -> WeaksideError:
    return WeaksideError(
        f"{path} cannot be unpacked: it is damaged, cut short or locked ({type(error).__name__})."
    )
