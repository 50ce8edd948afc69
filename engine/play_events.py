"""From a batch's rows to ticks, and to the plays that the tracker has read."""

from collections import namedtuple
from collections.abc import Iterator
from typing import Any

from weakside.engine.batch import Batch, Row, this_thread
from weakside.engine.events import Event, FreeThrow, Pass, Possession, Rebound, Shot, Tick, Touch, Turnover
from weakside.engine.events.tick import PlayerState
from weakside.engine.events.value import ActionValue
from weakside.engine.matchup import Matchup, Player
from weakside.engine.models.value import Outlook
from weakside.engine.spans import SpanIds, closed, dated, known, opened
from weakside.engine.valuers.base import Reading
from weakside.kernels.batch.record import BATCH_SIZE
from weakside.kernels.batch.scenes import take_outlines
from weakside.kernels.records import (
    FREE_THROW,
    NOBODY,
    ON_COURT,
    OUTCOMES,
    PASS,
    POSSESSION_END,
    POSSESSION_START,
    READING,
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

settled: Any = namedtuple("settled", READING.names)  # type: ignore[arg-type, misc]
NO_ERRORS, ALL_DETECTED = [None] * (2 * ON_COURT), [True] * (2 * ON_COURT)


class PlayEvents:
    """Turns one game's rows into `Reading`s. `players` is the tracker's list, by code."""

    def __init__(self, matchup: Matchup, players: list[Player], ids: SpanIds) -> None:
        self._teams, self._players, self._ids = (matchup.home.id, matchup.away.id), players, ids
        self._codes = b""
        self._offense: list[str] = []
        self._defense: list[str] = []
        self._in_order: list[str] = []
        self._of_team: list[str] = []

    def reading(self, batch: Batch, index: int) -> Reading:
        reading, row = self._facts(batch, index)
        kind = reading.kind
        if kind == TICK or kind == PASS or kind == SHOT:  # noqa: SIM109 (it is faster)
            reading.outlook = Outlook(
                reading.elapsed,
                reading.touch,
                reading.handler,
                reading.epv,
                row.q.tolist(),
                row.habit.tolist(),
                row.likely.tolist(),
            )
            if reading.handler != NOBODY:
                columns = self._offense, row.p_pass, row.p_make, row.value, row.eav, row.epv
                reading.options = list(map(ActionValue, *columns))
        if kind != TICK:
            self._add_play(reading, row, settled._make(batch.readings.item(index)))
            return reading
        reading.tick = tick = self._tick(reading, row)
        reading.events.append(tick)
        if reading.hole_count:
            reading.holes = batch.holes(reading.first_hole, reading.hole_count)
        if reading.defends:
            reading.doubling = batch.doubling[reading.defense].tolist()
        return reading

    def plays(self, readings: Records, scenes: Records) -> Iterator[Event]:
        """The possessions, touches, passes, shots and the like among readings, with no values."""
        batch, spans = this_thread.batch, readings["kind"] != TICK
        readings, scenes = readings[spans], scenes[spans]
        for start in range(0, len(readings), BATCH_SIZE):
            some, told = readings[start : start + BATCH_SIZE], []
            take_outlines(batch.records, some, scenes[start : start + BATCH_SIZE])
            for index, own in enumerate(map(settled._make, some.tolist())):
                reading, row = self._facts(batch, index)
                self._add_play(reading, row, own)
                told += reading.events
            yield from told

    def _facts(self, batch: Batch, index: int) -> tuple[Reading, Row]:
        row = batch.rows[index]
        reading = Reading(*batch.facts_at(row.offset))
        reading.team_id = self._teams[reading.offense]
        if (codes := row.codes.tobytes()) != self._codes:
            self._codes = codes
            self._offense, self._defense = offense, defense = [
                [self._players[code].id for code in side if code != NOBODY] for side in row.codes.tolist()
            ]
            self._in_order = offense + defense
            other = self._teams[1 - reading.offense]
            self._of_team = [reading.team_id] * len(offense) + [other] * len(defense)
        return reading, row

    def _tick(self, now: Reading, row: Row) -> Tick:
        errors = NO_ERRORS if now.exact else [error if error >= 0 else None for error in row.error]
        detected = ALL_DETECTED if now.exact else map(bool, row.detected)
        players = map(
            PlayerState, self._in_order, self._of_team, row.x, row.y, row.vx, row.vy, errors, detected
        )
        clock, shot_clock, x, z, space = now.game_clock, now.shot_clock, now.ball_x, now.ball_z, now.space
        # Each test for NaN is written out, since a call of `known` costs more than the field that it fills.
        tick = Tick(
            time=now.time,
            period=now.period or None,
            game_clock=clock if clock == clock else None,
            possession=now.possession,
            chance=now.chance,
            team_id=now.team_id,
            attack_direction=now.direction,
            shot_clock=shot_clock if shot_clock == shot_clock else None,
            score=(now.home_score, now.away_score) if now.home_score >= 0 else None,
            ball=(x, now.ball_y, z if z == z else None) if x == x else None,
            players=list(players),
            handler_id=None if now.handler == NOBODY else self._offense[now.handler],
            half_court=now.half_court,
            guards=row.guards.tolist() if now.whole else [],
            helper=None if now.helper == NOBODY else ON_COURT + now.helper,
            eav=now.options or [],  # type: ignore[arg-type]
            epv=now.epv,
        )
        if space == space:
            tick.space, tick.space_holes, tick.space_open = space, now.space_holes, now.space_open
            tick.space_ball = known(now.space_ball)
        return tick

    def _add_play(self, reading: Reading, row: Row, own: Record) -> None:
        reading.outcome, reading.duration = own.outcome, own.duration
        if reading.kind < STOPPAGE:
            reading.events.append(self._play(reading, row, own))

    def _play(self, facts: Reading, row: Row, reading: Record) -> Event:
        kind, now, ids, offense, defense = facts.kind, facts.stamp, self._ids, self._offense, self._defense
        began = dated(now, facts.scene_time, facts.scene_clock)
        if kind == POSSESSION_START:
            return Possession(
                **opened(now["possession"], began, now), offense_ids=[*offense], defense_ids=[*defense]
            )
        if kind == POSSESSION_END:
            return Possession(
                **closed(now["possession"], began, now),
                offense_ids=[*offense],
                defense_ids=[*defense],
                end_time=reading.end_time,
                end_clock=known(reading.end_clock),
                outcome=OUTCOMES[reading.outcome],
                points=reading.value,
            )
        if kind in (REBOUND, TURNED_OVER):
            player_id = None if reading.player == NOBODY else self._players[reading.player].id
            if kind == REBOUND:
                offensive = reading.success
                return Rebound(
                    **closed(ids.next(Rebound), began, now), player_id=player_id, offensive=offensive
                )
            how = None if reading.outcome == NOBODY else TURNOVER_KINDS[reading.outcome]
            return Turnover(**closed(ids.next(Turnover), began, now), player_id=player_id, kind=how)
        handler, success = facts.handler, reading.success
        duration = round(reading.duration, 3)
        if kind == TOUCH:
            return Touch(
                **closed(ids.next(Touch), began, now),
                player_id=offense[handler],
                duration=duration,
                dribbles=reading.dribbles,
                outcome=OUTCOMES[reading.outcome],
            )
        if kind == PASS:
            target = reading.receiver if success else reading.target
            return Pass(
                **closed(ids.next(Pass), began, now),
                passer_id=offense[handler],
                target_id=offense[target],
                p_complete=facts.options[target].p_pass if facts.options else None,
                duration=duration,
                completed=success,
            )
        if kind == SHOT:
            return Shot(
                **closed(ids.next(Shot), began, now),
                player_id=offense[handler],
                x=row.x[handler],
                y=row.y[handler],
                shot_clock=known(facts.shot_clock),
                p_make=facts.options[handler].p_make if facts.options else 0.0,
                value=reading.value,
                made=success,
                defender_id=None if facts.nearest == NOBODY else defense[facts.nearest],
                defender_distance=None if facts.nearest == NOBODY else round(facts.room, 1),
            )
        assert kind == FREE_THROW
        return FreeThrow(**closed(ids.next(FreeThrow), began, now), player_id=offense[handler], made=success)
