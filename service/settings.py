"""What the operator chooses, and the limits that are the same everywhere."""

from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_data_path

from weakside.engine.errors import WeaksideError

MAX_MESSAGE_BYTES = 8 << 20  # about 10,000 frames
MAX_GAME_MESSAGE_BYTES = 256 << 10
MAX_FRAMES_PER_MESSAGE = 20_000
MAX_FRAMES_PER_SECOND = 250  # of the frames' own time, so a replay may run flat out
MAX_FRAMES_PER_GAME = 5_000_000  # 23 hours at 60 Hz
MAX_PLAYERS_PER_GAME = 500
MAX_REQUEST_BYTES = 1 << 20
MAX_LOAD_BYTES = 512 << 20  # a game's events take about 30 MB


@dataclass(frozen=True, kw_only=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = 8000
    data_dir: Path = field(default_factory=lambda: user_data_path("weakside"))
    redis_url: str | None = field(default=None, repr=False)
    fsync: bool = False
    retention_days: float | None = None
    models: str = "default"
    threshold: float | None = None
    players: Path | None = None
    feed_token: str | None = field(default=None, repr=False)
    view_token: str | None = field(default=None, repr=False)
    tls_cert: Path | None = None
    tls_key: Path | None = None
    max_games: int = 500
    max_viewers: int = 5000

    def __post_init__(self) -> None:
        if self.retention_days is not None and not self.retention_days > 0:
            raise WeaksideError("a retention must be more than 0 days; leave it out to keep games for good")
