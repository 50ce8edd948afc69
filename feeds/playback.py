"""Send recorded frames to a feed at their own pace, faster, or flat out."""

import asyncio
import time
from collections.abc import Callable, Iterable

from weakside.engine.frames import Frames
from weakside.feeds.client import FRAMES_PER_ARRAY, Feed
from weakside.feeds.protocol import from_frames

LONGEST_WAIT_SECONDS = 1.0  # a cut, such as half-time, is not sat through
ARRAYS_IN_FLIGHT = 8
PACED_FRAMES = 25  # converted at a time


async def play(
    feed: Feed, stretches: Iterable[Frames], speed: float = 1, sent: Callable[[int], object] | None = None
) -> None:
    """Play what the service does not have yet. Speed 0 is flat out; `sent` is told each count of frames."""
    step = PACED_FRAMES if speed else FRAMES_PER_ARRAY
    stored, due, previous = feed.stored_until, time.monotonic(), None
    for frames in stretches:
        for start in range(0, len(frames), step):
            part = frames[start : start + step]
            known = 0 if stored is None else int(part.records["time"].searchsorted(stored, "right"))
            messages = from_frames(part[known:])
            if not speed:
                await feed.send(messages)
                await feed.flush(ARRAYS_IN_FLIGHT)
            for frame in messages if speed else ():
                if previous is not None:
                    due += min(frame.time - previous, LONGEST_WAIT_SECONDS) / speed
                previous = frame.time
                await asyncio.sleep(due - time.monotonic())
                await feed.send(frame)
            if sent:
                sent(len(part))
