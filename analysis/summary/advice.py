"""How play compared with the learned advice. Each line is named after the test that it must have passed."""

from collections.abc import Iterator

from weakside.analysis.possessions import PossessionRecord
from weakside.analysis.summary.shapes import AdviceLine, moments
from weakside.analysis.words import counted, times
from weakside.engine.events import Shot

FEWEST_SHOTS = 5


def shooting_advice(records: list[PossessionRecord]) -> Iterator[AdviceLine]:
    judged = [(shot, shot.decision.advice) for record in records for shot in record.shots if shot.decision]
    if len(judged) < FEWEST_SHOTS:
        return
    endorsed = [shot for shot, advice in judged if advice == "shoot"]
    others = [shot for shot, advice in judged if advice != "shoot"]
    if others:
        text = f"{len(others)} of {len(judged)} shots were not ones it would take"
        sample = f"they scored {_points_each(others)} each"
        sample += f", the rest {_points_each(endorsed)}" if endorsed else ""
        yield AdviceLine("shot_selection", text, sample, moments(map(_instant, others)))
    if passes := [shot for shot, advice in judged if advice == "pass"]:
        text = f"Shot {times(len(passes))} when a pass was better"
        yield AdviceLine("shoot_or_pass", text, f"of {len(judged)} shots", moments(map(_instant, passes)))


def doubling_advice(records: list[PossessionRecord]) -> Iterator[AdviceLine]:
    judged = [double for record in records for double in record.double_teams if double.advised is not None]
    if unwise := [double for double in judged if not double.advised]:
        text = f"Doubled {times(len(unwise))} when staying home was better"
        plays = moments((double.possession, double.start_time) for double in unwise)
        yield AdviceLine("double_team", text, f"of {counted(len(judged), 'double team')}", plays)


def _instant(shot: Shot) -> tuple[int, float]:
    return shot.possession, shot.start_time


def _points_each(shots: list[Shot]) -> str:
    return f"{sum(shot.value for shot in shots if shot.made) / len(shots):.2f}"
