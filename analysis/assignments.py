"""What each defender gave up to each attacker in a possession."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from msgspec import Struct

from weakside.analysis.plays import Play
from weakside.engine.events import Action, Assignments, Shot, Touch
from weakside.engine.events.space import Mismatch
from weakside.engine.play_types import end_of

AT_THE_RIM = 7.0  # ft from it: the NBA counts 6 to the ball, and a shooter reaches ahead of his feet
PROTECTS = 5.0  # ft from the shooter


class Pairing(Struct, kw_only=True):
    """A defender and an attacker. `team_id` is the offense, as everywhere.

    `touches`, `plays` and their points are the attacker's against this defender. `attacks` are his drives,
    isolations and post-ups in a `mismatch`. `rim_shots` are his shots at the rim that this defender met,
    whoever was guarding him. `epv_conceded` is the change in the possession's value from just before each
    pass to him until he gave the ball up, but the last step of a shot at the rim goes to whoever met it.
    """

    possession: int
    period: int | None
    team_id: str
    defender_id: str
    player_id: str
    seconds: float = 0.0
    half_court_seconds: float = 0.0
    switches: int = 0
    helps: int = 0
    touches: int = 0
    plays: int = 0
    points: int = 0
    luck_free_points: float | None = 0.0
    mismatch: Mismatch | None = None
    attacks: int = 0
    epv_conceded: float | None = None
    rim_shots: int = 0
    rim_points: int = 0
    rim_luck_free_points: float = 0.0


def pairings(
    runs: Sequence[Assignments],
    touches: Sequence[Touch],
    actions: Sequence[Action],
    shots: Sequence[Shot],
    plays: Sequence[Play],
) -> list[Pairing]:
    """From the events of one possession, as the scorer has corrected them."""
    if not runs:
        return []
    rows: dict[tuple[str, str], Pairing] = {}
    first = runs[0]
    valued = any(touch.points_added is not None for touch in touches)

    def pair(defender_id: str, player_id: str) -> Pairing:
        if (defender_id, player_id) not in rows:
            rows[defender_id, player_id] = Pairing(
                possession=first.possession,
                period=touches[0].period if touches else first.period,
                team_id=first.team_id,
                defender_id=defender_id,
                player_id=player_id,
                epv_conceded=0.0 if valued else None,
            )
        return rows[defender_id, player_id]

    for each in (each for run in runs for each in run.pairs):
        row = pair(each.defender_id, each.player_id)
        row.seconds = round(row.seconds + each.seconds, 3)
        row.half_court_seconds = round(row.half_court_seconds + each.half_court_seconds, 3)
        row.switches += each.switches
        row.helps += each.helps
    for touch in touches:
        if touch.defender_id:
            pair(touch.defender_id, touch.player_id).touches += 1
    for action in actions:
        if action.mismatch and action.defender_id:
            row = pair(action.defender_id, action.player_id)
            row.mismatch, row.attacks = action.mismatch, row.attacks + 1
    for play in plays:
        if play.defender_id and play.player_id:
            row = pair(play.defender_id, play.player_id)
            row.plays, row.points = row.plays + 1, row.points + play.points
            row.luck_free_points = _sum(row.luck_free_points, play.luck_free_points)
    met = [shot for shot in shots if _is_met_at_the_rim(shot)]
    for shot in met:
        row = pair(str(shot.defender_id), shot.player_id)
        row.rim_shots, row.rim_points = row.rim_shots + 1, row.rim_points + shot.value * shot.made
        row.rim_luck_free_points = round(row.rim_luck_free_points + shot.value * shot.p_make, 3)
    for defender_id, player_id, change in _charges(touches, met):
        if defender_id:
            row = pair(defender_id, player_id)
            row.epv_conceded = _sum(row.epv_conceded, change)
    return [row for _, row in sorted(rows.items())]


def _sum(total: float | None, more: float | None) -> float | None:
    return None if total is None or more is None else round(total + more, 3)


def _is_met_at_the_rim(shot: Shot) -> bool:
    if shot.distance is None or shot.defender_distance is None:
        return False
    return shot.distance <= AT_THE_RIM and shot.defender_distance <= PROTECTS


def _charges(touches: Sequence[Touch], met: Sequence[Shot]) -> Iterator[tuple[str | None, str, float]]:
    """A defender, an attacker, and a change in value. Each touch ends where the next one starts."""
    for touch, following in zip_longest(touches, touches[1:]):
        if touch.epv_start is None or touch.points_added is None:
            continue
        start = touch.epv_start if touch.epv_before is None else touch.epv_before
        end = touch.epv_start + touch.points_added
        if touch.outcome == "pass" and following and following.epv_before is not None:
            end = following.epv_before
        for shot in met:
            his = shot.player_id == touch.player_id and abs(shot.start_time - end_of(touch)) < 0.01
            if his and shot.epv is not None and shot.epv_before is not None:
                yield shot.defender_id, shot.player_id, shot.epv - shot.epv_before
                end -= shot.epv - shot.epv_before
        yield touch.defender_id, touch.player_id, end - start
