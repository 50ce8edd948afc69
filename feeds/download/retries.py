"""What a server's refusal means, and trying again when it may pass."""

import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from typing import TypeVar

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception_type

from weakside.engine.errors import WeaksideError

BUSY = (408, 429, 500, 502, 503, 504)
ATTEMPTS = 4
ATTEMPTS_WHEN_ASKED = 10  # where the server says when to come back
FIRST_PAUSE = 0.5  # s, doubled each time
LONGEST_PAUSE = 600.0  # s: past it the run ends, and can be resumed
Result = TypeVar("Result")


class Passing(WeaksideError):
    """A failure that another attempt may not meet. `pause` is the seconds that the server asked for."""

    def __init__(self, message: str, pause: float | None = None) -> None:
        super().__init__(message)
        self.pause = pause


class ComeBackLater(WeaksideError):
    """The server will refuse every request for longer than is worth waiting."""


def asked_pause(response: httpx.Response) -> float | None:
    """Seconds, from `Retry-After` or from GitHub's hourly limit."""
    headers = response.headers
    asked = headers.get("Retry-After", "").strip()
    try:
        if asked:
            return max(
                0.0, int(asked) if asked.isdigit() else parsedate_to_datetime(asked).timestamp() - time.time()
            )
        if headers.get("X-RateLimit-Remaining") == "0":
            return max(0.0, int(headers.get("X-RateLimit-Reset", "")) - time.time())
    except (ValueError, OverflowError):
        pass
    return None


def check(response: httpx.Response) -> None:
    if response.is_success:
        return
    answer = f"{response.url} answered {response.status_code} {response.reason_phrase}."
    pause = asked_pause(response)
    if pause is not None and pause > LONGEST_PAUSE:
        raise ComeBackLater(
            f"{answer} It asks for a pause: run the command again in {pause / 60:.0f} minutes."
        )
    if response.status_code in BUSY or pause is not None:
        raise Passing(answer, pause)
    raise WeaksideError(answer)


def retried(attempt: Callable[[], Result], tell: Callable[[str], None]) -> Result:
    def failure(state: RetryCallState) -> Passing:
        error = state.outcome.exception() if state.outcome else None
        assert isinstance(error, Passing)
        return error

    def pause(state: RetryCallState) -> float:
        return max(failure(state).pause or 0, FIRST_PAUSE * 2.0 ** min(state.attempt_number - 1, 3))

    return Retrying(
        retry=retry_if_exception_type(Passing),
        stop=lambda state: (
            state.attempt_number >= (ATTEMPTS_WHEN_ASKED if failure(state).pause else ATTEMPTS)
        ),
        wait=pause,
        before_sleep=lambda state: tell(f"{failure(state)} Trying again in {pause(state):.1f} s."),
        reraise=True,
    )(attempt)
