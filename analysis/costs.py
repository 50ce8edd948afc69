"""What a play cost or gained, in points of the possession. Whatever a coach sees is priced here.

The prices are the value net's. A game stored without its values is priced at the league's averages, and its
opportunities have no price.
"""

from weakside.analysis.possessions import HURRIED_SECONDS, PossessionRecord
from weakside.analysis.score_sheet import Line
from weakside.engine.events import Opportunity, Shot

USUAL_VALUE = 1.03  # of a possession in play
AFTER_A_MISS = 0.325  # the points that rebounds bring
POOR_SHOT = 0.15  # points below playing on
GOOD_SHOT = 0.3  # points above what the possession was worth when it began


def shot_value(shot: Shot) -> float:
    """The possession's value once the shot is in the air."""
    return shot.p_make * shot.value + (1 - shot.p_make) * AFTER_A_MISS if shot.epv is None else shot.epv


def poor_shot_cost(shot: Shot) -> float | None:
    """What playing on was worth beyond this shot, if that is notable and the clocks left a choice."""
    cost = (USUAL_VALUE if shot.epv_before is None else shot.epv_before) - shot_value(shot)
    hurried = any(
        clock is not None and clock < HURRIED_SECONDS for clock in (shot.shot_clock, shot.start_clock)
    )
    return cost if cost > POOR_SHOT and not hurried else None


def good_shot_gain(record: PossessionRecord, shot: Shot) -> float | None:
    """What the offense had gained with this shot since it got the ball, if that is notable."""
    gain = shot_value(shot) - _opening_value(record)
    return gain if gain > GOOD_SHOT else None


def opportunity_gain(record: PossessionRecord, opportunity: Opportunity) -> float:
    """Likewise with an opportunity that it took."""
    return 0.0 if opportunity.epv is None else max(opportunity.epv - _opening_value(record), 0.0)


def turnover_cost(record: PossessionRecord | None, line: Line) -> float:
    """What the possession was worth when the ball came to the man who lost it."""
    touch = record.touch_before(line) if record else None
    return USUAL_VALUE if touch is None or touch.epv_start is None else touch.epv_start


def _opening_value(record: PossessionRecord) -> float:
    return next((touch.epv_start for touch in record.touches if touch.epv_start is not None), USUAL_VALUE)
