"""What `weakside open` serves beside the service's own routes: the report and scouting, a page at a time."""

import base64
import hashlib
import json
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from weakside.analysis.query.filters import playlist_link
from weakside.service.auth.guard import HEADERS
from weakside.service.jobs.stored_games import StoredGames
from weakside.service.settings import FolderSettings
from weakside.service.state import Served

NAVIGATION = '<link rel="stylesheet" href="/styles/nav.css"><script type="module" src="/report.js"></script>'

router = APIRouter(include_in_schema=False)


async def _folder(service: Served) -> Path:
    assert isinstance(service.settings, FolderSettings)
    return service.settings.folder


Folder = Annotated[Path, Depends(_folder)]


@router.get("/site.js")
async def folder_name(folder: Folder) -> Response:
    return Response(
        f"export const folder = {json.dumps(folder.name or '/')};\n", media_type="text/javascript"
    )


@router.get("/report")
@router.get("/report/")
async def to_report() -> Response:
    return RedirectResponse("/report.html")


@router.get("/report.html")
@router.get("/report/{path:path}")
async def report_page(service: Served, request: Request) -> Response:
    return _served(await service.studies.run(_report_page, request.url.path.removeprefix("/")))


def _served(page: str | None) -> Response:
    if page is None:
        raise HTTPException(404, "this folder has no such page")
    return HTMLResponse(page.replace("</head>", f"{NAVIGATION}</head>", 1), headers=_policy())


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


def _report_page(stored: StoredGames, address: str) -> str | None:
    from weakside.analysis.report.pages import served_page

    assert stored.folder
    return served_page(stored.folder, address, lambda filters: playlist_link(**filters))
