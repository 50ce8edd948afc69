"""The games stored in a running service: list, fetch, load, correct and delete them over REST."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import httpx
import msgspec

from weakside.engine.errors import WeaksideError
from weakside.engine.events import Event
from weakside.engine.matchup import Matchup
from weakside.feeds.address import Address, bearer, game_path, refused_by

EVENTS_PER_CHUNK = 200
TIMEOUT_SECONDS = 60
LIVE_TIMEOUT_SECONDS = 10


class Refused(WeaksideError):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class Remote:
    def __init__(self, url: str, token: str | None = None) -> None:
        self._address, self._headers = Address(url), bearer(token)

    def games(self) -> list[dict[str, Any]]:
        """Each game as `GET /v1/games` describes it."""
        games: list[dict[str, Any]] = self._request("GET", "/v1/games").json()["games"]
        return games

    def game(self, game_id: str) -> dict[str, Any]:
        return dict(self._request("GET", game_path(game_id)).json())

    def events(self, game_id: str) -> tuple[Matchup, list[Event]]:
        first, _, rest = self._request("GET", f"{game_path(game_id)}/events").content.partition(b"\n")
        return msgspec.json.decode(first, type=Matchup), msgspec.json.Decoder(Event).decode_lines(rest)

    def load(
        self,
        game_id: str,
        matchup: Matchup,
        events: Iterable[Event],
        *,
        replace: bool = False,
        models: str = "default",
        threshold: float | None = None,
    ) -> None:
        """Store a finished game. The service numbers its events afresh and adds the `end`."""
        query = {"replace": replace, "models": models} | (
            {} if threshold is None else {"threshold": threshold}
        )
        self._request("PUT", f"{game_path(game_id)}/events", params=query, content=_lines(matchup, events))

    def correct(self, game_id: str, log: bytes) -> None:
        """Give a game the scorer's log so far, in any format."""
        self._request("POST", f"{game_path(game_id)}/play-by-play", content=log, timeout=LIVE_TIMEOUT_SECONDS)

    def delete(self, game_id: str) -> None:
        self._request("DELETE", game_path(game_id))

    def _request(self, method: str, path: str, **options: Any) -> httpx.Response:
        address = self._address
        options = {"headers": self._headers, "timeout": TIMEOUT_SECONDS, **options}
        try:
            with httpx.Client(transport=httpx.HTTPTransport() if address.is_local else None) as client:
                response = client.request(method, address.http + path, **options)
        except httpx.HTTPError as error:
            raise WeaksideError(
                f"cannot reach {address.http} ({error}); is `weakside serve` running there?"
            ) from None
        if not response.is_success:
            status = response.status_code
            raise Refused(str(refused_by(address, status, response.content)), status)
        return response


def _lines(matchup: Matchup, events: Iterable[Event]) -> Iterator[bytes]:
    messages, encoder = chain([matchup], events), msgspec.json.Encoder()
    while chunk := list(islice(messages, EVENTS_PER_CHUNK)):
        yield encoder.encode_lines(chunk)
