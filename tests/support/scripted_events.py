"""Events written out by the test, so that the right tables and figures can be worked out on paper."""

from itertools import count

from weakside.analysis.pipeline.game_cache import save_games
from weakside.analysis.play_by_play.corrections import corrections_for
from weakside.analysis.tables.build import Provenance
from weakside.analysis.tables.read import Analysis
from weakside.engine.events import Opportunity, Possession, Shot, Tick, Touch
from weakside.engine.events.scorer import ScorerEntry
from weakside.engine.events.tick import PlayerState
from weakside.engine.events.value import ActionValue
from weakside.engine.matchup import Matchup, Player, Team

HOME, AWAY = [f"h{n}" for n in range(5)], [f"a{n}" for n in range(5)]
MATCHUP = Matchup(
    Team("H", "Herons", "HER", tuple(Player(id, f"Home {id}") for id in HOME)),
    Team("A", "Avocets", "AVO", tuple(Player(id, f"Away {id}") for id in AWAY)),
)
_ids = count(1)


def stamp(time, **changes):
    place = {"period": 1, "possession": 1, "chance": 1, "team_id": "H", "attack_direction": -1}
    return {"time": time, "game_clock": 720 - time, **place, **changes}


def span(kind, start, /, **fields):
    """An end event, stamped a second after `start`."""
    timing = {"id": next(_ids), "phase": "end", "start_time": start, "start_clock": 720 - start}
    return kind(**stamp(start + 1) | timing | fields)


def possession(number, start, **fields):
    offense, defense = (AWAY, HOME) if fields.get("team_id") == "A" else (HOME, AWAY)
    five = {"offense_ids": offense, "defense_ids": defense, "points": 0, "outcome": "missed"}
    return span(Possession, start, **{"id": number, "possession": number} | five | fields)


def shot(start, **fields):
    usual = {"player_id": "h0", "x": -30, "y": 5, "shot_clock": None, "value": 2, "p_make": 0.5, "made": True}
    return span(Shot, start, **usual | fields)


def entry(clock, kind, team="H", player="h0", period=1, **fields):
    return ScorerEntry(period, clock, kind, team, player, **fields)


def with_scorer(events, *entries):
    """The events, and the corrections that a log of these entries adds."""
    return [*events, *corrections_for(entries, events)]


def touch(start, **fields):
    return span(Touch, start, **{"player_id": "h0", "duration": 1, "dribbles": 0, "outcome": "pass"} | fields)


def opportunity(start, **fields):
    usual = {"kind": "pass", "handler_id": "h0", "player_id": "h1", "x": -40, "y": 22, "peak_eav": 1.5}
    return span(
        Opportunity, start, **usual | {"duration": 1.0, "missed": True, "mov": 1.0, "epv": 1.3} | fields
    )


def tick(time, offense=HOME, **fields):
    players = [
        PlayerState(id, team, -30.0 + n, 4.0 * n, 1.0, -2.0, None, True)
        for team, ids in (("H", offense), ("A", AWAY))
        for n, id in enumerate(ids)
    ]
    values = [ActionValue(id, 1.0, 0.5, 2, 1.0) for id in offense]
    usual = {"shot_clock": 14.0, "score": None, "ball": (-30.0, 1.0, 4.0), "half_court": True}
    return Tick(
        **stamp(time) | usual | {"players": players, "handler_id": offense[0], "eav": values} | fields
    )


def analysis_of(folder, *games, matchup=MATCHUP):
    """An analysis folder with a game, numbered from 1, for each list of events."""
    provenance = Provenance(threshold=1.25)
    save_games(folder, [(str(n), matchup, events, provenance) for n, events in enumerate(games, 1)])
    return Analysis(folder)
