"""What is known of the team that is scouted, at each end, beside the other teams of the folder."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import polars as pl
import polars.selectors as cs
from polars import col

from weakside.analysis.query.names import Directory
from weakside.analysis.query.rows import LINEUPS
from weakside.analysis.scouting.tallies import BETWEEN_IDS, FLAGS, Filter, Rows, Tally
from weakside.analysis.tables.read import Analysis
from weakside.engine.errors import WeaksideError
from weakside.kernels.records import ON_COURT

POSSESSION = ["game_id", "possession"]
REGULAR = 0.2  # of the team's tracked possessions
MOST_REGULARS = 10
USUAL_PLAYS = 30  # that the league's mean counts for, in what a player usually gets from a type of play
PLAY_COLUMNS = (
    *("id", "period", "time", "game_clock", "player_id", "ending", "play_type", "defender_id", "mismatch"),
    *("action", "action_player_id", "action_defender_id", "screener_id", "screener_defender_id"),
    *("coverage", "screener_coverage", "points"),
)
LEAGUE_COLUMNS = (
    *(
        "game_id",
        "points",
        "worth",
        "usual",
        "ending",
        "play_type",
        "action",
        "coverage",
        "screener_coverage",
    ),
    *("value", *FLAGS),
)


class Beside(NamedTuple):
    """The team's rows, and the same of every other team."""

    own: Rows
    league: Rows

    def only(self, **values: object) -> "Beside":
        return Beside(self.own.only(**values), self.league.only(**values))


class End(NamedTuple):
    """`plays` are those with a type, `picks` every pick, and `shots` those that were tracked."""

    plays: Beside
    picks: Beside
    shots: Beside


class Regular(NamedTuple):
    id: str
    offense: int  # possessions
    defense: int


