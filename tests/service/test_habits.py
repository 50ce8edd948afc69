from msgspec.structs import replace

from tests.support.engine_runs import run
from weakside.engine.events import Action
from weakside.feeds.remote import Remote


def test_the_summary_compares_tonight_with_the_opponents_latest_stored_games(start_server, synthetic):
    server, matchup = start_server(), synthetic.game.matchup
    played = [
        event
        for event in run(matchup, synthetic.game.frames)
        if event.__struct_config__.tag not in ("tick", "hole")
    ]
    remote = Remote(server.url, server.token)

    def load(game_id, coverage, teams=matchup):
        """With every action made a pick that is guarded in one way."""
        picks = {"kind": "pick", "coverage": None, "screener_coverage": coverage}
        remote.load(
            game_id, teams, [replace(each, **picks) if isinstance(each, Action) else each for each in played]
        )

    def changes(game_id):
        summary = server.http.get(f"/v1/games/{game_id}/summary").json()
        lines = summary["windows"]["game"][matchup.home.id]["offense"]["actions"]
        return [(line["text"], line["sample"].split(", ")[1]) for line in lines if line["kind"] == "change"]

    load("long-ago", "show")
    assert changes("long-ago") == []
    for number in range(8):
        load(f"lately-{number}", "drop")
    load(
        "another-club",
        "show",
        replace(matchup, away=replace(matchup.away, name="Others", abbreviation="OTH")),
    )
    load("tonight", "show")
    assert changes("tonight") == [("They show on more picks than usual", "100% · 0% in 8 stored games")]
