"""Compiling a kernel made of many small functions in seconds rather than a minute.

numba optimises and generates machine code for each function together with all that it calls, and again for
each mix of integer widths and constants that it is called with. A routine is only translated, once; the
kernel that finally links it does the rest.
"""

import gc
import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from numba.core import compiler, types
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from weakside.kernels.translation import Translator, Unlinked, typing_context

Function = TypeVar("Function", bound=Callable[..., Any])


# numba writes out every field of each record, nested ones too, at each pass and call, for messages that it
# never shows. The name says as much, and is ready.
types.Record.__repr__ = types.Record.__str__  # type: ignore[method-assign]


def widened(kind: Any) -> Any:
    kind = kind.literal_type if isinstance(kind, types.Literal) else kind
    if isinstance(kind, types.Integer):
        return types.int64
    return types.float64 if isinstance(kind, types.Float) else kind


def routine(function: Function) -> Function:
    """Like `part`, for code that allocates nothing. Numbers are passed at 64 bits."""

    @cache
    def translate(*arguments: Any) -> Any:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.error_model, flags.nrt = "numpy", False
        target = cpu_target.target_context
        library = Unlinked(target.codegen(), function.__name__)
        collecting = gc.isenabled()
        gc.disable()  # nearly all that a translation makes is kept, so looking for garbage only costs time
        try:
            return compiler.compile_extra(
                typing_context(), target, function, arguments, None, flags, {}, library, Translator
            )
        finally:
            if collecting:
                gc.enable()

    def resolve(_: Any, *arguments: Any) -> Any:
        translated = translate(*map(widened, arguments))

        def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            context.add_linking_libs(translated.library.needed)
            return context.call_internal(builder, translated.fndesc, signature, values)

        return translated.signature, call

    leading = inspect.Parameter("_", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    parameters = [leading, *inspect.signature(function).parameters.values()]
    resolve.__dict__["__signature__"] = inspect.Signature(parameters)
    resolve.__name__ = function.__name__
    return cast(Function, intrinsic(resolve))
