"""From the tracker's readings to events: all that can be said without a model."""

from typing import Any

import numpy as np

from weakside.engine.events import Event, FreeThrow, Pass, Possession, Rebound, Shot, Tick, Touch, Turnover
from weakside.engine.events.tick import PlayerState
from weakside.engine.matchup import Matchup, Player
from weakside.engine.spans import SpanIds, Stamp, closed, dated, known, opened
from weakside.engine.valuers.base import Batch
from weakside.kernels.outline import FIGURE, HEADING, outline
from weakside.kernels.records import (
    FREE_THROW,
    NOBODY,
    ON_COURT,
    OUTCOMES,
    PASS,
    POSSESSION_END,
    POSSESSION_START,
    REBOUND,
    SHOT,
    STOPPAGE,
    TICK,
    TOUCH,
    TURNED_OVER,
    TURNOVER_KINDS,
    Record,
    Records,
)


class PlayEvents:
    """Turns readings into a `Batch`. `players` is the tracker's list, by code."""

    def __init__(self, matchup: Matchup, players: list[Player]) -> None:
        self.ids = SpanIds()
        self._teams = matchup.home.id, matchup.away.id
        self._players = players

    def batch_of(self, readings: Records, scenes: Records) -> Batch:
        players, count = self._players, len(readings)
        headings, figures = np.empty(count, HEADING), np.empty((count, 2, ON_COURT), FIGURE)
        outline(readings, scenes, headings, figures)
        batch = Batch(readings, scenes, players, self.ids)
        outlines: list[Any] = [headings.tolist(), figures.tolist()]
        for index, (heading, sides) in enumerate(zip(*outlines, strict=True)):
            kind, period, possession, chance, offense, direction, handler, home, away, *rest = heading
            time, game_clock, shot_clock, x, y, z, half_court = rest
            stamp: Stamp = {
                "time": time,
                "period": period or None,
                "game_clock": known(game_clock),
                "possession": possession,
                "chance": chance,
                "team_id": self._teams[offense],
                "attack_direction": direction,
            }
            events: list[Event] = []
            if kind == TICK:
                teams = self._teams[offense], self._teams[1 - offense]
                batch.ticks[index] = tick = Tick(
                    shot_clock=known(shot_clock),
                    score=(home, away) if home >= 0 else None,
                    ball=(x, y, known(z)) if x == x else None,
                    players=[
                        PlayerState(players[code].id, team, x, y, vx, vy, error if error >= 0 else None, seen)
                        for team, side in zip(teams, sides, strict=True)
                        for code, x, y, vx, vy, error, seen in side
                        if code != NOBODY
                    ],
                    handler_id=None if handler == NOBODY else players[handler].id,
                    half_court=half_court,
                    **stamp,
                )
                events.append(tick)
            elif kind < STOPPAGE:
                events.append(self._span(kind, readings[index], scenes[index], sides, shot_clock, stamp))
            batch.kinds.append(kind)
            batch.events.append(events)
            batch.stamps.append(stamp)
        return batch

    def _span(
        self, kind: int, reading: Record, scene: Record, sides: Any, shot_clock: float, now: Stamp
    ) -> Event:
        began, ids = dated(now, scene["time"], scene["game_clock"]), self.ids
        offense, defense = ([self._players[code].id for code, *_ in side if code != NOBODY] for side in sides)
        if kind == POSSESSION_START:
            return Possession(
                **opened(now["possession"], began, now), offense_ids=offense, defense_ids=defense
            )
        if kind == POSSESSION_END:
            return Possession(
                **closed(now["possession"], began, now),
                offense_ids=offense,
                defense_ids=defense,
                end_time=float(reading["end_time"]),
                end_clock=known(float(reading["end_clock"])),
                outcome=OUTCOMES[reading["outcome"]],
                points=int(reading["value"]),
            )
        if kind in (REBOUND, TURNED_OVER):
            player_id = None if reading["player"] == NOBODY else self._players[reading["player"]].id
            if kind == REBOUND:
                offensive = bool(reading["success"])
                return Rebound(
                    **closed(ids.next(Rebound), began, now), player_id=player_id, offensive=offensive
                )
            how = None if reading["outcome"] == NOBODY else TURNOVER_KINDS[reading["outcome"]]
            return Turnover(**closed(ids.next(Turnover), began, now), player_id=player_id, kind=how)
        handler, success = scene["handler"], bool(reading["success"])
        duration = round(float(reading["duration"]), 3)
        if kind == TOUCH:
            return Touch(
                **closed(ids.next(Touch), began, now),
                player_id=offense[handler],
                duration=duration,
                dribbles=int(reading["dribbles"]),
                outcome=OUTCOMES[reading["outcome"]],
            )
        if kind == PASS:
            return Pass(
                **closed(ids.next(Pass), began, now),
                passer_id=offense[handler],
                target_id=offense[reading["receiver" if success else "target"]],
                duration=duration,
                completed=success,
            )
        if kind == SHOT:
            _, x, y, *_ = sides[0][handler]
            return Shot(
                **closed(ids.next(Shot), began, now),
                player_id=offense[handler],
                x=x,
                y=y,
                shot_clock=known(shot_clock),
                value=int(reading["value"]),
                made=success,
            )
        assert kind == FREE_THROW
        return FreeThrow(**closed(ids.next(FreeThrow), began, now), player_id=offense[handler], made=success)
