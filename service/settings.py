"""What the operator chooses, and the limits that are the same everywhere."""

from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

MAX_MESSAGE_BYTES = 8 << 20  # about 10,000 frames
MAX_GAME_MESSAGE_BYTES = 256 << 10
MAX_FRAMES_PER_MESSAGE = 20_000
MAX_FRAMES_PER_SECOND = 250  # of the frames' own time, so a replay may run flat out
MAX_FRAMES_PER_GAME = 5_000_000  # 23 hours at 60 Hz
MAX_PLAYERS_PER_GAME = 500
MAX_REQUEST_BYTES = 1 << 20
MAX_LOAD_BYTES = 512 << 20  # a game's events take about 30 MB


def _option(text: str | None, metavar: str | None = None, unset: str | None = None, **more: Any) -> Any:
    """With what `--help` says of it. `unset` describes a default that is not a plain value."""
    return Field(description=text, json_schema_extra={"metavar": metavar, "unset": unset}, **more)


class Settings(BaseSettings):
    """Each field is an option of `weakside serve`, and a variable such as WEAKSIDE_DATA_DIR."""

    model_config = SettingsConfigDict(env_prefix="WEAKSIDE_", env_ignore_empty=True, frozen=True)

    host: str = _option("Any address but loopback turns tokens on.", "ADDRESS", default="127.0.0.1")
    port: int = _option("0 takes a free one.", "PORT", default=8000, ge=0, le=65_535)
    data_dir: Path = _option(
        "Where games are kept.",
        "DIR",
        "your user data folder; for demo, nowhere",
        default_factory=lambda: user_data_path("weakside"),
    )
    redis_url: str | None = _option(
        "Keep games in Redis, which replicas share.", "URL", default=None, repr=False
    )
    retention_days: float | None = _option(
        "Delete games this long after their last frame.", "DAYS", "never", default=None, gt=0
    )
    models: str = _option("The model set.", "default|paper|DIR", default="default")
    threshold: float | None = _option(
        "The EAV that makes an opportunity.", "POINTS", "the model set's", default=None, ge=0, le=3
    )
    players: Path | None = _option("Heights and shooting by zone.", "FILE", default=None)
    feed_token: str | None = _option("Feeds, loads and deletes games.", "TOKEN", default=None, repr=False)
    view_token: str | None = _option("Watches them.", "TOKEN", default=None, repr=False)
    tls_cert: Path | None = _option("Serve https with this certificate chain.", "PEM", default=None)
    tls_key: Path | None = _option("Its private key.", "PEM", default=None)
    max_games: int = _option("Feeds at once.", "N", default=500, ge=1)
    max_viewers: int = _option("Event sockets at once.", "N", default=5000, ge=1)
    fsync: bool = _option(None, default=False)  # accepted and ignored: every ack waits for the disk


class FolderSettings(Settings):
    """Those of `weakside open`, which serves an analysis folder in place of a store."""

    folder: Path
