"""The scouting report: a page for the head coach, and behind it one for each regular and one of sets."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from weakside.analysis.measures.repeats import Repeats
from weakside.analysis.pipeline.safe_output import Output
from weakside.analysis.query.filters import playlist_link
from weakside.analysis.query.names import Directory
from weakside.analysis.report.blocks import Block, Clips, Page, Section
from weakside.analysis.report.page import Site, folder_title, render_page
from weakside.analysis.scouting import team_tables
from weakside.analysis.scouting.blocks import Aside, Keys, Teams
from weakside.analysis.scouting.comparisons import comparisons
from weakside.analysis.scouting.defenders import defender_repeats
from weakside.analysis.scouting.evidence import FEWEST_GAMES, Comparison, supported
from weakside.analysis.scouting.keys import FEWEST_KEYS, Key, chosen, key_of
from weakside.analysis.scouting.leading_plays import LeadingPlays
from weakside.analysis.scouting.player_page import player_section
from weakside.analysis.scouting.set_blocks import diagrams, set_clips
from weakside.analysis.scouting.sets import find_sets
from weakside.analysis.scouting.tallies import Filter
from weakside.analysis.scouting.team import Scouted
from weakside.analysis.tables.read import Analysis
from weakside.analysis.words import counted
from weakside.engine.errors import WeaksideError

FRONT_SETS = 3
MOST_SET_CLIPS = 6
TEMPLATES = "scouting"


def write_scouting(analysis: Analysis, team_id: str, ours: bool, site_address: str) -> tuple[Path, list[Key]]:
    """Its numbers lead to `site_address`, where `weakside open` plays them."""
    team, output = Scouted(analysis, team_id, ours), Output(analysis.folder)
    twins = analysis.sides.filter(abbreviation=team.abbreviation)["team_id"].n_unique() > 1
    name = "scout_" + re.sub(r"[^\w-]", "_", team.abbreviation + f"_{team_id}" * twins)[:60] + ".html"
    output.refuse_to_overwrite([name])
    made = scouting_page(team, served=False)
    links: dict[str, str] = {}  # the numbers of a row mostly share their plays

    def link(plays: Filter) -> str:
        if (key := repr(plays)) not in links:
            links[key] = site_address.rstrip("/") + playlist_link(**plays)
        return links[key]

    with output.publishing() as draft:
        (draft / name).write_text(render_page(analysis, made, Site(link)), encoding="utf-8")
    return analysis.folder / name, next(list(block.keys) for block in made.blocks if isinstance(block, Keys))


def page(analysis: Analysis, path: str, site: Site) -> str | None:
    """For `weakside open`. `path` names a team, with "/ours" for its own staff. Empty, it lists them."""
    names = Directory(analysis)
    if not path:
        teams = sorted({(name, id) for name, id in analysis.sides.select("team", "team_id").rows()})
        block = Teams([(name, quote(id, safe="")) for name, id in teams])
        return render_page(
            analysis,
            Page(folder_title(analysis), [Section("Teams", "", [block])], "Scouting", TEMPLATES),
            site,
        )
    try:
        team_id = names.team(path.removesuffix("/ours"))
    except WeaksideError:
        return None
    try:
        made = scouting_page(Scouted(analysis, team_id, path.endswith("/ours")), served=True)
    except WeaksideError as error:
        made = Page(names.teams[team_id], [Section("Cannot scout", f"{error}.", [])], "Scouting")
    return render_page(analysis, made, site)


def scouting_page(team: Scouted, served: bool) -> Page:
    repeats = defender_repeats(team)
    tried = comparisons(team, repeats)
    passed, leading, sets = supported(tried), LeadingPlays(team), find_sets(team.analysis, team.id)
    keys = [key_of(team, each) for each in chosen(passed)]
    drawn, about_sets = diagrams(team, sets, served)
    claims = [
        (
            key.headline,
            key.comparison.own.plays,
            key.comparison.gap > 0 or key.comparison.measure == "share",
        )
        for key in keys
    ]
    first, *rest = _tables(team, repeats, passed)
    front: list[Block] = [
        *(Keys(keys, _about_keys(team, keys, tried)), first, *drawn[:FRONT_SETS], about_sets, *rest),
        Aside(_terms(team)),
        leading.clips(claims, "The keys, in a play each"),
    ]
    if not served:
        front.insert(
            1,
            Aside(
                "Every number opens its plays while `weakside open` is running on this folder.", printed=False
            ),
        )
    sections = [
        Section("Keys", "", front),
        *(player_section(team, man, passed, leading) for man in team.regulars),
    ]
    if sets:
        clips = Clips(set_clips(team, sets[:MOST_SET_CLIPS]), "The most typical run of each")
        sections.append(Section("Sets", f"{team.name} · the commonest first", [*drawn, clips]))
    plays = sum(len(end.plays.own.frame) for end in (team.offense, team.defense))
    kind, games = team.say("Scouting report", "Self-scout"), counted(len(team.game_ids), "game")
    kicker = f"{kind} · {games} · {plays:,} tracked plays"
    return Page(team.name, sections, kicker, TEMPLATES)


def _tables(team: Scouted, repeats: Repeats, passed: Sequence[Comparison]) -> list[Block]:
    return [
        team_tables.play_types(team),
        team_tables.coverages(team),
        team_tables.defenders(team, repeats, passed),
        team_tables.shooters(team),
        team_tables.lineups(team),
    ]


def _about_keys(team: Scouted, keys: Sequence[Key], tried: Sequence[Comparison]) -> str:
    games, tested = counted(len(team.game_ids), "game"), sum(each.testable for each in tried)
    if len(team.game_ids) < FEWEST_GAMES:
        return (
            f"Cannot tell from {games}: a key needs {FEWEST_GAMES} or more. "
            "The tables say what happened, not what to expect."
        )
    if len(keys) >= FEWEST_KEYS:
        return ""
    more, none = (" more", "no other") if keys else ("", "none")
    return (
        f"Cannot tell{more} from {games}: of {counted(tested, 'comparison')} with enough plays, "
        f"{none} is too large for luck."
    )


def _terms(team: Scouted) -> str:
    others = team.analysis.sides["team_id"].n_unique() - 1
    text = (
        "A play ends in a shot, free throws or a turnover. Points are per play; a set's are per possession. "
        f"Luck-free puts each shot's odds in place of its result. “{team.league.capitalize()}” is the "
        f"{counted(others, 'other team')} of this folder. Garbage time is left out."
    )
    if team.games_left_out:
        text += f" So are {counted(team.games_left_out, 'game')} with no play types; analyse those again."
    return text
