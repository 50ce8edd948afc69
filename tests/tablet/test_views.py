"""Each view of the tablet, in a real browser on a real service."""

import base64
import dataclasses
import re

import msgspec
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.fixtures.tablet import LANDSCAPE, PHONE, PORTRAIT
from tests.support.tablet_games import address, choose_team, feeding, listed, picture
from weakside.engine.events import Event
from weakside.feeds.remote import Remote
from weakside.feeds.synthetic import synthetic_game

GAME = "tablet-finished"
MARKUP = "<img/src=x/onerror=document.title='run'>"


@pytest.fixture(scope="module")
def events(server, synthetic):
    server.feed(synthetic.game, GAME)
    return server.events(GAME)


@pytest.fixture
def open_view(server, tablet, events):
    return lambda view, more="", **options: tablet(f"{server.url}/#view={view}&game={GAME}{more}", **options)


def of_type(events, kind, **wanted):
    return [event for event in events if event["type"] == kind and wanted.items() <= event.items()]


def a_tick_with_a_hole(events):
    return next(
        tick for tick in of_type(events, "tick") if tick["eav"] and tick["holes"] and tick["seq"] > 50
    )


def worth(option):
    return option["eav"] if option["epv"] is None else option["epv"]


def link_to(tick):
    return f"&possession={tick['possession']}&time={tick['time']}"


def test_live_players_glide_between_ticks_and_the_best_option_is_marked(server, tablet, synthetic):
    server.feed(synthetic.game, "tablet-live", end=False, frames=synthetic.game.frames[:10])
    page = tablet(f"{server.url}/#game=tablet-live")
    with feeding(server, synthetic.game, "tablet-live"):
        expect(page.get_by_role("status")).to_have_text("Live")
        expect(page.locator("header")).to_contain_text(re.compile(r"Q1\d+:\d\d.*Synthetic game"))
        expect(page.locator(".options li[aria-current=true]")).to_have_count(1)
        expect(page.locator(".curve").first).to_be_attached()
        frames, pictures = page.evaluate("""async () => {
            const canvas = document.querySelector("canvas"), seen = [];
            const pen = canvas.getContext("2d"), write = pen.fillText.bind(pen);
            let places = "";
            pen.fillText = (text, x, y) => (places += `${x},${y} `, write(text, x, y));
            while (seen.length < 30) {
                await new Promise(requestAnimationFrame);
                seen.push(places);
                places = "";
            }
            return [seen.length, new Set(seen).size];
        }""")
    assert pictures > frames / 2  # drawing ticks alone would give one picture in twelve frames


def test_a_link_opens_its_moment_with_each_attackers_option_by_name(open_view, events, synthetic):
    tick = a_tick_with_a_hole(events)
    matchup = synthetic.game.matchup
    surnames = {player.id: player.name.split()[-1] for player in matchup.home.players + matchup.away.players}
    page = open_view("replay", link_to(tick))

    expect(page.locator(".options .name")).to_have_text([surnames[each["player_id"]] for each in tick["eav"]])
    shown = [float(text) for text in page.locator(".options .value").all_inner_texts()]
    assert shown == pytest.approx(list(map(worth, tick["eav"])), abs=0.0051)
    best = max(tick["eav"], key=worth)
    expect(page.locator(".options [aria-current=true] .name")).to_have_text(surnames[best["player_id"]])
    expect(page.locator(".best-hole")).to_contain_text(surnames[tick["holes"][0]["player_id"]])


@pytest.mark.parametrize("direction", [-1, 1])
def test_the_field_is_drawn_where_the_service_put_it(open_view, server, events, direction):
    tick = next(t for t in of_type(events, "tick", attack_direction=direction, half_court=True) if t["holes"])
    ticks = server.http.get(f"/v1/games/{GAME}/possessions/{tick['possession']}?field=1").json()["ticks"]
    [encoded] = [each["field"] for each in ticks if each["seq"] == tick["seq"]]
    field = np.frombuffer(base64.b64decode(encoded), np.uint8).reshape(47, 50) / 160
    spots = -direction * np.stack(np.meshgrid(np.arange(47) - 46.5, np.arange(50) - 24.5, indexing="ij"), -1)
    attackers = np.array([(player["x"], player["y"]) for player in tick["players"][:5]])
    reach = np.linalg.norm(spots[:, :, None] - attackers, axis=-1).min(-1)
    page = open_view("replay", link_to(tick))
    expect(page.locator(".moment b")).to_have_count(2)

    def green():
        return np.array(page.evaluate("""async (spots) => {
            await new Promise(requestAnimationFrame);
            const canvas = document.querySelector("canvas"), pen = canvas.getContext("2d");
            const { data } = pen.getImageData(0, 0, canvas.width, canvas.height);
            return spots.map(([x, y]) => {
                const at = pen.getTransform().transformPoint({ x, y });
                const pixel = 4 * (Math.floor(at.y) * canvas.width + Math.floor(at.x));
                return data[pixel + 1] > data[pixel] + 25 && data[pixel + 1] >= data[pixel + 2] - 4;
            });
        }""", spots.reshape(-1, 2).tolist())).reshape(47, 50)  # fmt: skip

    everything = green()
    page.get_by_role("button", name="Holes only").click()
    holes = green()
    # Lines, arrows and players cover a little of it.
    assert everything[(field > 0.55) & (reach > 2.5)].mean() > 0.85
    assert everything[field < 0.4].mean() < 0.02
    assert holes[(field > 0.55) & (reach > 6)].mean() > 0.75
    assert not holes[reach < 4].any()


