"""The public games on GitHub: which there are, and fetching them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import quote

import httpx
import msgspec
from msgspec import Struct

from weakside.engine.errors import WeaksideError
from weakside.feeds.download.fetch import RemoteFile, fetch
from weakside.feeds.download.retries import Passing, check, retried

Progress = Callable[[int, int], None]  # bytes of the file in hand, and its size


class Folder(NamedTuple):
    repository: str
    revision: str
    path: str


SPORTVU_GAMES = Folder("linouk23/NBA-Player-Movements", "HEAD", "data/2016.NBA.Raw.SportVU.Game.Logs")
SPORTVU_LOGS = Folder("sealneaward/nba-movement-data", "HEAD", "data/events")
SKILLCORNER = Folder("SkillCorner/opendata-basketball", "4bbed2e35e8fdd2cf083e8c8b280b3e5381a2c66", "data")

HOSTS = {
    "api": "https://api.github.com",
    "raw": "https://raw.githubusercontent.com",
    "media": "https://media.githubusercontent.com/media",
}
PLAIN_PATH = re.compile(r"(\w[\w .@-]*/)*\w[\w .@-]*")  # nothing that could lead out of the target folder
LFS_POINTER = re.compile(r"version https://git-lfs.*\noid sha256:(\w{64})\nsize (\d+)")
LARGEST_POINTER = 200  # bytes


class TreeEntry(Struct):
    path: str
    type: str
    sha: str
    size: int = 0


class Tree(Struct):
    tree: list[TreeEntry]


@dataclass(frozen=True)
class GitHub:
    client: httpx.Client
    tell: Callable[[str], None]  # of each pause
    mirror: str | None = None  # answers for each of HOSTS under /api, /raw and /media

    def host(self, name: str) -> str:
        return f"{self.mirror.rstrip('/')}/{name}" if self.mirror else HOSTS[name]

    def get(self, url: str) -> httpx.Response:
        def attempt() -> httpx.Response:
            try:
                response = self.client.get(url)
            except (httpx.UnsupportedProtocol, httpx.InvalidURL) as error:
                raise WeaksideError(f"Could not reach {url}: {error}") from error
            except httpx.HTTPError as error:
                raise Passing(f"Could not reach {url}: {error}.") from error
            check(response)
            return response

        return retried(attempt, self.tell)

    def files(self, folder: Folder) -> dict[str, RemoteFile]:
        """The files under a folder, by their path within it."""
        url = f"{self.host('api')}/repos/{folder.repository}/git/trees/{folder.revision}?recursive=1"
        try:
            entries = msgspec.json.decode(self.get(url).content, type=Tree).tree
        except msgspec.DecodeError as error:
            raise WeaksideError(f"{url} did not answer with a list of files: {error}") from error
        raw = f"{self.host('raw')}/{folder.repository}/{folder.revision}"
        return {
            entry.path.removeprefix(f"{folder.path}/"): RemoteFile(
                f"{raw}/{quote(entry.path)}", entry.size, entry.sha
            )
            for entry in entries
            if entry.type == "blob"
            and entry.path.startswith(f"{folder.path}/")
            and PLAIN_PATH.fullmatch(entry.path)
        }

    def save(self, remote: RemoteFile, target: Path, progress: Progress) -> None:
        """A file in Git LFS is listed as its small pointer, which says what to fetch in its place."""
        if remote.size < LARGEST_POINTER and (pointer := LFS_POINTER.match(self.get(remote.url).text)):
            url = self.host("media") + remote.url.removeprefix(self.host("raw"))
            remote = RemoteFile(url, int(pointer[2]), pointer[1])
        retried(
            lambda: fetch(self.client, remote, target, lambda done: progress(done, remote.size)), self.tell
        )


class NoTracking(WeaksideError):
    """What is published for a game holds none."""


class PublicGame(NamedTuple):
    name: str
    save: Callable[[Path, Progress], str | None]  # into a folder; returns a remark, if there is one


def sportvu_games(github: GitHub) -> Iterator[PublicGame]:
    logs = github.files(SPORTVU_LOGS)

    def game(name: str, archive: RemoteFile) -> PublicGame:
        def save(folder: Path, progress: Progress) -> str | None:
            github.save(archive, folder / name, progress)
            log = f"{packed_game_id(folder / name)}.csv"
            if log not in logs:
                return "no play-by-play is published for it"
            github.save(logs[log], folder / "play_by_play" / log, progress)
            return None

        # Some names begin with their folder's.
        return PublicGame(name.removeprefix(PurePosixPath(SPORTVU_GAMES.path).name).removesuffix(".7z"), save)

    files = github.files(SPORTVU_GAMES)
    games = (game(name, archive) for name, archive in files.items() if name.endswith(".7z"))
    return iter(sorted(games, key=lambda game: game.name))


def packed_game_id(archive: Path) -> str:
    """An archive is named by date and teams, and the file in it by game id. A few are empty."""
    import py7zr

    members = []
    try:
        if archive.stat().st_size:
            with py7zr.SevenZipFile(archive) as packed:
                members = [each.filename for each in packed.list() if each.uncompressed]
    except Exception as error:  # py7zr meets a damaged header with whichever error its parser hits
        raise NoTracking("the published archive is damaged, so there is no tracking") from error
    for name in members:
        if name.endswith(".json"):
            return PurePosixPath(name).stem
    raise NoTracking("the published archive is empty, so there is no tracking")


def skillcorner_games(github: GitHub) -> Iterator[PublicGame]:
    files = github.files(SKILLCORNER)

    def game(game_id: str) -> PublicGame:
        def save(folder: Path, progress: Progress) -> None:
            # The tracking comes last, so that a game is never found without its other files.
            names = [name for name in files if name.startswith((f"matches/{game_id}/", "player_id_aliases"))]
            for name in sorted(names, key=lambda name: "tracking" in name):
                github.save(files[name], folder / name.removeprefix("matches/"), progress)

        return PublicGame(game_id, save)

    return map(game, sorted({name.split("/")[1] for name in files if name.startswith("matches/")}))
