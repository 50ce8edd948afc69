"""A game's plays: each shot, trip to the line and turnover that counts, with how it came about.

The scorer says who ended a play and for how many points, so plays add up to the box score. Tracking says of
what type it was.
"""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from weakside.analysis.score_sheet import Line
from weakside.engine.events import Action, Shot, Touch
from weakside.engine.events.play import Ending, PlayType
from weakside.engine.events.space import ActionKind, Coverage, Mismatch, ScreenerCoverage
from weakside.engine.play_types import PUTBACK_SECONDS, Origin, end_of, mismatch_in, origin_of

ENDINGS: dict[str, Ending] = {"shot": "shot", "free_throw": "free_throws", "turnover": "turnover"}
FREE_THROW_RATE = 0.757  # the NBA's, in 2015-16
# How long after a touch the play that it ended can be dated: by tracking, and by a scorer, who is late.
TRACKED_LAG, SCORER_LAG = 3.0, 6.0  # s
CLOCK_SLACK = 1.0  # s: a log's clock is in whole seconds
LEAD_IN = 2.0  # s of a replay before the action, or the catch
UNTYPED_LEAD_IN = 5.0  # s before the end, where neither is known

Tracked = tuple[Sequence[Touch], Sequence[Action]]


class Play(Struct, kw_only=True):
    """`time` is when it ended, and `start_time` where a replay should start. They are None if tracking
    missed it, and `play_type` also if tracking missed its start.

    `luck_free_points` puts the odds of its shot and free throws in place of their results. `defender_id`
    guarded the man who ended it. The fields from `action_id` on are of the action that led to it: for a
    spot-up or a cut, what his passer did.
    """

    possession: int | None
    period: int | None
    team_id: str | None
    chance: int | None = None
    time: float | None = None
    game_clock: float | None
    id: int
    start_time: float | None = None
    player_id: str | None
    ending: Ending
    play_type: PlayType | None = None
    points: int
    luck_free_points: float | None
    outcome_source: str
    shot_id: int | None = None
    defender_id: str | None = None
    mismatch: Mismatch | None = None
    action_id: int | None = None
    action: ActionKind | None = None
    action_player_id: str | None = None
    action_defender_id: str | None = None
    screener_id: str | None = None
    screener_defender_id: str | None = None
    coverage: Coverage | None = None
    screener_coverage: ScreenerCoverage | None = None


def attempts_in(lines: Sequence[Line]) -> list[tuple[list[Line], bool]]:
    """The lines of each shot (with its and-one), trip to the line and turnover, and whether it was a second
    chance. Free throws for technical fouls are no attempt."""
    attempts: list[tuple[list[Line], bool]] = []
    for line in lines:
        if line.kind not in ENDINGS or _is_technical(line):
            continue
        last = attempts[-1][0][-1] if attempts else None
        # The scorer leaves no gaps. Tracking does, so there only its possession ties two plays together.
        goes_on = (
            last is not None
            and (last.period, last.team_id) == (line.period, line.team_id)
            and ((last.confirmed and line.confirmed) or last.possession == line.possession)
        )
        if last and goes_on and line.kind == "free_throw" and _awaits_free_throw(last):
            attempts[-1][0].append(line)
        else:
            attempts.append(([line], goes_on))
    return attempts


def _is_technical(line: Line) -> bool:
    return line.kind == "free_throw" and line.detail == "technical"


def _awaits_free_throw(line: Line) -> bool:
    return bool(line.made) if line.kind == "shot" else line.kind == "free_throw" and line.detail != "last"


