"""The tablet on an arena's network: outages, restarts, sign-in, and what it costs to watch."""

import re
import ssl
import subprocess
import time

import pytest
from playwright.sync_api import expect

from tests.fixtures.tablet import ARENA_HOST
from tests.support.servers import wait_for
from tests.support.tablet_games import choose_team, feeding, listed, memory_by_quarter, overhear
from weakside.feeds.synthetic import synthetic_game

FRAMES_A_SECOND = 25


def assert_nothing_missing_or_doubled(page, heard, stored, opened_after=0):
    kinds = ("possession", "touch", "shot", "opportunity")
    page.get_by_role("link", name="Replay").click()
    numbers = sorted({event["possession"] for event in stored if event["type"] == "possession"})
    expect(page.locator(".possessions li")).to_have_count(len(numbers))
    assert listed(page) == numbers
    due = [event["seq"] for event in stored[opened_after:] if event["type"] in kinds]
    assert [event["seq"] for event in heard if event["type"] in kinds] == due


def set_hidden(page, hidden):
    page.evaluate(
        """(value) => {
            Object.defineProperty(document, "hidden", { value, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


@pytest.mark.parametrize("fault", ["outage", "lock"])
def test_the_page_catches_up_by_itself_without_old_ticks(server, tablet, wifi, synthetic, fault):
    game, game_id, network = synthetic.game, f"tablet-{fault}", wifi(server.url)
    server.feed(game, game_id, end=False, frames=game.frames[: 150 * FRAMES_A_SECOND])
    opened_after = server.game(game_id)["recent_seq"]
    page = tablet(f"{network.url}/#game={game_id}", failing_requests=True)
    heard = overhear(page)
    choose_team(page, game.matchup.home.name)
    expect(page.get_by_role("status")).to_contain_text("Feed stopped")
    summary = page.locator(".ends").inner_text()

    network.fail()
    if fault == "lock":
        set_hidden(page, True)
    server.feed(game, game_id)
    expect(page.get_by_role("status")).to_have_text(re.compile(r"Tablet offline · \d+ s"))
    page.get_by_role("link", name="Live").click()
    expect(page.locator(".banner")).to_contain_text("Tablet offline")
    page.get_by_role("link", name="Timeout").click()
    assert page.locator(".ends").inner_text() == summary

    network.recover()
    if fault == "lock":
        set_hidden(page, False)
    expect(page.get_by_role("status")).to_have_text("Final")
    expect(page.locator(".ends")).not_to_have_text(summary, use_inner_text=True)
    assert_nothing_missing_or_doubled(page, heard, server.events(game_id), opened_after)
    assert sum(event["type"] == "tick" for event in heard) == 2  # the newest, each time it connected


def test_from_no_game_through_a_restart_to_a_replaced_game(start_server, tablet, synthetic):
    game, server = synthetic.game, start_server()
    page = tablet(server.url, failing_requests=True)
    heard = overhear(page)
    expect(page.get_by_role("heading")).to_have_text("No game yet")
    expect(page.locator("main")).to_contain_text(f"weakside feed GAME_FILE --url {server.ws_url}")

    server.feed(game, "night", end=False, frames=game.frames[: 60 * FRAMES_A_SECOND])
    expect(page.locator(".options li")).to_have_count(5)
    server.kill()
    expect(page.get_by_role("status")).to_contain_text("Service unreachable")
    server.start()
    server.feed(game, "night")
    expect(page.get_by_role("status")).to_have_text("Final")
    assert_nothing_missing_or_doubled(page, heard, server.events("night"))

    server.http.delete("/v1/games/night").raise_for_status()
    server.feed(game, "night", frames=game.frames[: 5 * FRAMES_A_SECOND])
    expect(page.locator(".possessions li")).to_have_count(1)


def test_a_game_is_kept_until_it_is_final_and_the_list_follows_both(start_server, tablet, synthetic):
    game, server = synthetic.game, start_server()
    server.feed(game, "ours", end=False, frames=game.frames[:50])
    page = tablet(server.url, failing_requests=True)
    what_if = page.get_by_role("link", name="What if")  # its address names the game on screen
    expect(what_if).to_have_attribute("href", re.compile("ours"))
    page.get_by_role("link", name="Games").tap()
    rows = page.locator(".games li small")
    expect(rows).to_contain_text(["ours"])

    with feeding(server, game, "theirs"):
        expect(rows).to_contain_text(["theirs", "ours"])
        expect(page.locator(".games [aria-current] small")).to_contain_text("ours")
        page.context.set_offline(True)
        expect(page.get_by_text("The list cannot be reached")).to_be_visible()
        page.context.set_offline(False)
        expect(page.get_by_text("The list cannot be reached")).to_be_hidden()

        page.get_by_role("link", name="Live", exact=True).tap()
        page.reload()
        expect(page.get_by_role("status")).to_contain_text("Feed stopped")
        with page.expect_response("**/v1/games/ours"):  # it has looked round by itself, and stayed
            pass
        server.feed(game, "ours", frames=game.frames[:50])
        expect(what_if).to_have_attribute("href", re.compile("theirs"))

    server.feed(game, "last-fed", frames=game.frames[:50])
    server.feed(game, "theirs", frames=game.frames[:50])
    page.goto(f"{server.url}/#view=games&game=ours")
    expect(rows).to_contain_text(["last-fed", "theirs", "ours"])
    page.get_by_role("link", name="Live", exact=True).tap()
    server.http.delete("/v1/games/ours").raise_for_status()
    expect(page.get_by_role("heading", level=1)).to_have_text("Game ours was deleted")


def test_a_dead_ball_is_not_a_stopped_feed(server, tablet, synthetic):
    game = synthetic.game
    timeout = game.frames[: 60 * FRAMES_A_SECOND]
    timeout = type(timeout)(timeout.records.copy(), timeout.lineups)
    for field in ("game_clock", "shot_clock"):
        timeout.records[field][100:] = timeout.records[field][100]
    server.feed(game, "tablet-dead-ball", end=False, frames=timeout[:200])
    with feeding(server, game, "tablet-dead-ball", timeout):
        page = tablet(f"{server.url}/#game=tablet-dead-ball")
        expect(page.get_by_role("status")).to_have_text("Dead ball")
    expect(page.get_by_role("status")).to_have_text(re.compile(r"Feed stopped · \d+ s"))


def test_a_viewer_takes_under_10_kilobytes_a_second_of_play(server, tablet, wifi, synthetic):
    game, network = synthetic.game, wifi(server.url)
    server.feed(game, "tablet-bytes", end=False, frames=game.frames[:10])
    page = tablet(f"{network.url}/#game=tablet-bytes")
    heard = overhear(page)
    expect(page.locator(".options li")).to_have_count(5)
    before, deadline = network.received, time.monotonic() + 30
    with feeding(server, game, "tablet-bytes"):
        while len(ticks := [event for event in heard if event["type"] == "tick"]) < 25:
            assert time.monotonic() < deadline
            page.wait_for_timeout(50)
        received = network.received - before
    assert all(tick["areas"] for tick in ticks)
    assert received / (ticks[-1]["time"] - ticks[0]["time"]) < 10_000


def test_page_memory_is_flat_over_a_whole_game(server, tablet):
    game = synthetic_game(seed=2, rate=5).game
    server.feed(game, "tablet-memory", end=False, frames=game.frames[:10])
    page = tablet(f"{server.url}/#game=tablet-memory")
    (heap, nodes), *_, (last_heap, last_nodes) = memory_by_quarter(page, server, game, "tablet-memory")
    assert last_heap - heap < 1_500_000  # the ticks of three quarters would be 40 MB
    assert last_nodes < nodes + 300


def test_an_insecure_origin_signs_in_from_its_link_or_by_typing(start_server, tablet, synthetic):
    server = start_server(
        "--view-token", "for-the-bench", "--feed-token", "for-the-feed", token="for-the-feed"
    )
    server.feed(synthetic.game)
    url = f"http://{ARENA_HOST}:{server.port}/"

    page = tablet(f"{url}#token=for-the-bench")
    expect(page.get_by_role("status")).to_have_text("Final")
    assert page.evaluate("[isSecureContext, 'serviceWorker' in navigator]") == [False, False]
    assert "for-the-bench" not in page.url
    choose_team(page, synthetic.game.matchup.home.name)
    page.locator(".shooting").first.tap()
    expect(page.locator(".moment b")).to_have_count(2)

    page.get_by_role("button", name="Copy link").tap()
    expect(page.get_by_role("dialog")).to_contain_text("Link copied")

    page = tablet(f"{url}#token=last-season", failing_requests=True)
    expect(page.get_by_role("alert")).to_have_text("That link was not accepted.")
    for wrong in ("a-wrong-one", "‘pasted’"):
        page.get_by_label("View token").fill(wrong)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("That token was not accepted.")

    page.context.set_offline(True)
    page.get_by_label("View token").fill("for-the-bench")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading")).to_have_text("Tablet offline")
    page.context.set_offline(False)
    expect(page.get_by_role("status")).to_have_text("Final")


def test_a_secure_origin_installs_stays_awake_and_opens_offline(server, tablet, wifi, synthetic):
    server.feed(synthetic.game, "tablet-installed")
    network = wifi(server.url)  # loopback counts as secure, as TLS does
    page = tablet(f"{network.url}/#game=tablet-installed", failing_requests=True, service_workers="allow")
    page.add_init_script("navigator.wakeLock.request = async () => (window.askedToStayAwake = true)")
    page.evaluate("navigator.serviceWorker.ready")
    choose_team(page, synthetic.game.matchup.home.name)
    summary = page.locator(".ends:has(.lineup)").inner_text()
    wait_for(lambda: page.evaluate("caches.match('/app.js').then(Boolean)"))
    devtools = page.context.new_cdp_session(page)
    errors = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}

    network.close()
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("Service unreachable")
    assert page.locator(".ends").inner_text() == summary
    assert page.evaluate("window.askedToStayAwake")


def test_the_demo_plays_and_replays_over_tls_from_redis(start_server, tablet, tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=bench -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        ["openssl", *request.split(), "-out", cert, "-keyout", key], check=True, capture_output=True
    )
    options = (
        "--tls-cert",
        cert,
        "--tls-key",
        key,
        "--view-token",
        "for-the-bench",
        "--feed-token",
        "for-the-feed",
    )
    server = start_server(
        *options, store="redis", command="demo", tls=ssl.create_default_context(cafile=cert)
    )

    page = tablet(f"{server.url}/#token=for-the-bench", ignore_https_errors=True)
    expect(page.get_by_role("status")).to_have_text("Live", timeout=60_000)
    assert [cookie["secure"] for cookie in page.context.cookies()] == [True]
    page.get_by_role("link", name="Replay").tap()
    expect(page.locator(".options li")).to_have_count(5)
