"""REST: games, their summaries and their possessions."""

import asyncio
import logging
from typing import Annotated, Literal

import msgspec
from fastapi import APIRouter, HTTPException, Path, Response
from msgspec import Raw, Struct
from msgspec.structs import asdict

from weakside.analysis.measures.box_score import BoxScore
from weakside.analysis.possession_rows import PossessionRow
from weakside.analysis.summary import Summary
from weakside.engine.events import Event
from weakside.engine.events.value import ActionValue
from weakside.engine.matchup import CourtName, Matchup, Team
from weakside.service.fanout.channel import Standing, standing
from weakside.service.fanout.field import DrawnTick, with_areas, with_field
from weakside.service.game_log.base import DRAFT, Entry, GameRecord, in_turns
from weakside.service.jobs import summaries
from weakside.service.jobs.summaries import PossessionList
from weakside.service.routes.responses import gives, reply
from weakside.service.state import Served, Service, Stored

FIELDS_PER_TURN = 5  # between turns of the live games
RECENT_EVENTS = 1000  # a minute and a half of live play, so more than a possession

router = APIRouter(prefix="/v1/games")
logger = logging.getLogger("weakside")


class GameView(Standing, kw_only=True):
    """`caveat` is what a reader should know before trusting the models on this game's court.

    `recent_seq` is an `after` for a new viewer that wants the last possession and not the whole game.
    """

    id: str
    court: CourtName
    synthetic: bool
    home: Team
    away: Team
    models: str
    threshold: float
    caveat: str | None
    source: Literal["feed", "analysis"]
    created: float
    frames: int
    possessions: int
    recent_seq: int


class GameList(Struct):
    games: list[GameView]


class Replay(PossessionRow):
    events: list[Event]
    ticks: list[DrawnTick]


class CurvePoint(Struct, gc=False):
    time: float
    game_clock: float | None
    epv: float | None = None
    eav: list[ActionValue] = []


class Curves(Struct):
    possession: int
    threshold: float
    ticks: list[CurvePoint]


_decode_point = msgspec.json.Decoder(CurvePoint).decode
PossessionNumber = Annotated[int, Path(ge=0, lt=2**31)]


def game_view(service: Service, record: GameRecord, matchup: Matchup) -> GameView:
    heading, progress = record.heading, record.progress
    return GameView(
        **asdict(standing(record)),
        **asdict(matchup),
        id=record.id,
        models=progress.models,
        threshold=progress.threshold,
        caveat=service.models.caveat(matchup.court),
        source=heading.source,
        created=heading.created,
        frames=progress.frames,
        possessions=progress.possessions,
        recent_seq=_recent_seq(record),
    )


def _recent_seq(record: GameRecord) -> int:
    """Never a place at which a viewer would be reset."""
    places = max(record.progress.last_tick - RECENT_EVENTS, 0), *record.progress.power_cuts, 0
    return max(seq for seq in places if seq <= places[0] and not record.may_have_replaced(seq))


@router.get("", responses=gives(GameList))
async def list_games(service: Served) -> Response:
    """Every stored game, the last fed first, without rosters."""
    records = sorted(await service.log.games(), key=lambda record: record.age)
    listed = [record for record in records if record.id[0] != DRAFT]
    return reply(GameList(await in_turns(lambda each: game_view(service, each, each.matchup), listed)))


@router.get("/{game_id}", responses=gives(GameView))
async def get_game(service: Served, game: Stored) -> Response:
    return reply(game_view(service, game, await service.log.matchup(game.epoch) or game.matchup))


@router.delete("/{game_id}", status_code=204)
async def delete_game(service: Served, game: Stored) -> None:
    """Delete a game with its frames and events, unless it is being fed."""
    if not await service.log.delete(game.id):
        raise HTTPException(409, f"game {game.id} is being fed; stop its feed first")
    logger.info("game deleted", extra={"game": game.id})


@router.get("/{game_id}/summary", responses=gives(Summary))
async def get_summary(service: Served, game: Stored) -> Response:
    """What a coach needs in a timeout, for both teams."""
    proven = tuple(each.name for each in service.evidence if each.passed)
    return reply(await service.summaries.run(summaries.summary, game.id, (game.epoch, game.last_seq), proven))


@router.get("/{game_id}/box-score", responses=gives(BoxScore))
async def get_box_score(service: Served, game: Stored) -> Response:
    """The score, the box score and the fouls: the scorer's if there is one."""
    return reply(await service.summaries.run(summaries.box, game.id, (game.epoch, game.last_seq)))


@router.get("/{game_id}/possessions", responses=gives(PossessionList))
async def list_possessions(
    service: Served,
    game: Stored,
    team_id: str | None = None,
    player_id: str | None = None,
    period: int | None = None,
    missed: bool = False,
    since: int = 0,
) -> Response:
    filters = team_id, player_id, period, missed, since
    return reply(
        await service.summaries.run(
            summaries.list_possessions, game.id, (game.epoch, game.last_seq), *filters
        )
    )


async def _possession(service: Service, game: GameRecord, number: int) -> list[Entry]:
    if not (number and (entries := await service.log.possession(game.epoch, number))):
        raise HTTPException(404, f"game {game.id} has no possession {number}")
    return entries


@router.get("/{game_id}/possessions/{number}", responses=gives(Replay))
async def get_possession(
    service: Served, game: Stored, number: PossessionNumber, field: bool = False, areas: bool = False
) -> Response:
    """A possession's events and ticks, for replay."""
    ticks = [entry.body for entry in await _possession(service, game, number) if entry.type == "tick"]
    row = await service.summaries.run(summaries.possession, game.id, (game.epoch, game.last_seq), number)
    if row is None:
        raise HTTPException(404, f"game {game.id} has no possession {number}")
    for draw in [with_field] * field + [with_areas] * areas:
        await service.warm.wait()
        for index, tick in enumerate(ticks):
            ticks[index] = draw(tick, service.models, game.matchup.court)
            if index % FIELDS_PER_TURN == 0:
                await asyncio.sleep(0)
    return reply(row | {"ticks": list(map(Raw, ticks))})


@router.get("/{game_id}/possessions/{number}/eav", responses=gives(Curves))
async def get_curves(service: Served, game: Stored, number: PossessionNumber) -> Response:
    """Each attacker's EAV through a possession."""
    entries = await _possession(service, game, number)
    points = [_decode_point(entry.body) for entry in entries if entry.type == "tick"]
    return reply(Curves(number, game.progress.threshold, points))