def plays_of(lines: Sequence[Line], tracked: Mapping[int, Tracked]) -> list[Play]:
    """`tracked` has each possession's touches and actions."""
    places = {id(line): place for place, line in enumerate(lines)}
    plays: list[Play] = []
    for group in sorted(_by_player(lines), key=lambda group: places[id(group[0])]):
        line = group[0]
        play = Play(
            possession=line.possession,
            period=line.period,
            team_id=line.team_id,
            game_clock=line.game_clock,
            id=len(plays) + 1,
            player_id=line.player_id,
            ending=ENDINGS[line.kind],
            points=sum(each.points for each in group),
            luck_free_points=_luck_free(group),
            outcome_source=line.outcome_source,
            shot_id=line.event.id if isinstance(line.event, Shot) else None,
        )
        if line.time is not None and line.kind != "free_throw":
            play.time, play.start_time = line.time, round(line.time - UNTYPED_LEAD_IN, 3)
        touches, actions = tracked.get(line.possession or 0, ((), ()))
        # A game stored before play types were read has touches without distances, and too few actions.
        if touches and touches[0].catch_distance is not None:
            place = places[id(line)]
            _explain(
                play, line, _follows_own_rebound(line, lines[max(place - 2, 0) : place]), touches, actions
            )
        plays.append(play)
    return plays


def _by_player(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """The attempts, split where another man took the free throw, so that each has his own points."""
    for attempt, _ in attempts_in(lines):
        for player_id in dict.fromkeys(line.player_id for line in attempt):
            yield [line for line in attempt if line.player_id == player_id]
    yield from ([line] for line in lines if _is_technical(line))


def _luck_free(group: Sequence[Line]) -> float | None:
    shot = group[0].expected if group[0].kind == "shot" else 0.0
    throws = sum(line.kind == "free_throw" for line in group)
    return None if shot is None else round(shot + FREE_THROW_RATE * throws, 3)


def _follows_own_rebound(line: Line, before: Sequence[Line]) -> bool:
    """Whether the scorer has him take the rebound just before. Tracking misses many a tip."""
    return any(
        (each.kind, each.detail, each.player_id) == ("rebound", "offensive", line.player_id)
        and each.player_id is not None
        and each.game_clock is not None
        and line.game_clock is not None
        and each.game_clock - line.game_clock <= PUTBACK_SECONDS
        for each in before
    )


def _just_before(line: Line, touch: Touch) -> bool:
    # Free throws are taken long after the foul, but the clock has stood still since.
    if line.time is not None and (line.kind != "free_throw" or line.game_clock is None):
        ago = line.time - end_of(touch)
        return touch.start_time <= line.time and (ago <= TRACKED_LAG or line.kind == "free_throw")
    if line.game_clock is None or touch.start_clock is None:
        return False
    return -CLOCK_SLACK <= touch.start_clock - line.game_clock <= touch.duration + SCORER_LAG


def _explain(
    play: Play, line: Line, rebounded: bool, touches: Sequence[Touch], actions: Sequence[Action]
) -> None:
    near = [touch for touch in touches if _just_before(line, touch)]
    if not near:
        return
    # A pass that the scorer blames on its passer may have been fumbled by its catcher.
    own = next((touch for touch in near[:-3:-1] if touch.player_id == line.player_id), None)
    if own and not _is_technical(line):
        origin = origin_of(own, touches, actions, rebounded)
        play.defender_id, play.mismatch = own.defender_id, mismatch_in(own, actions)
    elif rebounded:
        origin = Origin("putback")
    elif line.kind == "shot" or line.detail in ("bad_pass", "lost_ball"):
        return
    else:
        origin = Origin("other")  # a foul away from the ball, or a violation
    touch, action = own or near[-1], origin.action
    play.play_type, play.chance = origin.play_type, touch.chance
    play.time = line.time if line.time is not None and line.kind == "shot" else round(end_of(touch), 3)
    play.start_time = round(
        min(touch.start_time if action is None else action.start_time, play.time) - LEAD_IN, 3
    )
    if action:
        play.action_id, play.action = action.id, action.kind
        play.action_player_id, play.action_defender_id = action.player_id, action.defender_id
        play.screener_id, play.screener_defender_id = action.screener_id, action.screener_defender_id
        play.coverage, play.screener_coverage = action.coverage, action.screener_coverage
