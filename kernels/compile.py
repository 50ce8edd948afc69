"""How kernels are compiled and where the machine code is kept."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import UserProvidedCacheLocator
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

KERNELS = Path(__file__).parent
KERNEL_IMPORT = re.compile(r"^from weakside\.kernels\.([\w.]+) import", re.MULTILINE)


@cache
def source_digest(path: Path) -> str:
    """A hash of a kernel module and, in turn, of each kernel module that it imports from."""
    source = path.read_text(encoding="utf-8")
    imported = [
        KERNELS.joinpath(*name.split(".")).with_suffix(".py") for name in KERNEL_IMPORT.findall(source)
    ]
    return hashlib.sha256("".join([source, *map(source_digest, imported)]).encode()).hexdigest()


class SourceLocator(UserProvidedCacheLocator):  # type: ignore[misc]
    """Files machine code under the source it came from.

    numba alone watches only a function's own file, so a caller would keep running the old version of a
    kernel that it had inlined from another one.
    """

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        root = Path(numba.config.CACHE_DIR or user_cache_path("weakside"))
        # Cached code names its module, so that of a module that has moved cannot be used.
        self._cache_path = str(root / f"{function.__module__}-{source_digest(Path(file))[:16]}")

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "SourceLocator":
        return cls(function, file)


def kernel(**options: Any) -> Callable[[Function], Function]:
    """Compile a function that Python calls, and cache it. `options` are those of `numba.njit`."""

    def compile_cached(function: Function) -> Function:
        others = numba.config.CACHE_LOCATOR_CLASSES
        numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{SourceLocator.__name__}"
        try:
            return cast(Function, numba.njit(cache=True, error_model="numpy", **options)(function))
        finally:
            numba.config.CACHE_LOCATOR_CLASSES = others

    return compile_cached


def part(**options: Any) -> Callable[[Function], Function]:
    """Compile a function that only kernels call. It gets no Python entry point, which saves compile time."""
    compile_part = numba.njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, **options)
    return cast(Callable[[Function], Function], compile_part)
