"""Fetching one file: resumed where it stopped, checked, and never written over another."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import httpx

from weakside.engine.errors import WeaksideError
from weakside.feeds.download.retries import Passing, check


class RemoteFile(NamedTuple):
    url: str
    size: int
    digest: str  # Git's SHA-1 of the blob, or Git LFS's SHA-256

    def matches(self, path: Path) -> bool:
        if path.stat().st_size != self.size:
            return False
        is_blob = len(self.digest) == 40
        start = hashlib.sha1(b"blob %d\0" % self.size, usedforsecurity=False) if is_blob else hashlib.sha256()
        with path.open("rb") as file:
            return hashlib.file_digest(file, lambda: start).hexdigest() == self.digest


def fetch(client: httpx.Client, remote: RemoteFile, target: Path, progress: Callable[[int], None]) -> None:
    """One attempt. `progress` is told how many of the file's bytes are here."""
    if target.exists():
        if not remote.matches(target):
            raise WeaksideError(f"{target} differs from the published file. Move it away to fetch that.")
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    part = target.with_name(f".{target.name}.part")
    try:
        fetch_rest(client, remote, part, progress)
    except httpx.HTTPError as error:
        raise Passing(f"Could not fetch {remote.url}: {str(error) or type(error).__name__}.") from error
    finally:
        if part.exists() and not part.stat().st_size and remote.size:
            part.unlink()
    if part.exists() and remote.matches(part):
        part.replace(target)
        return
    problem = "it arrived incomplete"
    if part.exists() and part.stat().st_size >= remote.size:
        problem = "it does not match its checksum"
        part.unlink()
    raise Passing(f"Could not fetch {remote.url}: {problem}.")


def fetch_rest(client: httpx.Client, remote: RemoteFile, part: Path, progress: Callable[[int], None]) -> None:
    with part.open("ab") as file:
        if file.tell() >= remote.size:
            return
        # A range counts the bytes as they are sent, so they must not be compressed on the way.
        headers = {"Range": f"bytes={file.tell()}-", "Accept-Encoding": "identity"} if file.tell() else {}
        with client.stream("GET", remote.url, headers=headers) as response:
            check(response)
            if response.status_code != httpx.codes.PARTIAL_CONTENT:
                file.truncate(0)
                file.seek(0)
            for chunk in response.iter_bytes():
                file.write(chunk)
                if file.tell() > remote.size:
                    return
                progress(file.tell())
