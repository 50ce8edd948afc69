"""A possession as REST and the tablet show it: who was involved, and what happened, in a coach's words."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from weakside.analysis import costs
from weakside.analysis.possessions import PossessionRecord, Record, involved_in, was_taken
from weakside.analysis.score_sheet import Line
from weakside.analysis.words import Names
from weakside.engine.events import DoubleTeam, Opportunity, Shot

IncidentKind = Literal[
    "made_shot", "missed_shot", "turnover", "taken_opportunity", "missed_opportunity", "double_team"
]
ENDINGS = {
    None: "In play",
    "made": "Basket",
    "missed": "Miss",
    "free_throws": "Free throws",
    "turnover": "Turnover",
    "cut": "Tracking lost",
    "period_end": "End of period",
}
TURNOVERS = {
    "bad_pass": "throws it away",
    "offensive_foul": "commits an offensive foul",
}


class Role(Struct, gc=False):
    player_id: str
    role: Literal["shooter", "passer", "open man", "handler"]


class Incident(Struct, kw_only=True):
    """`time` is where a replay should aim. `worth` is the possession's value with the shot or the opportunity
    taken, and `cost` the points given up. `confirmed` is None where no scorer has a say."""

    kind: IncidentKind
    time: float
    game_clock: float | None
    duration: float | None = None
    text: str
    players: list[Role]
    worth: float | None = None
    cost: float | None = None
    matters: bool = True
    confirmed: bool | None = None


class ShotRow(Struct):
    """`p_make` is None for a shot that tracking missed."""

    player_id: str | None
    value: int | None
    p_make: float | None
    made: bool | None
    outcome_source: str


class PossessionRow(Struct):
    """`player_ids` had the ball or were open. `missed_player_ids` had the ball, or were open, in a missed
    opportunity. `missed_value` is the largest MOV missed, and `cost` the dearest miss in points."""

    possession: int
    team_id: str
    period: int | None
    attack_direction: int
    start_time: float
    start_clock: float | None
    end_time: float | None
    end_clock: float | None
    outcome: str | None
    points: int | None
    ending: str
    confirmed: bool | None
    player_ids: list[str]
    missed_player_ids: list[str]
    opportunities: int
    missed: int
    missed_value: float | None
    cost: float | None
    shots: list[ShotRow]
    incidents: list[Incident]


def possession_rows(record: Record) -> list[PossessionRow]:
    names = Names(record.matchup)
    return [_row(each, names, bool(record.log)) for each in record.possessions]


def _row(record: PossessionRecord, names: Names, scorer: bool) -> PossessionRow:
    possession = record.possession
    plays = [_play(record, line, names, scorer) for line in record.lines if line.kind in ("shot", "turnover")]
    ending = ENDINGS.get(possession.outcome, "Ending not seen")
    if plays and plays[-1].kind.removesuffix("_shot") == possession.outcome:
        ending = plays[-1].text
    others = [*_opportunities(record, names), *(_double_team(each, names) for each in record.double_teams)]
    return PossessionRow(
        possession=record.number,
        team_id=record.team_id,
        period=record.period,
        attack_direction=possession.attack_direction,
        start_time=possession.start_time,
        start_clock=possession.start_clock,
        end_time=possession.end_time,
        end_clock=possession.end_clock,
        outcome=possession.outcome,
        points=possession.points,
        ending=ending,
        confirmed=possession.outcome_source == "play_by_play" if scorer else None,
        player_ids=sorted(record.player_ids),
        missed_player_ids=sorted(involved_in(record.missed)),
        opportunities=len(record.opportunities),
        missed=len(record.missed),
        missed_value=max((each.mov for each in record.missed if each.mov is not None), default=None),
        cost=max((each.cost for each in record.missed if each.cost is not None), default=None),
        shots=[
            ShotRow(
                line.player_id,
                line.value,
                getattr(line.event, "p_make", None),
                line.made,
                line.outcome_source,
            )
            for line in record.attempts
        ],
        incidents=sorted(others + plays, key=lambda incident: incident.time),
    )


def _play(record: PossessionRecord, line: Line, names: Names, scorer: bool) -> Incident:
    who = line.player_id and names[line.player_id]
    incident = Incident(
        kind="turnover",
        time=record.time_of(line),
        game_clock=line.game_clock,
        text="Shot-clock violation" if line.detail == "shot_clock" else "Turnover",
        players=[Role(line.player_id, "shooter" if line.kind == "shot" else "handler")]
        if line.player_id
        else [],
        confirmed=line.confirmed if scorer else None,
    )
    if line.kind == "turnover":
        incident.cost = round(costs.turnover_cost(record, line), 2)
        if who:
            incident.text = f"{who} {TURNOVERS.get(line.detail or '', 'loses the ball')}"
        return incident
    shot = "three" if line.value == 3 else "two"
    incident.kind, incident.matters = "made_shot" if line.made else "missed_shot", False
    if who:
        incident.text = f"{who} {'makes' if line.made else 'misses'} a {shot}"
    else:
        incident.text = f"A {'made' if line.made else 'missed'} {shot}"
    if isinstance(line.event, Shot):
        cost = costs.poor_shot_cost(line.event)
        incident.worth, incident.cost = round(costs.shot_value(line.event), 2), cost and round(cost, 2)
        incident.matters = bool(cost or costs.good_shot_gain(record, line.event))
    return incident


def _opportunities(record: PossessionRecord, names: Names) -> Iterator[Incident]:
    for each in record.opportunities:
        if each.missed or was_taken(each):
            yield Incident(
                kind="missed_opportunity" if each.missed else "taken_opportunity",
                time=each.start_time,
                game_clock=each.start_clock,
                duration=each.duration,
                text=_told(each, names),
                players=[Role(each.handler_id, "passer"), Role(each.player_id, "open man")]
                if each.kind == "pass"
                else [Role(each.player_id, "shooter")],
                worth=each.epv and round(each.epv, 2),
                cost=round(each.cost, 2) if each.cost else None,
                matters=each.kind == "pass" or bool(each.missed),  # a look that was taken is told by its shot
            )


def _told(opportunity: Opportunity, names: Names) -> str:
    if opportunity.kind == "pass":
        return f"{names[opportunity.player_id]} open, {'not found' if opportunity.missed else 'found'}"
    return (
        f"{names[opportunity.player_id]} {'passes up a shot' if opportunity.missed else 'takes a good look'}"
    )


def _double_team(double: DoubleTeam, names: Names) -> Incident:
    return Incident(
        kind="double_team",
        time=double.start_time,
        game_clock=double.start_clock,
        duration=double.duration,
        text=f"{names[double.handler_id]} doubled, {names[double.open_player_id]} free",
        players=[Role(double.handler_id, "handler"), Role(double.open_player_id, "open man")],
    )
