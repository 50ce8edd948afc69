import hashlib
import io
import json
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import py7zr
import pytest
from typer.testing import CliRunner

from tests.support.game_files import (
    assert_same_frames,
    lfs_pointer,
    skillcorner_lines,
    sportvu_json,
    write_skillcorner,
)
from weakside.cli.main import app
from weakside.feeds import find_games, read_game
from weakside.feeds.download.catalog import SKILLCORNER, SPORTVU_GAMES, SPORTVU_LOGS
from weakside.feeds.players import players_for

FIRST, SECOND = "01.01.2016.CHA.at.TOR.7z", "01.02.2016.BKN.at.BOS.7z"
LOG = (
    b"GAME_ID,EVENTMSGTYPE,PERIOD,PCTIMESTRING,HOMEDESCRIPTION,VISITORDESCRIPTION,PLAYER1_ID\n"
    b"0021500492,1,1,11:40,Abe 25' 3PT Jump Shot (3 PTS),,7\n"
)


class Mirror(ThreadingHTTPServer):
    """GitHub's three hosts, on loopback."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.trees, self.requests = {}, {}, []
        self.hang_ups, self.ranges = 0, True
        self.refusals = {}  # for the end of a path, the statuses and headers to answer with first

    def publish(self, folder, name, content, lfs=False):
        path = f"{folder.path}/{name}"
        if lfs:
            self.pages[f"/media/{folder.repository}/{folder.revision}/{path}"] = content
            content = lfs_pointer(content)
        self.pages[f"/raw/{folder.repository}/{folder.revision}/{path}"] = content
        sha = hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
        tree = self.trees.setdefault(folder, [{"path": folder.path, "type": "tree", "sha": "0" * 40}])
        tree.append({"path": path, "type": "blob", "sha": sha, "size": len(content)})
        listing = f"/api/repos/{folder.repository}/git/trees/{folder.revision}?recursive=1"
        self.pages[listing] = json.dumps({"tree": tree}).encode()

    def page_of(self, name):
        return next(page for page in self.pages if page.endswith(name))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mirror, path = self.server, unquote(self.path)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) * mirror.ranges
        mirror.requests.append((path.rpartition("/")[2], start))
        if refusals := next((each for end, each in mirror.refusals.items() if path.endswith(end)), None):
            status, headers = refusals.pop(0)
            self.send_response(status)
            for name, value in {**headers, "Content-Length": "0"}.items():
                self.send_header(name, value)
            self.end_headers()
            return
        if path not in mirror.pages:
            self.send_error(404)
            return
        body = mirror.pages[path][start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if path.endswith(FIRST) and mirror.hang_ups:
            mirror.hang_ups, body = mirror.hang_ups - 1, body[:500]
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(clip, moments):
    with Mirror() as server:
        for name, game_id in ((FIRST, "0021500492"), (SECOND, "0021500493")):
            packed = io.BytesIO()
            with py7zr.SevenZipFile(
                packed, "w", filters=[{"id": py7zr.FILTER_LZMA2, "preset": 0}]
            ) as archive:
                archive.writestr(sportvu_json(clip, moments, game_id=game_id), f"{game_id}.json")
            server.publish(SPORTVU_GAMES, name, packed.getvalue())
        server.publish(SPORTVU_LOGS, "0021500492.csv", LOG)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def out(tmp_path):
    return tmp_path / "deep" / "out"


@pytest.fixture
def download(mirror, out, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("weakside.feeds.download.retries.FIRST_PAUSE", 0.01)

    def download(*arguments):
        url = f"http://127.0.0.1:{mirror.server_port}"
        return CliRunner().invoke(app, ["download", *arguments, "--out", str(out), "--mirror", url])

    return download


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def test_games_come_with_their_logs_and_terms_and_only_once(download, mirror, out, clip):
    result = download("sportvu")
    assert result.exit_code == 0
    assert files_in(out) == [FIRST, SECOND, "play_by_play/0021500492.csv", "players.csv"]
    assert find_games([out]) == [out / FIRST, out / SECOND]
    assert players_for(None, [out / FIRST])["7"].three_made == 1
    assert_same_frames(read_game(out / FIRST).frames, clip.frames)
    for words in ("do not redistribute", "BOS: no play-by-play", f"weakside analyze {out}"):
        assert words in result.output
    mirror.requests.clear()
    assert download("sportvu").exit_code == 0
    assert not [name for name, _ in mirror.requests if name.endswith(".7z")]


def test_games_can_be_chosen(download, out):
    download("sportvu", "--match", "bos")
    assert files_in(out) == [SECOND]
    assert "No sportvu game has 'LAL'" in str(download("sportvu", "--match", "LAL").exception)


@pytest.mark.parametrize("ranges", [True, False])
def test_a_dropped_download_resumes(download, mirror, out, ranges):
    mirror.hang_ups, mirror.ranges = 5, ranges
    assert "Run the command again to resume" in str(download("sportvu", "--limit", "1").exception)
    assert files_in(out) == [f".{FIRST}.part"]
    assert download("sportvu", "--limit", "1").exit_code == 0
    assert (out / FIRST).read_bytes() == mirror.pages[mirror.page_of(FIRST)]
    assert [start for name, start in mirror.requests if name == FIRST] == [500 * n * ranges for n in range(6)]


@pytest.mark.parametrize(
    "spoil", [lambda content: content[::-1], lambda content: content * 50], ids=["other", "longer"]
)
def test_a_file_that_fails_its_checksum_is_not_kept(download, mirror, out, spoil):
    mirror.pages[mirror.page_of(FIRST)] = spoil(mirror.pages[mirror.page_of(FIRST)])
    assert "does not match its checksum" in str(download("sportvu").exception)
    assert files_in(out) == [SECOND]


def test_a_users_own_file_is_never_replaced(download, out):
    out.mkdir(parents=True)
    (out / FIRST).write_text("mine")
    assert "differs from the published file" in str(download("sportvu").exception)
    assert (out / FIRST).read_text() == "mine"


def test_a_listing_cannot_lead_out_of_the_folder(download, mirror, tmp_path):
    mirror.publish(SPORTVU_GAMES, "../escaped.7z", b"x")
    assert download("sportvu").exit_code == 0
    assert all(name.startswith("deep/out/") for name in files_in(tmp_path))


@pytest.mark.parametrize("end", [FIRST, ".csv", "recursive=1"])
def test_a_busy_server_is_asked_again(download, mirror, out, end):
    mirror.refusals[end] = [(503, {}), (429, {"Retry-After": "0"}), (502, {"Retry-After": "soon"})]
    assert download("sportvu").exit_code == 0
    assert len(files_in(out)) == 4


@pytest.mark.parametrize("form", ["seconds", "date", "hourly limit"])
def test_the_pause_that_a_server_asks_for_is_kept(download, mirror, form):
    until = int(time.time()) + 2
    mirror.refusals[FIRST] = [
        {
            "seconds": (429, {"Retry-After": "2"}),
            "date": (503, {"Retry-After": formatdate(until, usegmt=True)}),
            "hourly limit": (403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(until)}),
        }[form]
    ]
    assert download("sportvu", "--limit", "1").exit_code == 0
    assert time.time() >= until


def test_a_pause_of_an_hour_ends_the_run_and_says_when_to_return(download, mirror):
    mirror.refusals[FIRST] = [(429, {"Retry-After": "3600"})]
    assert "again in 60 minutes" in str(download("sportvu").exception)
    assert SECOND not in [name for name, _ in mirror.requests]


@pytest.mark.parametrize("status", [404, 503])
def test_a_game_that_stays_refused_is_named_and_costs_no_other(download, mirror, out, status):
    mirror.refusals[FIRST] = [(status, {})] * 20
    result = download("sportvu")
    assert f"{FIRST} answered {status}" in str(result.exception)
    assert "1 game is in" in result.output
    assert files_in(out) == [SECOND]


def test_a_teams_code_matches_only_that_team(download, mirror, out):
    archive = mirror.pages[mirror.page_of(SECOND)]
    names = [f"2016.NBA.Raw.SportVU.Game.Logs12.05.2015.{teams}.7z" for teams in ("POR.at.MIN", "ATL.at.MIA")]
    for name in names:
        mirror.publish(SPORTVU_GAMES, name, archive)
    download("sportvu", "--match", "por")
    assert files_in(out) == names[:1]
    download("sportvu", "--match", "2016")
    assert names[1] not in files_in(out)


@pytest.mark.parametrize("state", ["empty", "damaged"])
def test_an_archive_with_no_game_is_called_so(download, mirror, state):
    packed = io.BytesIO()
    py7zr.SevenZipFile(packed, "w").close()
    mirror.publish(
        SPORTVU_GAMES, "01.23.2016.UTA.at.WAS.7z", packed.getvalue() if state == "empty" else b"7z"
    )
    result = download("sportvu")
    assert f"UTA.at.WAS: the published archive is {state}" in result.output
    assert "2 games are in" in result.output


def test_a_users_own_players_file_is_kept(download, out):
    out.mkdir(parents=True)
    (out / "players.csv").write_text("player_id,height\n7,80\n")
    assert "left as it is" in download("sportvu").output
    assert (out / "players.csv").read_text() == "player_id,height\n7,80\n"


def test_a_servers_refusal_is_told(download):
    assert "answered 404" in str(download("skillcorner").exception)


def test_skillcorners_tracking_is_fetched_from_lfs(download, mirror, out, clip, tmp_path):
    shooter = clip.matchup.home.players[0].id
    shot = {"period": 1, "startFrame": 9, "startGameClock": 700, "shooterId": shooter, "outcome": True}
    write_skillcorner(tmp_path / "source", clip, skillcorner_lines(clip), {"shots": [shot]})
    for path in (tmp_path / "source").iterdir():
        mirror.publish(
            SKILLCORNER, f"matches/114000/{path.name}", path.read_bytes(), lfs=path.suffix == ".gz"
        )
    mirror.publish(SKILLCORNER, "player_id_aliases.csv", b"player_id,canonical_player_id\n1,2\n")
    mirror.publish(SKILLCORNER, "matches.json", b"[]")
    output = download("skillcorner").output
    assert "MIT licence" in output
    assert "play-by-play" not in output
    assert len(files_in(out)) == 5
    (game,) = find_games([out])
    assert players_for(None, [game.parent])[shooter].two_made == 1
    assert_same_frames(read_game(game).frames, clip.frames)
