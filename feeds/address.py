"""Where a service is, as the feed client and the REST client both need it."""

import ipaddress
import re
from urllib.parse import urlsplit

import msgspec

from weakside.engine.errors import WeaksideError

GAME_ID = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$"
GAME_ID_RULE = "a game id has 1 to 64 letters, digits, dots, dashes or underscores, from a letter or digit"
TOKEN = r"[!-~]+"
TOKEN_RULE = "a token is made of ASCII letters, digits and signs, with no space or line break"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def game_path(game_id: str) -> str:
    if not re.fullmatch(GAME_ID, game_id):
        raise WeaksideError(f"{game_id!r} will not do: {GAME_ID_RULE}")
    return f"/v1/games/{game_id}"


def bearer(token: str | None) -> dict[str, str]:
    if token and not re.fullmatch(TOKEN, token.strip()):
        raise WeaksideError(TOKEN_RULE)
    return {"Authorization": f"Bearer {token.strip()}"} if token else {}


class Address:
    """Takes `ws://`, `http://`, their secure forms, a bare `host:port`, or the link that `serve` prints."""

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url.strip() if "://" in url else f"ws://{url.strip()}")
            valid = parts.scheme in ("ws", "wss", "http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise WeaksideError("the service's URL must look like ws://HOST:PORT or https://HOST")
        rest = f"{'s' if parts.scheme in ('wss', 'https') else ''}://{parts.netloc}{parts.path.rstrip('/')}"
        self.ws, self.http = f"ws{rest}", f"http{rest}"
        self.is_local = is_loopback(parts.hostname or "")  # and so never reached through a proxy


class Problem(msgspec.Struct):
    """The body of a refusal over HTTP."""

    detail: str


def refused_by(address: Address, status: int, body: bytes) -> WeaksideError:
    try:
        detail = msgspec.json.decode(body, type=Problem).detail
    except msgspec.DecodeError:
        detail = f"HTTP status {status}; is that a Weakside service?"
    return WeaksideError(f"{address.http} refused: {detail}")
