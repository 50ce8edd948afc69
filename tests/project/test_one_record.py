"""A corrected game gives the same figures wherever it is read."""

import json
import re
from collections import Counter

import msgspec
import polars as pl
from playwright.sync_api import expect

from tests.support.commands import weakside
from tests.support.tablet_games import choose_team, listed
from weakside.analysis.play_by_play.corrections import entries_of

GAME = "0021500009"


def test_the_summary_rest_the_report_an_export_whatif_and_the_tablet_agree(
    synthetic, game_file, start_server, tablet, tmp_path
):
    # The scorer overrules the tracking: a shot that the ball's track shows going in did not.
    entries = entries_of(synthetic.game.play_by_play)
    index = next(at for at, entry in enumerate(entries) if entry.kind == "shot" and entry.made)
    entries[index] = msgspec.structs.replace(entries[index], made=False, other_player_id=None)
    matchup = synthetic.game.matchup
    teams = [matchup.home.id, matchup.away.id]
    points, shots, turnovers = Counter(), Counter(), Counter()
    for entry in entries:
        points[entry.team_id] += (entry.value or 1) if entry.made else 0
        shots[entry.team_id] += entry.kind == "shot"
        turnovers[entry.team_id] += entry.kind == "turnover"

    log, policy = tmp_path / "log.json", tmp_path / "policy.toml"
    analysed, exported = tmp_path / "analysed", tmp_path / "exported"
    log.write_bytes(msgspec.json.encode(entries))
    policy.write_text('[[shots]]\nregion = "midrange"\nscale = 0.5\n')
    server = start_server()
    weakside("analyze", game_file, "--pbp", log, "--out", analysed)
    weakside("load", analysed, "--url", server.ws_url)
    weakside("games", "export", "--out", exported, "--url", server.ws_url)

    def get(route, **params):
        return server.http.get(f"/v1/games/{GAME}/{route}", params=params).raise_for_status().json()

    box, rows, summary = get("box-score")["teams"], get("possessions")["possessions"], get("summary")
    for team in teams:
        whole = summary["windows"]["game"][team]
        account = {line["part"]: line for line in whole["points_account"]}
        assert box[team]["points"] == round(sum(line["points"] for line in account.values())) == points[team]
        assert box[team]["turnovers"] == account["turnovers"]["count"] == turnovers[team]
        in_rows = sum(len(row["shots"]) for row in rows if row["team_id"] == team)
        assert whole["shooting"]["shots"] == in_rows == shots[team]

    question = {"team": teams[0], "policy": {"shots": [{"region": "midrange", "scale": 0.5}]}}
    change = server.http.post("/v1/whatif", json=question, timeout=120).json()["change"]
    for folder in (analysed, exported):
        printed = weakside("whatif", folder, "--team", teams[0], "--policy", policy, "--seasons", 0, "--json")
        assert json.loads(printed)["change"] == change
        weakside("report", folder)
        report = " ".join(re.sub(r"<[^>]+>", " ", (folder / "report.html").read_text()).split())
        assert "no play-by-play" not in report
        [table] = map(pl.read_csv, folder.rglob("box_score.csv"))
        for team in teams:
            assert f" {points[team]} points" in report and f"from {shots[team]} shots" in report
            own = table.filter(pl.col("team_id").cast(str) == team)
            assert own["points", "field_goal_attempts"].sum().row(0) == (points[team], shots[team])

    page = tablet(f"{server.url}/#game={GAME}")
    expect(page.locator(".score")).to_have_text([str(points[team]) for team in teams])
    choose_team(page, matchup.home.name)
    expect(page.locator(".margin")).to_contain_text(f"{points[teams[0]]} to {points[teams[1]]}")
    expect(page.locator(".shooting small")).to_contain_text([f"{shots[team]} shots" for team in teams])

    page.get_by_role("link", name="Replay").tap()
    expect(page.locator(".possessions li a > span")).to_have_text([row["ending"] for row in reversed(rows)])
    shooter = entries[index].player_id
    page.get_by_label("Player", exact=True).select_option(shooter)
    assert listed(page) == [row["possession"] for row in get("possessions", player_id=shooter)["possessions"]]

    page.get_by_role("link", name="What if").tap()
    page.get_by_role("slider", name="Mid-range").fill("-50")
    shown = f"{change['points_per_shot']:+.3f}".replace("-", "−")
    expect(page.locator("[data-figure=points_per_shot] strong")).to_have_text(shown, timeout=60_000)
