"""Where frames and events are kept: SQLite on one machine, Redis Streams for replicas."""

from collections.abc import AsyncIterator

from weakside.service.game_log.base import Entry, GameLog
from weakside.service.settings import FolderSettings, Settings

PAGE = 100  # entries read at a time: short enough to keep live games waiting under a millisecond


async def open_log(settings: Settings) -> GameLog:
    if isinstance(settings, FolderSettings):
        from weakside.service.game_log.folder import FolderLog

        return FolderLog(settings.folder)
    if settings.redis_url:
        from weakside.service.game_log.redis import RedisLog

        return await RedisLog.open(settings.redis_url)
    from weakside.service.game_log.sqlite import SqliteLog

    return SqliteLog(settings.data_dir)


async def event_pages(
    log: GameLog, epoch: str, after: int = 0, ticks: bool = True
) -> AsyncIterator[list[Entry]]:
    while page := await log.events(epoch, after, PAGE, ticks):
        yield page
        after = page[-1].seq


async def frame_pages(log: GameLog, epoch: str, after: int = 0) -> AsyncIterator[list[bytes]]:
    while page := await log.frames(epoch, after, PAGE // 4):
        yield page
        after += len(page)
