"""Calling a kernel without numba's check of its arguments, which costs as much as reading a frame does."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def unchecked(kernel: Function) -> Function:
    """Only for a caller that makes the arguments itself: every call must have the types of the first."""

    def first(*arguments: Any) -> Any:
        entry = cast(Any, kernel).compile(tuple(map(numba.typeof, arguments)))
        cast(Any, call).__setstate__((entry, (), {}, None))  # so that later calls pass through no Python
        return entry(*arguments)

    call = partial(first)
    return cast(Function, call)
