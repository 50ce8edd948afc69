"""A long table: one row for each player and ball in each frame."""

from pathlib import Path

import numpy as np
import polars as pl

from weakside.engine.errors import WeaksideError
from weakside.engine.matchup import Player, Team
from weakside.feeds.archives import bare_name, no_tracking
from weakside.feeds.game import Game
from weakside.feeds.nba import NBA_TEAMS, game_id_of
from weakside.feeds.providers.assembly import (
    AWAY,
    HOME,
    Indexes,
    Instants,
    Person,
    Sightings,
    assemble,
    refuse_a_crowd,
)
from weakside.feeds.providers.base import Source
from weakside.feeds.providers.mapping import Columns, Mapping, read_mapping
from weakside.feeds.tabular.cells import Sheet, factorize
from weakside.feeds.tabular.clock_time import CLOCKS, by_game_clock, differs
from weakside.feeds.tabular.read import read_sheet
from weakside.feeds.tabular.wall_time import by_wall_time, times_in
from weakside.kernels.files.sightings import BALL, IGNORED

NUMERIC = ("x", "y", "z", "error", "time", *CLOCKS)
LONGEST_PERIOD = 1200  # s: a college half
MOST_BALLS = 4  # under one id: more at one time means that the times were rounded


def read(source: Source) -> Game:
    mapping = read_mapping(described_by := source.companions["mapping"])
    what = f"the table that {described_by} describes"
    numeric = [getattr(mapping.columns, role) for role in NUMERIC]
    sheet = read_sheet(
        source.content, source.path, mapping.columns.names(), what, stack=True, numeric=numeric
    )
    return read_long_table(sheet, mapping, source.game_id)


def read_long_table(sheet: Sheet, mapping: Mapping, game_id: str | None) -> Game:
    columns = mapping.columns
    sheet.require(*columns.names())
    sheet, game_id = one_game(sheet, columns.game, game_id)
    places = pl.DataFrame({axis: sheet.numbers(getattr(columns, axis)) for axis in "xyz"})
    if columns.error:
        places = places.with_columns(error=sheet.numbers(columns.error))
    firsts, who = sheet.distinct(columns.team, columns.player)
    entries = pl.DataFrame(
        {
            "team": firsts.ids(columns.team),
            "player": firsts.ids(columns.player),
            "name": firsts.texts(columns.name),
            "jersey": firsts.ids(columns.jersey),
        }
    )
    for role in ("team", "player"):
        nameless = entries[role].is_null() & ~is_ball(entries, mapping)
        # With both teams named, all else is a referee or a spare sensor.
        if mapping.away is None and nameless.any():
            placed = places["x"].is_not_null() & nameless[who]
            sheet.refuse(getattr(columns, role), placed, "in a row with a position")
    rows = frame_columns(sheet, columns).hstack(places).with_columns(who=who)
    for name in sheet.cells.columns:  # the caller still holds the sheet, whose text is most of the memory
        sheet.cells.drop_in_place(name)
    return game_of(rows, entries, mapping, game_id, sheet.path)


def frame_columns(sheet: Sheet, columns: Columns) -> pl.DataFrame:
    """What each row says about its frame."""
    game_clock = sheet.converted(columns.game_clock, Sheet.clocks)
    if (game_clock > LONGEST_PERIOD).sum() > len(game_clock) / 2:
        sheet.refuse(columns.game_clock, game_clock > LONGEST_PERIOD, "not the seconds left in a period")
    return pl.DataFrame(
        {
            "time": sheet.converted(columns.time, times_in),
            "period": sheet.converted(columns.period, Sheet.periods),
            "game_clock": game_clock,
            "shot_clock": sheet.converted(columns.shot_clock, Sheet.clocks),
            "event": sheet.distinct(columns.event)[1],
        }
    )


def one_game(sheet: Sheet, column: str, wanted: str | None) -> tuple[Sheet, str]:
    firsts, codes = sheet.distinct(column)
    ids = firsts.ids(column, game_id_of)
    games = ids.drop_nulls().unique(maintain_order=True).to_list()
    if wanted is not None and games:
        if game_id_of(wanted) not in games:
            raise WeaksideError(f"{sheet.path} does not hold game {wanted}.")
        return sheet.where((ids == game_id_of(wanted))[codes]), game_id_of(wanted)
    if len(games) > 1:
        some = ", ".join(games[:2])
        raise WeaksideError(f"{sheet.path} holds {len(games)} games ({some}…): give each its own file.")
    return sheet, games[0] if games else wanted or game_id_of(bare_name(sheet.path))


