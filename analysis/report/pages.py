"""The report's pages, each made on request. What they share is worked out once for each `Analysis`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from urllib.parse import quote

from weakside.analysis.report import addresses as at
from weakside.analysis.report import (
    advice,
    costliest,
    double_teams,
    games,
    lineups,
    overview,
    paper_players,
    paper_teams,
    players,
    sources,
    space,
    teams,
)
from weakside.analysis.report.blocks import Filter, Page
from weakside.analysis.report.page import SectionMaker, Site, build_sections, folder_title, render_page
from weakside.analysis.tables.read import Analysis

# The pages about the whole folder: their labels and sections.
TOPICS: Mapping[str, tuple[str, Sequence[SectionMaker]]] = {
    at.GAMES: ("Games", [games.section]),
    at.TEAMS: ("Teams", [teams.section]),
    at.PLAYERS: ("Players", [players.section]),
    at.LINEUPS: ("Lineups", [lineups.section]),
    at.COSTLIEST: ("Costliest plays", [costliest.section]),
    at.SPACE: ("Space", [space.section]),
    at.PAPERS: ("EAV paper", [paper_teams.section, paper_players.section]),
    at.DOUBLING: ("Doubling and advice", [double_teams.section, advice.section]),
    at.DATA: ("Data and terms", [sources.section]),
}


def addresses(analysis: Analysis) -> list[str]:
    return list(makers(analysis))


def page_at(analysis: Analysis, address: str) -> Page | None:
    make = makers(analysis).get(address)
    return make() if make else None


def navigation(analysis: Analysis) -> list[tuple[str, str]]:
    """Labels and addresses."""
    topics = [(label, address) for address, (label, _) in TOPICS.items()]
    return (
        [("The game", at.HOME), *topics[1:]] if len(analysis.games) == 1 else [("Overview", at.HOME), *topics]
    )


def site_of(analysis: Analysis, address: str, root: str | None = None) -> Site:
    """The links of the page at an address. With no `root` they are relative, as those of a saved file."""
    root = "../" * address.count("/") if root is None else root
    topic = address.rpartition("/")[0] + ".html" if address.count("/") > 1 else address
    links = [(label, root + each) for label, each in navigation(analysis)]
    return Site(links=links, root=root, here=root + topic)


def served_page(
    analysis: Analysis,
    address: str,
    plays: Callable[[Filter], str | None],
    links: Sequence[tuple[str, str]] = (),
) -> str | None:
    """For a site that serves each address from its root. `plays` gives the href of a playlist."""
    site, page = site_of(analysis, address, "/"), page_at(analysis, address)
    if page is None:
        return None
    scouted = {at.team_page(id): id for id in analysis.sides["team_id"].unique()}
    if address in scouted:
        links = [*links, ("Scout this team", f"/scout/{quote(scouted[address], safe='')}")]
    return render_page(analysis, page, replace(site, plays=plays, links=[*site.links, *links]))


@lru_cache(maxsize=1)
def makers(analysis: Analysis) -> dict[str, Callable[[], Page]]:
    """What makes the page at each address."""

    @cache  # in a season, some take many seconds
    def topic(address: str) -> Page:
        return Page(folder_title(analysis), build_sections(analysis, TOPICS[address][1]))

    game_ids = analysis.games["game_id"]
    front = (
        partial(games.page, analysis, game_ids[0]) if len(game_ids) == 1 else partial(overview.page, analysis)
    )
    found: dict[str, Callable[[], Page]] = {at.HOME: front}
    found |= {address: partial(topic, address) for address in TOPICS}
    for ids, address_of, make in (
        (game_ids, at.game_page, games.page),
        (analysis.sides["team_id"], at.team_page, teams.page),
        (analysis.table("players")["player_id"], at.player_page, players.page),
    ):
        found |= {address_of(id): partial(make, analysis, id) for id in ids.unique().sort()}
    return found
