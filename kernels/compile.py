"""How kernels are compiled and where the machine code is kept."""

import hashlib
import logging
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
from llvmlite.binding import get_host_cpu_name
from numba.core.caching import CompileResultCacheImpl, FunctionCache, UserProvidedCacheLocator
from numba.core.codegen import get_host_cpu_features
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


@cache
def _processor() -> str:
    """numba's index tells processors apart, but two that fill one folder at once can mix up its files."""
    name = get_host_cpu_name() if numba.config.CPU_NAME is None else numba.config.CPU_NAME
    features = get_host_cpu_features() if numba.config.CPU_FEATURES is None else numba.config.CPU_FEATURES
    return f"{name}-{hashlib.sha256(features.encode()).hexdigest()[:8]}"


def cache_folder() -> Path:
    return Path(numba.config.CACHE_DIR or user_cache_path("weakside"))


class SourceLocator(UserProvidedCacheLocator):  # type: ignore[misc]
    """Files machine code under the source it came from.

    numba alone watches only a function's own file, so a caller would keep running the old version of a
    kernel that it had inlined from another one.
    """

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        root = cache_folder()
        # Cached code names its module, so that of a module that has moved cannot be used.
        self._cache_path = str(
            root / f"{function.__module__}-{source_digest(Path(file))[:16]}-{_processor()}"
        )

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "SourceLocator":
        return cls(function, file)


class SourceFiling(CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (SourceLocator,)


class OptionalCache(FunctionCache):  # type: ignore[misc]
    """A cache that cannot be read or written costs time, and nothing else."""

    _impl_class = SourceFiling

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except (OSError, EOFError, UnpicklingError):
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except (OSError, EOFError, UnpicklingError):
            _warn_once(Path(self.cache_path).parent)


@cache
def _warn_once(folder: Path) -> None:
    logging.getLogger("weakside").warning(
        "Cannot write to %s, so every start compiles the kernels. Set NUMBA_CACHE_DIR to a writable folder.",
        folder,
    )


def kernel(**options: Any) -> Callable[[Function], Function]:
    """Compile a function that Python calls, and cache it. `options` are those of `numba.njit`."""

    def compile_cached(function: Function) -> Function:
        compiled = numba.njit(error_model="numpy", **options)(function)
        compiled._cache = OptionalCache(function)
        return cast(Function, compiled)

    return compile_cached


def part(**options: Any) -> Callable[[Function], Function]:
    """Compile a function that only kernels call. It gets no Python entry point, which saves compile time."""
    compile_part = numba.njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, **options)
    return cast(Callable[[Function], Function], compile_part)