def game_of(rows: pl.DataFrame, entries: pl.DataFrame, mapping: Mapping, game_id: str, path: Path) -> Game:
    """`rows`: the `frame_columns`, x, y, z and `who`, which indexes `entries`: team, player, name, jersey."""
    rows = rows.filter(pl.any_horizontal(pl.col("x", "time", "game_clock").is_not_null())).rechunk()
    if rows["x"].is_null().all():
        raise no_tracking(path)
    refuse_a_crowd(len(entries), path)
    uses = np.bincount(rows["who"].to_numpy(), minlength=len(entries))
    entries = with_one_spelling(entries, uses, mapping)
    # An entry may be a second spelling of another, or come only from a line of totals.
    used = np.flatnonzero(uses)
    firsts, codes = factorize(entries[used].select("team", "player"))
    if len(firsts) < len(entries):
        rows = rows.with_columns(pl.col("who").replace_strict(used, codes))
    teams, people = sides(entries[used][firsts], mapping, path)
    rows, people = with_balls_apart(rows, people)

    timed = by_wall_time(rows, mapping.rate, path)
    if timed is None and rows["game_clock"].is_null().all():
        raise WeaksideError(
            f"{path} has no game clock, and no times that tell its frames apart. "
            "Were they rounded? If they count frames, give the mapping a `rate`."
        )
    rows, dropped = timed or by_game_clock(rows, len(people), path)
    first_rows = rows.select(differs("time").arg_true()).to_series().to_numpy().astype(np.int64)
    time, period, game_clock, shot_clock = rows[first_rows].select("time", *CLOCKS).to_numpy().T
    sizes = np.diff(first_rows, append=len(rows))
    instants = Instants(time, period, game_clock, shot_clock, first_rows, sizes)
    sightings = Sightings(people, rows["who"].to_numpy(), rows.select("x", "y", "z").to_numpy())
    if mapping.columns.error:
        sightings.errors = (rows["error"].clip(0) * mapping.coordinates.feet).to_numpy().astype(np.float32)
    return assemble(path, game_id, teams, instants, sightings, mapping.coordinates, dropped)


def with_one_spelling(entries: pl.DataFrame, uses: Indexes, mapping: Mapping) -> pl.DataFrame:
    """`HARBOR` and `Harbor.` are the team `Harbor`, if that is how the mapping or most rows write it."""
    by_use = entries["team"][np.argsort(-uses, kind="stable")].drop_nulls()
    named = [str(team) for team in (mapping.home, mapping.away) if team is not None]
    usual: dict[str, str] = {}
    spelling = {team: usual.setdefault(team.casefold().rstrip("."), team) for team in (*named, *by_use)}
    return entries.with_columns(pl.col("team").replace(spelling)) if spelling else entries


def with_balls_apart(rows: pl.DataFrame, people: list[Person]) -> tuple[pl.DataFrame, list[Person]]:
    """Where several balls share one id, the rows of each time are taken to list them in one order."""
    balls = [code for code, (side, _) in enumerate(people) if side == BALL]
    if len(balls) != 1 or rows["time"].is_null().any():
        return rows, people
    seen = (
        rows.with_row_index()
        .filter(who=balls[0])
        .unique(["time", "period", "x", "y"], keep="first", maintain_order=True)
    )
    if len(factorize(seen.select("time", "period"))[0]) == len(seen):
        return rows, people
    turn = seen.select(pl.int_range(pl.len()).over("time", "period")).to_series()
    if not len(seen) / 3 < (turn > 0).sum() or (count := int(turn.to_numpy().max())) >= MOST_BALLS:
        return rows, people
    spare = seen.filter(turn > 0).with_columns(
        who=(turn.filter(turn > 0) + len(people) - 1).cast(rows["who"].dtype)
    )
    rows = rows.with_columns(rows["who"].scatter(spare["index"], spare["who"]))
    return rows, [*people, *((BALL, str(number)) for number in range(count))]


def is_ball(entries: pl.DataFrame, mapping: Mapping) -> pl.Series:
    named = pl.col("team", "player").str.to_lowercase().is_in([str(mapping.ball).lower(), "ball"])
    return entries.select(pl.any_horizontal(named).fill_null(False)).to_series()


def sides(entries: pl.DataFrame, mapping: Mapping, path: Path) -> tuple[tuple[Team, Team], list[Person]]:
    """The two teams, and the side and id of each entry."""
    balls = is_ball(entries, mapping)
    team_ids = home_and_away(entries.filter(~balls).drop_nulls("player")["team"].drop_nulls(), mapping, path)
    side_of = {team_ids[HOME]: HOME, team_ids[AWAY]: AWAY}
    people = [
        (BALL if ball else side_of.get(team, IGNORED) if player else IGNORED, player or "")
        for (team, player, *_), ball in zip(entries.rows(), balls, strict=True)
    ]
    if not balls.any() and (others := set(entries["team"].drop_nulls()) - set(team_ids)):
        raise WeaksideError(f"{path} has no row for the ball {mapping.ball!r}. Is it {min(others)!r}?")

    def team(team_id: str) -> Team:
        roster = entries.filter(~balls, team=team_id).drop_nulls("player").sort("player").drop("team")
        known = NBA_TEAMS.get(team_id, Team(team_id))
        return Team(team_id, known.name, known.abbreviation, tuple(Player(*row) for row in roster.rows()))

    return (team(team_ids[HOME]), team(team_ids[AWAY])), people


def home_and_away(teams: pl.Series, mapping: Mapping, path: Path) -> list[str]:
    """Unless the mapping or their names tell, the team listed first is at home, as in SportVU's files."""
    found = teams.unique(maintain_order=True).to_list()
    named = [str(team) for team in (mapping.home, mapping.away) if team is not None]
    listed = ", ".join(found[:6])
    if unknown := [team for team in named if team not in found]:
        raise WeaksideError(f"{path} has no team {unknown[0]}, which its mapping names. It has: {listed}.")
    if len(set(named)) == 2:
        return named
    if len(found) != 2:
        raise WeaksideError(f"{path} has {len(found)} teams ({listed}), where two were expected.")
    home, away = str(mapping.home or "home").lower(), str(mapping.away or "away").lower()
    return sorted(found, key=lambda team: (team.lower() != home, team.lower() == away))
