"""`weakside demo`, as a newcomer meets it."""

import re

from playwright.sync_api import expect

from tests.tablet.test_playlist import tab


def test_one_navigation_leads_from_the_live_game_to_the_finished_ones(start_server, tablet):
    server = start_server(command="demo")
    page = tablet(server.url)
    expect(page.get_by_role("status")).to_have_text("Live", timeout=60_000)

    tab(page, "Scouting").tap()
    page.get_by_role("link", name="Summit Foxes").first.tap(timeout=240_000)  # the notice gives way alone
    share = page.get_by_role("link", name=re.compile(r"^\d+ of \d+ in 4 games")).first
    counted = share.inner_text().split()[0]
    share.tap()
    # The live game, which the same men play, stays out of the plays behind a number.
    expect(page).to_have_url(re.compile("game=synthetic-101&.*game=synthetic-104"))
    expect(page.get_by_role("heading", level=1)).to_contain_text(f"{counted} plays")

    tab(page, "Report").tap()
    expect(page.get_by_role("heading", level=1)).to_have_text("4 games, 2 teams")
    tab(page, "Games").tap()
    expect(page.locator(".games b")).to_have_text([re.compile("Live"), *["Final"] * 4])
    assert "Traceback" not in server.output
