"""What `weakside open` serves beside the service's own routes: the report and scouting, a page at a time."""

import base64
import hashlib
import html
import json
from collections.abc import Callable, Mapping
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Annotated
from urllib.parse import parse_qs

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from weakside.analysis.query.filters import playlist_link
from weakside.engine.errors import WeaksideError
from weakside.service.auth.guard import HEADERS
from weakside.service.jobs.stored_games import StoredGames
from weakside.service.settings import FolderSettings
from weakside.service.state import Served, Site

NAVIGATION = '<link rel="stylesheet" href="/styles/nav.css"><script type="module" src="/report.js"></script>'
NOTICE = """<!doctype html><html lang="en"><head><meta charset="utf-8"><meta http-equiv="refresh" content="2">
<meta name="viewport" content="width=device-width"><title>Weakside</title><link rel="icon" href="/icon.svg">
<link rel="stylesheet" href="/style.css"><link rel="stylesheet" href="/styles/frame.css"></head>
<body><header><b>Weakside</b></header><main><p class="notice" role="status">{}</p></main></body></html>"""

Link = Callable[[Mapping[str, object]], str]

router = APIRouter(include_in_schema=False)


async def _folder(service: Served) -> Path:
    assert isinstance(service.settings, FolderSettings)
    return service.settings.folder


Folder = Annotated[Path, Depends(_folder)]


@router.get("/site.js")
async def folder_name(folder: Folder) -> Response:
    return description(folder.name or "/")


def description(folder: str | None) -> Response:
    """What takes the place of the page's own site.js."""
    script = f"export const folder = {json.dumps(folder)};\nexport const hasReport = true;\n"
    return Response(script, media_type="text/javascript")


@router.get("/report")
@router.get("/report/")
async def to_report() -> Response:
    return RedirectResponse("/report.html")


@router.get("/report.html")
@router.get("/report/{path:path}")
async def report_page(service: Served, request: Request) -> Response:
    return await _served(service.site, _report_page, request.url.path.removeprefix("/"))


@router.get("/scout")
async def to_scouting() -> Response:
    return RedirectResponse("/scout/")


@router.get("/scout/{path:path}")
async def scouting_page(service: Served, path: str) -> Response:
    return await _served(service.site, _scouting_page, path)


@router.post("/v1/sets/{team_id:path}/{set_id}", status_code=204)
async def name_set(service: Served, request: Request, team_id: str, set_id: str) -> None:
    """Takes the form on a scouting page. An empty name takes the set's away."""
    form = parse_qs((await request.body()).decode(errors="replace"), keep_blank_values=True)
    if "name" not in form:
        raise HTTPException(422, "this takes a form with a name")
    await service.site.worker.run(_name_set, team_id, set_id, form["name"][0])


async def _served(site: Site, make: Callable[[StoredGames, str, Link], str | None], path: str) -> Response:
    if site.notice:
        page: str | None = NOTICE.format(html.escape(site.notice))
    else:
        page = await site.worker.run(make, path, partial(_playlist, site.games))
    if page is None:
        raise HTTPException(404, "this folder has no such page")
    return HTMLResponse(page.replace("</head>", f"{NAVIGATION}</head>", 1), headers=_policy())


def _playlist(games: list[str] | None, filters: Mapping[str, object]) -> str:
    """A number opens its own plays, and none of a game that the report lacks."""
    return playlist_link(**{"game": games, **filters})


@cache
def _policy() -> dict[str, str]:
    """These pages stand alone, with their styles and scripts inline. Only the scripts that ship may run."""
    scripts = Path(str(files("weakside.analysis"))).glob("*/templates/*.js")
    digests = (
        hashlib.sha256(each.read_text("utf-8").removesuffix("\n").encode()).digest() for each in scripts
    )
    allowed = " ".join(f"'sha256-{base64.b64encode(digest).decode()}'" for digest in digests)
    name = "Content-Security-Policy"
    return {name: f"{HEADERS[name]}; style-src 'self' 'unsafe-inline'; script-src 'self' {allowed}"}


# These run in the worker, which keeps what the pages share.


def _report_page(stored: StoredGames, address: str, plays: Link) -> str | None:
    from weakside.analysis.report.pages import served_page

    assert stored.folder
    return served_page(stored.folder, address, plays)


def _scouting_page(stored: StoredGames, path: str, plays: Link) -> str | None:
    from weakside.analysis.report.page import Site as Links
    from weakside.analysis.scouting.pages import page

    assert stored.folder
    return page(stored.folder, path, Links(plays=plays))


def _name_set(stored: StoredGames, team_id: str, set_id: str, name: str) -> None:
    from weakside.analysis.scouting import sets

    assert stored.folder
    try:
        sets.name_set(stored.folder, team_id, set_id, name)
    except OSError as error:
        raise WeaksideError(f"the name cannot be saved in this folder: {error.strerror}") from None
