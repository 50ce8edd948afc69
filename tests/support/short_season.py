"""Three scripted games of Miami's, with the same six plays in each, typed by the test itself."""

import polars as pl
from msgspec.structs import replace

from tests.support.scripted_events import (
    AWAY,
    HOME,
    analysis_of,
    entry,
    opportunity,
    shot,
    span,
    touch,
    with_scorer,
)
from tests.support.servers import WEAKSIDE, Server
from tests.support.tablet_games import played
from weakside.engine.events import Turnover
from weakside.engine.matchup import Matchup, Player, Team

ODD = '=1+1<img src=x onerror="document.title=1">$a^$'
MIAMI = ("Dwyane Wade", "Hassan Whiteside", "Goran Dragić", "Tyler Johnson", "Otto Porter Jr.", "Chris Bosh")
PORTLAND = ("Kyle Lowry", "James Johnson", "Michael Carter-Williams", "Jonas Valančiūnas", ODD)
JERSEYS = ("3", "21", "7", "8", "22", "1"), ("7", "3", "5", "17", "9")
MATCHUP = Matchup(
    Team("H", "Miami Heat", "MIA", tuple(map(Player, [*HOME, "h5"], MIAMI, JERSEYS[0]))),
    Team("A", "Portland Trail Blazers", "POR", tuple(map(Player, AWAY, PORTLAND, JERSEYS[1]))),
)
COLUMNS = "possession play_type action action_player_id screener_id defender_id coverage screener_coverage"
TYPED = [
    (1, "pick_handler", "pick", "h0", "h1", "a0", "over", "drop"),
    (2, "pick_roller", "pick", "h0", "h1", "a3", "over", "show"),
    (3, "pick_handler", "pick", "h2", "h5", "a1", "under", "drop"),
    (4, "isolation", "isolation", "a4", None, "h3", None, None),
    (5, "spot_up", "pick", "h0", "h1", "a2", "switch", "switch"),
]


def game():
    """Wade scores, Whiteside misses, Dragić loses it, Portland scores, and Johnson hits a three.

    The scorer also has a basket of Wade's that nothing tracked.
    """
    quick = {"seconds": 2}
    lost = touch(41, player_id="h2", outcome="turnover"), span(Turnover, 41, player_id="h2")
    passed_over = opportunity(20.2, handler_id="h0", player_id="h3", cost=0.25, outcome="missed")
    events = [
        *played(1, 0, shot(1), outcome="made", points=2, **quick),
        *played(2, 20, passed_over, shot(21, player_id="h1", made=False), **quick),
        *played(3, 40, *lost, outcome="turnover", offense_ids=[*HOME[1:], "h5"], **quick),
        *played(4, 60, shot(61, player_id="a4", team_id="A"), team_id="A", outcome="made", points=2, **quick),
        *played(5, 650, shot(651, player_id="h3", value=3), period=2, outcome="made", points=3, **quick),
    ]
    scored = with_scorer(
        events,
        entry(718, "shot", value=2, made=True),
        entry(698, "shot", player="h1", value=2, made=False),
        entry(678, "turnover", player="h2"),
        entry(658, "shot", "A", "a4", value=2, made=True),
        entry(68, "shot", player="h3", period=2, value=3, made=True),
        entry(300, "shot", period=3, value=2, made=True),
    )
    return [replace(event, seq=seq) for seq, event in enumerate(scored, 1)]


def write_season(folder):
    analysis_of(folder, game(), game(), game(), matchup=MATCHUP)
    plays = pl.read_parquet(folder / "plays.parquet")
    typed = pl.DataFrame(TYPED, plays[COLUMNS.split()].schema, orient="row")
    ends = pl.col("possession").replace_strict({1: 1.0, 2: 21.0, 3: 41.0, 4: 61.0, 5: 651.0}, default=None)
    plays.update(typed, on="possession").with_columns(time=ends, start_time=ends - 2).write_parquet(
        folder / "plays.parquet"
    )
    return folder


class OpenFolder(Server):
    """`weakside open`, as a process."""

    def __init__(self, scratch, analysed, **more):
        super().__init__(scratch, **more)
        self.analysed = analysed

    def command(self):
        return [WEAKSIDE, "open", str(self.analysed), "--port", str(self.port)]
