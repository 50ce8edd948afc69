"""`GET /v1/plays` over a service's stored games, and all that `weakside open` serves over a folder."""

import io
import shutil
import zipfile

import msgspec
import pytest
from kloppy import sportscode

from tests.support.commands import weakside
from tests.support.scripted_events import analysis_of
from tests.support.short_season import MATCHUP, OpenFolder, game
from weakside.analysis import find_plays
from weakside.engine.matchup import Matchup, Team

GAME = "0021500009"


@pytest.fixture(scope="module")
def loaded(server, analysed_game):
    weakside("load", analysed_game, "--url", server.url, "--replace")
    yield server
    server.http.delete(f"/v1/games/{GAME}")


@pytest.mark.parametrize(
    "filters", [{}, {"outcome": "made", "period": 1}, {"of": "actions", "action": "drive"}]
)
def test_stored_games_give_what_their_folder_does(loaded, analysed_game, filters):
    found = loaded.http.get("/v1/plays", params={"game": GAME, **filters}).json()
    assert found["count"] > 0
    assert found["plays"] == find_plays(analysed_game, **filters).to_dicts()


def test_a_game_in_play_is_searched_as_it_grows_and_is_gone_when_deleted(server, synthetic):
    def count():
        return server.http.get("/v1/plays", params={"game": "growing"}).json()["count"]

    server.feed(synthetic.game, "growing", end=False, frames=synthetic.game.frames[:1000])
    early = count()
    server.feed(synthetic.game, "growing", frames=synthetic.game.frames[:2500])
    assert 0 < early < count()
    server.http.delete("/v1/games/growing").raise_for_status()
    assert server.http.get("/v1/plays", params={"game": "growing"}).json() == {"detail": "no game growing"}


def test_players_on_no_roster_go_by_their_ids(server):
    nameless = Matchup(Team("H"), Team("A"))
    lines = msgspec.json.Encoder().encode_lines([nameless, *game()])
    server.http.put("/v1/games/nameless/events", content=lines).raise_for_status()
    found = server.http.get("/v1/plays?game=nameless&opponent_lineup=a1&choices=true").json()
    server.http.delete("/v1/games/nameless")
    assert [play["text"] for play in found["plays"][:2]] == ["Player h0 scores 2", "Player h1 misses"]


def test_a_query_is_paged_counted_and_exported(opened):
    wade = {"player": "Wade", "role": "handler"}
    found = opened.http.get("/v1/plays", params=wade | {"skip": 2, "limit": 2}).json()
    assert (found["count"], found["games"], found["points"]) == (9, 3, 15)
    assert [(play["game_id"], play["possession"]) for play in found["plays"]] == [("1", 5), ("2", 1)]
    assert found["chosen"] == [{"label": "Dwyane Wade with the ball", "filters": ["player", "role"]}]

    one = opened.http.get("/v1/plays", params=wade | {"game": "2", "format": "xml", "offset": "1=1:00"})
    assert sportscode.load(io.BytesIO(one.content)).codes[0].timestamp.total_seconds() == 57
    every = opened.http.get("/v1/plays", params=wade | {"format": "xml"})
    assert zipfile.ZipFile(io.BytesIO(every.content)).namelist() == ["1.xml", "2.xml", "3.xml"]
    odd = opened.http.get("/v1/plays", params={"player": "a4", "format": "csv"})
    assert odd.headers["content-disposition"].endswith("''1-1-img-src-x-onerror-document-title-1-a.csv")


@pytest.mark.parametrize("query", ["player=Johnson", "plyer=Wade", "limit=99999", "format=pdf", "of=games"])
def test_a_bad_query_is_refused(opened, query):
    assert opened.http.get(f"/v1/plays?{query}").status_code == 422


def test_a_folder_answers_as_the_service_does_once_it_is_loaded(loaded, analysed_game, tmp_path):
    with OpenFolder(tmp_path, analysed_game) as site:
        for path in ("summary", "box-score", "possessions", "possessions/2?areas=1", "possessions/2/eav"):
            ours, theirs = (
                each.http.get(f"/v1/games/{GAME}/{path}").raise_for_status() for each in (site, loaded)
            )
            assert ours.json() == theirs.json(), path
        team = site.http.get("/v1/whatif").json()["teams"][0]["id"]
        assert site.http.post("/v1/whatif", json={"team": team}).json()["before"]["points_per_100"] > 0


def test_an_open_folder_is_only_read_and_only_by_this_machines_own_pages(opened):
    def files():
        return {path: path.stat().st_mtime_ns for path in opened.analysed.rglob("*")}

    before = files()
    assert opened.output.startswith(f"Weakside is at http://127.0.0.1:{opened.port}/\n")
    assert opened.http.get("/report.html", headers={"Host": "rebound.test"}).status_code == 403
    assert opened.http.get("/v1/plays", headers={"Origin": "http://elsewhere.test"}).status_code == 403
    for method, path in (("DELETE", ""), ("PUT", "/events"), ("POST", "/play-by-play")):
        assert opened.http.request(method, f"/v1/games/1{path}").is_client_error
    for path in (
        "/report/teams/nobody.html",
        "/report/%2e%2e/games.parquet",
        "/games.parquet",
        "/v1/games/9",
    ):
        assert opened.http.get(path).status_code == 404
    policy = opened.http.get("/report.html").headers["content-security-policy"]
    assert "unsafe" not in policy.partition("script-src")[2]
    assert files() == before


def test_games_that_are_added_while_it_is_open_appear(tmp_path):
    analysis_of(folder := tmp_path / "season", game(), matchup=MATCHUP)
    with OpenFolder(tmp_path, folder) as site:
        assert site.http.get("/v1/plays").json()["games"] == 1
        analysis_of(folder, game(), game(), matchup=MATCHUP)
        assert site.http.get("/v1/plays").json()["games"] == 2
        assert site.http.get("/v1/games/2/possessions/1").json()["ticks"]
        shutil.rmtree(folder)
        assert "has no games.parquet" in site.http.get("/v1/games").json()["detail"]
