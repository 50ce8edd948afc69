"""Events as tables, and what an analyst makes of them."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from weakside.analysis.pipeline.season import analyze

__all__ = ["analyze"]


def __getattr__(name: str) -> Any:
    # Lazy, so that the service can use one module of this package without loading polars.
    if name != "analyze":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from weakside.analysis.pipeline.season import analyze

    return analyze
