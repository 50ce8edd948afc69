"""From a routine's bytecode to LLVM's, by only those of numba's steps that plain arithmetic needs.

The others serve closures, generators, array expressions and counted references, and each of them works out
every variable's lifetime again.
"""

import operator
from copy import copy
from functools import cache, cached_property
from typing import Any

from llvmlite.binding import create_new_function_pass_manager
from numba.core import compiler, lowering, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.registry import cpu_target


class Unlinked(JITCodeLibrary):  # type: ignore[misc]
    """One routine's code as it was translated, and the libraries that it calls."""

    def _optimize_functions(self, module: Any) -> None:
        """Only enough to make it small: the kernel that links it optimises it again."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes = create_new_function_pass_manager()
                passes.add_sroa_pass()
                passes.add_simplify_cfg_pass()
                passes.run(function, self._codegen._pass_builder())

    def finalize(self) -> None:
        self._finalized = True

    @cached_property
    def needed(self) -> list[Any]:
        """Itself and all that it calls, callers first: the linker drops what nothing has called for yet."""
        below = [each for called in self._linking_libraries for each in getattr(called, "needed", [called])]
        return [self, *reversed(dict.fromkeys(reversed(below)))]


@cache
def typing_context() -> Any:
    """numba's, remembering its answers: it asks each again in every round of every routine's typing."""
    context = copy(cpu_target.typing_context)
    resolve = context.resolve_function_type
    remembered = cache(lambda function, arguments: resolve(function, arguments, {}))
    context.resolve_function_type = lambda function, arguments, keywords: (
        resolve(function, arguments, keywords) if keywords else remembered(function, tuple(arguments))
    )
    return context


@cache
def _operator(symbol: Any, arguments: Any) -> Any:
    typing = cpu_target.typing_context
    kind = typing.resolve_value_type(symbol)
    return kind, kind.get_call_type(typing, arguments, {})


class PlainLower(lowering.Lower):  # type: ignore[misc]
    def lower_binop(self, result: Any, expression: Any, symbol: Any) -> Any:
        """numba's own types each operation up to four times more, for constants that only a power uses."""
        if symbol in (operator.pow, operator.ipow):
            return super().lower_binop(result, expression, symbol)
        signature, cast = self.fndesc.calltypes[expression], self.context.cast
        values = [
            cast(self.builder, self.loadvar(each.name), self.typeof(each.name), kind)
            for each, kind in zip((expression.lhs, expression.rhs), signature.args, strict=True)
        ]
        value = self.context.get_function(*_operator(symbol, signature.args))(self.builder, values)
        return cast(self.builder, value, signature.return_type, result)


@register_pass(mutates_CFG=True, analysis_only=False)
class PlainLowering(typed_passes.BaseNativeLowering):  # type: ignore[misc]
    _name = "weakside_plain_lowering"
    lowering_class = PlainLower


class Translator(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        steps = PassManager("routine")
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.GenericRewrites,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.AnnotateTypes,
            PlainLowering,
            typed_passes.NoPythonBackend,
        ):
            steps.add_pass(step)
        steps.finalize()
        return [steps]
