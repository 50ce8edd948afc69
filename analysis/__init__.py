"""Events as tables, and what an analyst makes of them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from weakside.analysis.pipeline.season import analyze
    from weakside.analysis.pipeline.synthetic import analyze_synthetic
    from weakside.analysis.query.search import find_plays
    from weakside.analysis.tables.read import read_tables

__all__ = ["analyze", "analyze_synthetic", "find_plays", "read_tables"]

_MODULES = {
    "analyze": "pipeline.season",
    "analyze_synthetic": "pipeline.synthetic",
    "find_plays": "query.search",
    "read_tables": "tables.read",
}


def __getattr__(name: str) -> Any:
    # Lazy, so that the service can use one module of this package without loading polars.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
