"""Send recorded frames to a feed at their own pace, faster, or flat out, and their log as a scorer would."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from typing import Any

import msgspec

from weakside.engine.errors import WeaksideError
from weakside.engine.frames import Frames
from weakside.feeds.client import FRAMES_PER_ARRAY, Feed
from weakside.feeds.protocol import from_frames

LONGEST_WAIT_SECONDS = 1.0  # a cut, such as half-time, is not sat through
ARRAYS_IN_FLIGHT = 8
PACED_FRAMES = 10  # converted at a time
SCORER_SECONDS = 0.2  # between two sendings of a log, at least
LAST_TRIES = 10

logger = logging.getLogger("weakside")


async def play(
    feed: Feed, stretches: Iterable[Frames], speed: float = 1, sent: Callable[[Frames], object] | None = None
) -> None:
    """Play frames. Speed 0 is flat out; `sent` is told of each part.

    Only the service can tell which frames it has, so those that it may have are sent too, flat out.
    """
    await feed.flush()
    stored, until = feed.stored, -math.inf if feed.stored_until is None else feed.stored_until
    due, previous = 0.0, None
    for frames in stretches:
        start = 0
        while start < len(frames):
            maybe_stored = feed.stored == stored and frames.records["time"][start] <= until
            part = frames[start : start + (FRAMES_PER_ARRAY if maybe_stored or not speed else PACED_FRAMES)]
            if maybe_stored:
                part = part[: max(1, int(part.records["time"].searchsorted(until, "right")))]
            if maybe_stored or not speed:
                await feed.send(from_frames(part))
                await feed.flush(0 if speed else ARRAYS_IN_FLIGHT)
            else:
                for frame in from_frames(part):
                    if previous is None:
                        due = time.monotonic()
                    else:
                        due += min(max(frame.time - previous, 0), LONGEST_WAIT_SECONDS) / speed
                    previous = frame.time
                    await asyncio.sleep(due - time.monotonic())
                    await feed.send(frame)
            start += len(part)
            if sent:
                sent(part)


async def play_with_log(
    feed: Feed,
    stretches: Iterable[Frames],
    log: Sequence[Mapping[str, Any]],
    post: Callable[[bytes], Awaitable[object]],
    speed: float = 1,
    sent: Callable[[Frames], object] | None = None,
) -> None:
    """Play frames and end the game. `post` gets the log so far as the clock reaches its entries, then all."""
    stored, reached = feed.stored, (0, 0.0)

    def follow_clock(part: Frames) -> None:
        nonlocal reached
        last = part.records[-1]
        if not math.isnan(last["game_clock"]):
            # A scorer's clock is in whole seconds, rounded down.
            reached = int(last["period"]), -math.floor(last["game_clock"])
        if sent:
            sent(part)

    async def score() -> None:
        count, complaint = 0, ""
        while not played.done():
            await asyncio.wait([played], timeout=SCORER_SECONDS)
            due = [entry for entry in log if (entry["period"], -entry["game_clock"]) <= reached]
            if len(due) > count and feed.stored != stored:  # a resumed game may have later entries
                try:
                    await post(msgspec.json.encode(due))
                    count = len(due)
                except WeaksideError as error:
                    if complaint != (complaint := str(error)):
                        logger.warning("the log was not taken: %s", error)

    played = asyncio.create_task(play(feed, stretches, speed, follow_clock))
    try:
        await score()
        await played
    finally:
        played.cancel()
    await feed.flush()
    try:
        for tries_left in reversed(range(LAST_TRIES if log else 0)):
            try:
                await post(msgspec.json.encode(log))
                break
            except WeaksideError:
                if not tries_left:
                    raise
                await asyncio.sleep(SCORER_SECONDS)
    finally:
        await feed.end()