def test_replay_steps_scrubs_plays_and_keeps_its_place_in_the_address(open_view, events):
    ticks = of_type(events, "tick", possession=2)
    page = open_view("replay", "&possession=2")
    scrubber = page.get_by_role("slider")
    expect(scrubber).to_have_attribute("max", str(len(ticks) - 1))

    def comes_to(index):
        expect(scrubber).to_have_value(str(index))
        page.wait_for_url(re.compile(f"time={ticks[index]['time']:.2f}"))

    page.get_by_role("button", name="Step forward").tap()
    page.keyboard.press("ArrowRight")
    comes_to(2)
    before = picture(page)
    scrubber.tap(position={"x": scrubber.bounding_box()["width"] - 22, "y": 40})
    comes_to(len(ticks) - 1)
    assert picture(page) != before

    scrubber.fill(str(len(ticks) - 3))
    page.get_by_role("button", name="½×").tap()
    page.get_by_role("button", name="Play").tap()
    expect(scrubber).to_have_value(str(len(ticks) - 1))
    page.keyboard.press("ArrowUp")
    page.wait_for_url(re.compile("possession=3"))


def test_possessions_are_filtered_by_team_player_and_period(open_view, server, events):
    possessions = of_type(events, "possession", phase="start")
    page = open_view("replay")
    expect(page.locator(".possessions li")).to_have_count(len(possessions))

    page.get_by_label("Team").select_option("2")
    assert listed(page) == [each["id"] for each in possessions if each["team_id"] == "2"]
    page.get_by_label("Team").select_option("")

    player = of_type(events, "shot")[0]["player_id"]
    page.get_by_label("Player", exact=True).select_option(player)
    page.get_by_label("Period").select_option("1")
    his = server.http.get(f"/v1/games/{GAME}/possessions", params={"player_id": player}).json()["possessions"]
    assert listed(page) == [row["possession"] for row in his]
    assert 0 < len(his) < len(possessions)


def test_timeout_shows_the_summary_and_each_number_opens_its_plays(open_view, server, synthetic):
    ours = server.http.get(f"/v1/games/{GAME}/summary").json()["windows"]["game"]["2"]
    page = open_view("live")
    choose_team(page, synthetic.game.matchup.away.name)
    page.reload()  # the team and the window are remembered

    for name in ("offense", "defense"):
        findings = page.get_by_role("region", name=f"Our {name}").locator(".costs li .statement > span")
        expect(findings).to_have_text([finding["text"] for finding in ours[name]["costs"]])
    offense = page.get_by_role("region", name="Our offense")
    expect(offense.locator(".making b")).to_have_text(
        f"{ours['shooting']['scored'] / ours['shooting']['shots']:.2f}"
    )
    expect(page.locator(".lineup .player")).to_have_count(5)

    behind = {
        ".sample": ours["offense"],
        ".shooting": ours["shooting"],
        ".bubble": ours["holes"][0],
    }
    for number, figure in behind.items():
        page.locator(number).first.tap()
        numbers = [play["possession"] for play in figure["plays"]]
        page.wait_for_url(re.compile("possession="))
        assert (listed(page), int(address(page)["possession"])) == (numbers, numbers[0])
        page.go_back()


def test_timeout_says_what_is_working_and_what_is_hurting_in_points(server, tablet, events, synthetic):
    matchup, sure = synthetic.game.matchup, {"made": True, "p_make": 0.9}
    hot = [event | sure if event["type"] == "shot" else event for event in events if event["type"] != "end"]
    Remote(server.url, server.token).load("tablet-hot", matchup, msgspec.convert(hot, list[Event]))
    ours = server.http.get("/v1/games/tablet-hot/summary").json()["windows"]["game"][matchup.home.id]
    page = tablet(f"{server.url}/#view=timeout&game=tablet-hot")
    page.get_by_role("button", name=matchup.home.name).tap()
    page.get_by_text("Game", exact=True).tap()
    lines = ours["offense"]["actions"] + ours["defense"]["actions"]
    expect(page.locator(".actions h3")).to_have_text(["What is working", "What is hurting"])
    expect(page.locator(".actions .statement > span")).to_have_text([line["text"] for line in lines])
    expect(page.locator(".actions .amount b").first).to_have_text(str(lines[0]["points"]))
    page.locator(".actions .line").first.tap()
    page.wait_for_url(re.compile("possession="))
    assert listed(page) == [play["possession"] for play in lines[0]["plays"]]


