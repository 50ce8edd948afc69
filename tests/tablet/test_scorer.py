"""The scorer's word on the tablet, and a feed that is not basketball."""

import re

import msgspec
from playwright.sync_api import expect

from tests.support.tablet_games import choose_team
from weakside.analysis.play_by_play.corrections import entries_of
from weakside.engine.events.scorer import ScorerEntry

FRAMES_A_SECOND = 25


def test_the_score_the_fouls_and_the_marks_follow_the_scorer(server, tablet, synthetic):
    game, home = synthetic.game, synthetic.game.matchup.home
    entries = [entry for entry in entries_of(game.play_by_play) if entry.kind != "foul"]
    basket = next(at for at, entry in enumerate(entries) if entry.kind == "shot" and entry.made)
    so_far, scored = entries[: basket + 1], entries[basket]
    assert sum(bool(entry.made) for entry in so_far) == 1

    def post(log):
        reply = server.http.post("/v1/games/tablet-scorer/play-by-play", content=msgspec.json.encode(log))
        assert reply.is_success, reply.text

    server.feed(game, "tablet-scorer", end=False)
    page = tablet(f"{server.url}/#game=tablet-scorer")
    choose_team(page, home.name)
    expect(page.locator(".margin")).to_contain_text("by the scoreboard")
    page.get_by_role("link", name="Replay").tap()
    rows = page.locator(".possessions li")
    expect(rows.first).to_be_visible()
    expect(page.locator(".unconfirmed, .fouls > *")).to_have_count(0)

    fouler = home.players[0]
    fouls = [ScorerEntry(1, scored.game_clock, "foul", home.id, fouler.id)] * 4
    post(so_far + fouls)
    score = [str(scored.value * (team.id == scored.team_id)) for team in (home, game.matchup.away)]
    expect(page.locator(".score")).to_have_text(score)
    ours, theirs = page.locator(".fouls p").all()
    expect(ours).to_have_text(re.compile(f"^4 team fouls#{fouler.jersey} .* 4 fouls$"))
    expect(theirs).to_have_text("0 team foulsIn the bonus")
    expect(rows.filter(has_text="makes").last).not_to_contain_text("unconfirmed")
    expect(rows.filter(has_text="makes").first).to_contain_text("unconfirmed")

    page.get_by_role("link", name="Timeout").tap()
    post([*so_far[:-1], msgspec.structs.replace(scored, made=False, other_player_id=None)])
    expect(page.locator(".score")).to_have_text(["0", "0"])
    expect(page.locator(".margin")).to_contain_text("0 to 0by the scorer")
    expect(page.locator(".trouble, .bonus")).to_have_count(0)


def test_a_feed_that_is_not_basketball_is_named_and_shows_no_values_until_it_is(server, tablet, synthetic):
    game = synthetic.game
    frames = type(game.frames)(game.frames.records.copy(), game.frames.lineups)
    good, bad = 40 * FRAMES_A_SECOND, 100 * FRAMES_A_SECOND
    frames.records["xy"][good:bad] *= 7
    frames.records["ball"][good:bad, :2] *= 7
    server.feed(game, "tablet-problem", end=False, frames=frames[:good])
    page = tablet(f"{server.url}/#game=tablet-problem")
    expect(page.locator(".options li")).to_have_count(5)

    server.feed(game, "tablet-problem", end=False, frames=frames[:bad])
    problem = server.http.get("/v1/games/tablet-problem").json()["problem"]
    for _ in ("as it happens", "on a fresh page"):
        expect(page.get_by_role("alert")).to_contain_text(problem)
        expect(page.locator(".options li, .curve, .notes a")).to_have_count(0)
        page.reload()

    server.feed(game, "tablet-problem", end=False, frames=frames)
    expect(page.get_by_role("alert")).to_be_hidden()
    expect(page.locator(".options li")).to_have_count(5)
