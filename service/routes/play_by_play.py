"""REST: the scorer's log, as corrections to a game."""

from fastapi import APIRouter, HTTPException, Request, Response
from msgspec import Struct
from starlette.requests import ClientDisconnect

from weakside.service import metrics
from weakside.service.game_log.base import StoreError, numbered
from weakside.service.jobs.corrections import lacking
from weakside.service.routes.responses import gives, reply
from weakside.service.state import Served, Service, Stored

TRIES = 10  # each is lost only to another log for the same game
ANY_FORMAT = {"required": True, "content": {"text/plain": {"schema": {"type": "string"}}}}

router = APIRouter()


class Corrected(Struct):
    """`entries` were read from the log, and `corrections` appended to the game."""

    entries: int
    corrections: int


async def take_log(service: Service, game_id: str, body: bytes) -> Corrected:
    """Any replica can do this: the store numbers corrections, and the game's owner carries on after them."""
    for _ in range(TRIES):
        epoch, seen, entries, corrections = await service.summaries.run(lacking, game_id, body)
        before = await service.log.correct(game_id, epoch, seen, corrections) if corrections else 0
        if before is not None:
            await service.log.sync()
            if corrections:
                service.channels.publish(game_id, epoch, numbered(corrections, before))
                metrics.EVENTS.inc(len(corrections))
            return Corrected(entries, len(corrections))
    raise StoreError(f"other logs keep coming for game {game_id}; try again")


@router.post(
    "/v1/games/{game_id}/play-by-play", responses=gives(Corrected), openapi_extra={"requestBody": ANY_FORMAT}
)
async def post_log(request: Request, service: Served, game: Stored) -> Response:
    """Make a game say what the scorer's log so far says. The body is that log, in any format that is read."""
    try:
        body = await request.body()
    except ClientDisconnect:
        raise HTTPException(400, "the log was cut short") from None
    corrected = await take_log(service, game.id, body)
    if game.ended and corrected.corrections:
        service.log.finished.set()
    return reply(corrected)
