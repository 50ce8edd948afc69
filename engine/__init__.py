"""One game's state: frames in, events out. Names load on first use, so that the events import quickly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from weakside.engine.engine import Engine, feed_together
    from weakside.engine.errors import WeaksideError
    from weakside.engine.field import control_field
    from weakside.engine.warmup import warm_up

__all__ = ["Engine", "WeaksideError", "control_field", "feed_together", "warm_up"]

MODULES = {
    "Engine": "engine",
    "WeaksideError": "errors",
    "control_field": "field",
    "feed_together": "engine",
    "warm_up": "warmup",
}


def __getattr__(name: str) -> Any:
    if name not in MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{MODULES[name]}"), name)