def test_only_advice_that_passed_is_shown_with_its_evidence_a_tap_away(open_view, server, events):
    tick = next(tick for tick in of_type(events, "tick") if tick["decision"] and tick["double"])
    evidence = {each["name"]: each for each in server.http.get("/v1/advice").json()}
    page = open_view("replay", link_to(tick))

    def reload_with(*passed):
        verdicts = [each | {"passed": name in passed} for name, each in evidence.items()]
        page.route("**/v1/advice", lambda route: route.fulfill(json=verdicts))
        with page.expect_response("**/v1/advice"):
            page.reload()
        expect(page.locator(".moment b")).to_have_count(2)

    reload_with("shoot_or_pass", "double_team")
    advice = tick["decision"]["advice"]
    expect(page.locator(".advice h3")).to_have_text(["Advice to the handler", "Advice to the defense"])
    expect(page.locator(".advice")).to_contain_text({"hold": "Keep it"}.get(advice, advice.title()))
    page.get_by_role("button", name="Evidence").last.tap()
    expect(page.get_by_role("dialog")).to_contain_text(evidence["double_team"]["claim"])
    expect(page.get_by_role("dialog").get_by_role("row")).to_have_count(
        1 + len(evidence["double_team"]["rows"])
    )

    reload_with("shot_selection")
    expect(page.locator(".advice h3")).to_have_text(["Shot selection"])
    reload_with()
    expect(page.locator(".advice")).to_be_hidden()


def test_a_short_fiba_game_with_no_score_shows_none_and_says_there_is_too_little(server, tablet):
    game = synthetic_game(seed=1, seconds=20, court="fiba").game
    game.frames.records["score"] = -1
    server.feed(game, "tablet-short")
    page = tablet(f"{server.url}/#game=tablet-short")
    expect(page.get_by_role("status")).to_have_text("Final")
    expect(page.locator(".options li")).to_have_count(5)
    expect(page.locator(".score:visible")).to_have_count(0)
    choose_team(page, game.matchup.home.name)
    expect(page.get_by_text("Too few possessions to say.")).to_have_count(2)
    expect(page.locator(".caveat")).to_contain_text("FIBA")


def test_names_from_a_feed_stay_text(server, tablet, synthetic):
    def renamed(team):
        players = tuple(msgspec.structs.replace(each, name=MARKUP, jersey="<b>") for each in team.players)
        return msgspec.structs.replace(team, name=MARKUP + team.id, abbreviation=MARKUP, players=players)

    old = synthetic.game.matchup
    matchup = msgspec.structs.replace(old, home=renamed(old.home), away=renamed(old.away))
    server.feed(dataclasses.replace(synthetic.game, matchup=matchup), "tablet-markup")
    page = tablet(f"{server.url}/#game=tablet-markup")

    def shows_it_as_text(part):
        expect(page.locator(part).first).to_contain_text(MARKUP)
        assert (page.locator("img").count(), page.title()) == (0, "Weakside")
        assert page.evaluate("document.documentElement.scrollWidth") == LANDSCAPE["width"]

    for part in ("header", ".options", ".notes"):
        shows_it_as_text(part)
    choose_team(page, MARKUP + "1")
    shows_it_as_text(".lineup")
    page.locator(".player[href]").first.tap()
    shows_it_as_text(".about")
    page.get_by_role("link", name="Games").tap()
    shows_it_as_text(".games")


@pytest.mark.parametrize("viewport", [LANDSCAPE, {"width": 1024, "height": 700}, PORTRAIT], ids=str)
def test_every_view_fits_the_screen_with_targets_for_a_thumb(open_view, server, synthetic, viewport):
    page = open_view("timeout", viewport=viewport)
    proven = [each | {"passed": True} for each in server.http.get("/v1/advice").json()]  # it takes up room
    page.route("**/v1/advice", lambda route: route.fulfill(json=proven))
    with page.expect_response("**/v1/advice"):
        page.reload()
    choose_team(page, synthetic.game.matchup.home.name)
    for key, ready in [("1", ".notes a"), ("2", ".lineup"), ("3", ".moment b")]:
        page.keyboard.press(key)
        page.locator(ready).first.wait_for()
        small, overflowing = page.evaluate("""() => [
            [...document.querySelectorAll("a[href], button, select, input")].filter((target) => {
                const { width, height } = target.getBoundingClientRect();
                return width > 0 && Math.min(width, height) < 43.9;
            }),
            [...document.querySelectorAll("html, main, header, .transport, .options ul")].filter(
                (box) => box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1),
        ].map((faults) => faults.map((element) => element.outerHTML.slice(0, 80)))""")
        assert (small, overflowing) == ([], [])


@pytest.mark.parametrize("viewport", [PHONE, {"width": 844, "height": 340}], ids=str)
def test_a_phone_shows_the_court_all_five_options_and_the_best_hole_at_once(open_view, viewport):
    page = open_view("live", viewport=viewport)
    expect(page.locator(".options li")).to_have_count(5)
    for part in [page.locator("canvas"), *page.locator(".options li").all(), page.locator(".best-hole")]:
        expect(part).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]
