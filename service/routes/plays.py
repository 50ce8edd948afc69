"""REST: the play query. The route only hands it to a worker process."""

import re
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response

from weakside.analysis.query import filters
from weakside.analysis.query.playlist import Playlist
from weakside.service.jobs.stored_games import StoredGames
from weakside.service.routes.responses import json_of, reply
from weakside.service.settings import FolderSettings
from weakside.service.state import Served

MOST_PLAYS = 5000
LONGEST_FILE_NAME = 80
OWN_PARAMETERS = ("skip", "limit", "choices", "format", "offset")
FILES = {"csv": "text/csv", "xml": "application/xml", "zip": "application/zip"}
PARAMETERS = [
    {
        "name": name,
        "in": "query",
        "description": each.help,
        "schema": {"type": "array", "items": {"type": "string"}},
    }
    for name, each in filters.FILTERS.items()
]
FOUND: dict[str, Any] = json_of(Playlist)
FOUND["content"] |= {kind: {} for kind in FILES.values()}

router = APIRouter()


@router.get("/v1/plays", responses={200: FOUND}, openapi_extra={"parameters": PARAMETERS})
async def find_plays(
    service: Served,
    request: Request,
    skip: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    limit: Annotated[int, Query(ge=0, le=MOST_PLAYS)] = 1000,
    choices: Annotated[bool, Query(description="Also give the ways to narrow it.")] = False,
    format: Annotated[Literal["json", "csv", "xml"], Query(description="A file holds every play.")] = "json",
    offset: Annotated[list[str] | None, Query(description="[GAME:]PERIOD=TIME in your video.")] = None,
) -> Response:
    """The plays that meet every filter. A filter that is given twice finds either value."""
    given = request.query_params
    query = filters.query_of({name: given.getlist(name) for name in given if name not in OWN_PARAMETERS})
    # Reading a store's whole season must not keep a timeout's summary waiting.
    is_quick = len(query.get("game", ())) == 1 and await service.log.game(query["game"][0])
    worker = (
        service.summaries if is_quick or isinstance(service.settings, FolderSettings) else service.studies
    )
    if format == "json":
        return reply(await worker.run(_listed, query, skip, limit, choices))
    name, content = await worker.run(_exported, query, format, offset or [])
    stem, _, suffix = name.rpartition(".")
    name = quote(re.sub(r"\W+", "-", stem)[:LONGEST_FILE_NAME].strip("-"), safe="")
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{name or 'plays'}.{suffix}"}
    return Response(content, media_type=FILES[suffix], headers=headers)


# These run in the worker, and import there what the live service must not carry.


def _listed(stored: StoredGames, query: filters.Query, skip: int, limit: int, choices: bool) -> bytes:
    from weakside.service.jobs.plays import listed

    return listed(stored, query, skip, limit, choices)


def _exported(stored: StoredGames, query: filters.Query, form: str, offset: list[str]) -> tuple[str, bytes]:
    from weakside.service.jobs.plays import exported

    return exported(stored, query, form, offset)