class Scouted:
    """`ours` words the pages for the team's own staff. Garbage time is left out of everything."""

    def __init__(self, analysis: Analysis, team_id: str, ours: bool = False) -> None:
        self.analysis, self.id, self.ours = analysis, team_id, ours
        sides = analysis.sides.filter(team_id=team_id).sort("game_id")
        self.name, self.abbreviation = sides["team"][-1], sides["abbreviation"][-1]
        self.surnames = surnames_of(analysis, team_id)
        self._possessions = (
            analysis.scan("possessions").filter("telling").select(*POSSESSION, "team_id", *LINEUPS).collect()
        )
        self.plays = self._typed_plays()
        self.game_ids: list[str] = sides.join(self.plays, on="game_id", how="semi")["game_id"].to_list()
        self.games_left_out = len(sides) - len(self.game_ids)
        if not self.game_ids:
            raise WeaksideError(_nothing_to_scout(analysis, self.name, sides["game_id"]))
        picks = analysis.scan("actions").filter(kind="pick")
        picks = picks.select(*POSSESSION, "team_id", "coverage", "screener_coverage", points=0.0, worth=0.0)
        self.shots = self._telling(
            analysis.scan("shots")
            .drop_nulls("distance")
            .select(
                *(*POSSESSION, "team_id", "player_id", "defender_id", "value", "x", "y"),
                *(test.alias(name) for name, (test, _, _) in FLAGS.items()),
                points=col("value") * col("made"),
                worth=col("value") * col("p_make"),
            )
        )
        tables: list[tuple[pl.DataFrame, Filter]] = [
            (self.plays, {"where": ["play_type!=null"]}),
            (self._telling(picks), {"of": "actions", "action": "pick"}),
            (self.shots, {"of": "shots", "where": ["distance!=null"]}),
        ]
        self.offense = End(*(self._beside(*each, "team") for each in tables))
        self.defense = End(*(self._beside(*each, "opponent") for each in tables))

    def say(self, theirs: str, ours: str) -> str:
        return ours if self.ours else theirs

    @cached_property
    def league(self) -> str:
        """What to call the other teams: they are no league if all their games were against this one."""
        others = self.plays["game_id"].n_unique() - len(self.game_ids)
        return "league" if others >= len(self.game_ids) else "others"

    @cached_property
    def fives(self) -> tuple[Rows, Rows]:
        """Its plays on offense and on defense, with the `five` who began the possession."""

        def with_five(rows: Rows, column: str) -> Rows:
            own = self._possessions.join(rows.frame, on=POSSESSION, how="semi")
            whole = own.filter(col(column).list.len() == ON_COURT)
            fives = whole.select(*POSSESSION, five=col(column).list.sort().list.join(BETWEEN_IDS))
            return Rows(rows.frame.join(fives, on=POSSESSION), rows.plays)

        return with_five(self.offense.plays.own, "offense_ids"), with_five(
            self.defense.plays.own, "defense_ids"
        )

    @cached_property
    def usage(self) -> dict[str, Tally]:
        """For each regular, the plays that he ended, as a share of those with him on the floor."""
        rows, attacks, found = self.offense.plays.own, self._possessions.filter(team_id=self.id), {}
        for man in self.regulars:
            with_him = attacks.filter(col("offense_ids").list.contains(man.id))
            plays = Rows(
                rows.frame.join(with_him, on=POSSESSION, how="semi"), {**rows.plays, "lineup": [man.id]}
            )
            if his := plays.by("player_id").get((man.id,)):
                found[man.id] = his
        return found

    @cached_property
    def regulars(self) -> list[Regular]:
        """In order of time on the floor."""
        played = self._possessions.filter(col("game_id").is_in(self.game_ids))
        attacking = col("team_id") == self.id
        offense, defense = (
            Counter(played.filter(side)[ids].explode(empty_as_null=False))
            for side, ids in ((attacking, "offense_ids"), (~attacking, "defense_ids"))
        )
        most = sorted((offense + defense).items(), key=lambda each: (-each[1], each[0]))[:MOST_REGULARS]
        return [Regular(id, offense[id], defense[id]) for id, count in most if count >= REGULAR * len(played)]

    def _typed_plays(self) -> pl.DataFrame:
        worth, his = col("worth"), ["player_id", "play_type"]
        of_type = worth.mean().over("play_type")
        plays = self._telling(
            self.analysis.scan("plays")
            .drop_nulls("play_type")
            .select(*POSSESSION, "team_id", *PLAY_COLUMNS, worth=pl.coalesce("luck_free_points", "points"))
        )
        others = worth.sum().over(his) - worth
        return plays.with_columns(
            usual=(others + USUAL_PLAYS * of_type) / (pl.len().over(his) - 1 + USUAL_PLAYS)
        )

    def _telling(self, rows: pl.LazyFrame) -> pl.DataFrame:
        telling = rows.join(self._possessions.lazy().select(POSSESSION), on=POSSESSION, how="semi")
        return self.analysis.with_defense(telling.collect())

    def _beside(self, frame: pl.DataFrame, plays: Filter, side: str) -> Beside:
        own = col("team_id" if side == "team" else "defense_id") == self.id
        plays = {**plays, "telling": True}
        others = {**plays, "where": [*plays.get("where", ()), f"{side}_id!={self.id}"]}
        # A season's rows are only ever counted, which is quicker on codes than on text.
        rest = frame.lazy().filter(~own).select(cs.by_name(LEAGUE_COLUMNS, require_all=False))
        coded = rest.with_columns(cs.string().cast(pl.Categorical)).collect()
        return Beside(Rows(frame.filter(own), {side: self.id, **plays}), Rows(coded, others))


def surnames_of(analysis: Analysis, team_id: str) -> dict[str, str]:
    """By id, for all players. Two of a name on this team get their first names too."""
    names, surnames = analysis.player_names, Directory(analysis).surnames
    roster = analysis.table("players").filter(team_id=team_id)["player_id"].unique()
    counts = Counter(surnames[id] for id in roster)
    return surnames | {id: names[id] for id in roster if counts[surnames[id]] > 1}


def leader(tallies: dict[tuple[str, ...], Tally]) -> tuple[str, Tally] | None:
    """The largest group of a split by one column."""
    return next(((group[0], tally) for group, tally in tallies.items()), None)


def _nothing_to_scout(analysis: Analysis, team: str, game_ids: pl.Series) -> str:
    if analysis.scan("plays").filter(col("game_id").is_in(game_ids.implode())).head(1).collect().height:
        return (
            f"no play of {team} in {analysis.folder} has a type: its games were stored by version 0.1.0, "
            "or have next to no tracking; run `weakside analyze` on their files"
        )
    return (
        f"{analysis.folder} has no `plays` of {team}, as in a folder made by version 0.1.0; "
        f"run `weakside analyze GAMES --out {analysis.folder}` again"
    )
