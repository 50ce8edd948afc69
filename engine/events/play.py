"""The events that a scorer would write down.

The engine tells them as tracked. In a game's record, those that the scorer has confirmed have his result and
his player, `outcome_source` is `play_by_play`, and `made_tracked` keeps what the ball's track said.
"""

from typing import Literal

from weakside.engine.events.advice import Decision
from weakside.engine.events.base import Coordinate, OutcomeSource, Span

Ending = Literal["shot", "free_throws", "turnover"]
PlayType = Literal[
    "pick_handler",
    "pick_roller",
    "isolation",
    "post_up",
    "spot_up",
    "handoff",
    "off_screen",
    "cut",
    "putback",
    "transition",
    "other",
]


class Possession(Span, kw_only=True, tag="possession"):
    """One team's unbroken control. `id` is its number, from 1.

    `outcome` is `made`, `missed`, `free_throws`, `turnover` or `period_end`; or, if the ending was not seen,
    `cut` (the tracking skipped) or `unknown`.
    """

    offense_ids: list[str]  # on the floor at its start
    defense_ids: list[str]
    end_time: float | None = None
    end_clock: float | None = None
    outcome: str | None = None
    points: int | None = None
    outcome_source: OutcomeSource = "tracking"


class Touch(Span, kw_only=True, tag="touch"):
    """One player holding the ball.

    `outcome` is `pass`, `shot`, `turnover`, `loose_ball`, `dead_ball`, `cut` or `period_end`.

    `epv_start` is the possession's value when he got the ball. `epv_end` is its value given his shot or his
    completed pass, or else the last while he held the ball. `points_added` is their difference, or minus
    `epv_start` after a turnover. `epv_before` is the value as the pass to him was about to be thrown.

    `catch_distance` and `release_distance` are his from the rim. `defender_id` guarded him a second before he
    gave the ball up, which is before any help came.
    """

    player_id: str
    duration: float
    dribbles: int
    outcome: str
    epv_start: float | None = None
    epv_end: float | None = None
    points_added: float | None = None
    epv_before: float | None = None
    catch_distance: float | None = None
    release_distance: float | None = None
    defender_id: str | None = None


class Pass(Span, kw_only=True, tag="pass"):
    """A live-ball pass. `target_id` is who caught it or, if it failed, where it was heading."""

    passer_id: str
    target_id: str | None
    duration: float
    p_complete: float | None = None
    completed: bool


class Shot(Span, kw_only=True, tag="shot"):
    """A field-goal attempt. `start_time`, `x`, `y` and `shot_clock` are those of the release.

    `defender_id` contested it: he was the nearest defender then, at `defender_distance`.
    """

    player_id: str
    x: Coordinate
    y: Coordinate
    shot_clock: float | None
    value: int
    p_make: float = 0.0  # the engine fills it in
    made: bool
    epv: float | None = None  # the possession's value given this shot, with the rebound
    epv_before: float | None = None  # its value had he played on
    decision: Decision | None = None  # the advice at the release
    distance: float | None = None  # from the rim
    defender_id: str | None = None
    defender_distance: float | None = None
    made_tracked: bool | None = None
    outcome_source: OutcomeSource = "tracking"


class FreeThrow(Span, kw_only=True, tag="free_throw"):
    player_id: str
    made: bool
    made_tracked: bool | None = None
    outcome_source: OutcomeSource = "tracking"


class Rebound(Span, kw_only=True, tag="rebound"):
    """Who got a missed shot. It belongs to the possession of the miss, so `team_id` is the shooting team.

    `player_id` is None if the ball went out of play, or if tracking cannot tell who it was.
    """

    player_id: str | None
    offensive: bool
    outcome_source: OutcomeSource = "tracking"


class Turnover(Span, kw_only=True, tag="turnover"):
    """The offense lost the ball without a shot. `player_id` and `kind` are None where tracking cannot tell.

    `kind` is `bad_pass`, `lost_ball`, `offensive_foul` or `shot_clock`.
    """

    player_id: str | None
    kind: str | None = None
    outcome_source: OutcomeSource = "tracking"


class Attempt(Span, kw_only=True, tag="play"):
    """A play, as tracked: a shot, a trip to the line or a turnover, with how it came about.

    It is told once the actions before it are known. `action_id` is the one that led to it, and `points`
    include its free throws. A game's record has the scorer's plays in place of these.
    """

    player_id: str | None
    ending: Ending
    points: int
    play_type: PlayType | None
    action_id: int | None
