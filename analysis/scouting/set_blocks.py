"""A team's sets on the page: each one's diagram, count and yield."""

from urllib.parse import quote

import polars as pl
from polars import col

from weakside.analysis.possessions import PLAYED_OUT
from weakside.analysis.report.blocks import Clip
from weakside.analysis.scouting.blocks import FEWEST_FOR_A_MEAN, Aside, Diagram
from weakside.analysis.scouting.diagram import frames_of
from weakside.analysis.scouting.keys import Linked, Words
from weakside.analysis.scouting.set_moves import sentence_of
from weakside.analysis.scouting.sets import TeamSet, team_openings
from weakside.analysis.scouting.tallies import Filter, Rows
from weakside.analysis.scouting.team import POSSESSION, Scouted
from weakside.analysis.words import counted

UNDER_WAY = 2.0  # s into a set, where its clip rests


def diagrams(team: Scouted, sets: list[TeamSet], served: bool) -> tuple[list[Diagram], Aside]:
    """With a line on how they were found, and on what the team's openings bring in all."""
    openings = team_openings(team.analysis, team.id)
    if not sets:
        text = (
            f"Sets: cannot tell. Of {counted(len(openings), 'half-court opening')}, none repeats in both the "
            "odd and the even games more than by luck."
        )
        return [], Aside(text)
    ended = team.analysis.table("possessions").filter(
        col("team_id") == team.id, col("outcome").is_in(PLAYED_OUT)
    )
    luck = team.offense.plays.own.frame.group_by(POSSESSION).agg(luck=(col("points") - col("worth")).sum())
    results = (
        openings.select(POSSESSION)
        .join(ended.select(*POSSESSION, "points"), on=POSSESSION)
        .join(luck, on=POSSESSION, how="left")
        .with_columns(worth=col("points") - col("luck").fill_null(0))
    )
    blocks = [_diagram(team, each, results, served) for each in sets]
    text = (
        f"{counted(len(sets), 'set')}, run in both odd and even games: "
        f"{sum(len(each.runs) for each in sets):,} of {len(openings):,} half-court openings. "
        f"An opening of any kind brings {results.select(pl.mean('points').fill_null(0)).item():.2f}. "
        "Zigzag: dribble. Dashes: pass. Bar: screen. #: handoff."
    )
    return blocks, Aside(text)


def set_clips(team: Scouted, sets: list[TeamSet]) -> list[Clip]:
    """Each set's most typical run."""
    titles = dict(team.analysis.titles.iter_rows())
    runs = [(each, each.runs.sort("gap").row(0, named=True)) for each in sets]
    return [
        Clip(
            *(run["game_id"], run["possession"], run["time"] + UNDER_WAY, each.name, titles[run["game_id"]]),
            player_id=run["player_ids"][0],
            plays=_plays(team, each),
        )
        for each, run in runs
    ]


def _plays(team: Scouted, team_set: TeamSet) -> Filter:
    return {"of": "possessions", "team": team.id, "set": team_set.id}


def _diagram(team: Scouted, team_set: TeamSet, results: pl.DataFrame, served: bool) -> Diagram:
    plays, runs, court = _plays(team, team_set), team_set.runs, team.analysis.court
    own = results.join(runs, on=POSSESSION, how="semi")
    figures: Words = [
        Linked(counted(len(runs), "run"), plays),
        f" in {counted(runs['game_id'].n_unique(), 'game')}",
    ]
    if (tally := Rows(own, {**plays, "outcome": list(PLAYED_OUT)}).whole) and tally.size >= FEWEST_FOR_A_MEAN:
        # A few runs can be alike by luck, so the spread is taken from all openings.
        error = results.select(pl.std("worth")).item() / tally.size**0.5
        figures += [": ", Linked(f"{tally.points:.2f}", tally.plays), " points, luck-free "]
        figures += [Linked(f"{tally.worth:.2f}", tally.plays), f" ±{2 * error:.2f}"]
    men = [f"{role}\xa0{team.surnames[man]}" for role, man in enumerate(team_set.men, 1) if man]
    sides = "Run to either side." if 5 * runs["mirrored"].sum() >= len(runs) else "Run to this side."
    return Diagram(
        id=team_set.id,
        name=team_set.given_name or team_set.title,
        given_name=team_set.given_name or "",
        court=court,
        frames=frames_of(team_set.path, team_set.moves),
        figures=figures,
        moves=f"{sentence_of(team_set.path, team_set.moves, court)} {sides}",
        men=f"Mostly {', '.join(men)}." if men else "",
        form=f"/v1/sets/{quote(team.id, safe='')}/{quote(team_set.id, safe='')}" if served else None,
    )
