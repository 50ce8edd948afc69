"""`Lanes`: WIDTH float32s that a kernel adds, multiplies and compares as one number.

LLVM splits them into whatever vector registers the processor has. A loop over them has no remainder and no
check that its arrays overlap, so it is quicker to compile and to run than one left to the vectoriser.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Lanes = Any  # where Lanes are taken, a plain number stands for itself in every lane

WIDTH = 16
FLOATS, INTEGERS = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(ir.IntType(32), WIDTH)


class LanesType(types.Type):
    pass


LANES = LanesType("Lanes")
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, FLOATS))


def _repeated(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, WIDTH)(None), value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, INTEGERS(None))


def _on_lanes(emit: Callable[..., Any]) -> Callable[..., Any]:
    """numba's form of `emit(builder, *lanes)`, which writes LLVM's code for an operation."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = [
            value if kind == LANES else _repeated(builder, context.cast(builder, value, kind, types.float32))
            for value, kind in zip(values, signature.args, strict=True)
        ]
        return emit(builder, *lanes)

    return lower


def _call(builder: Any, name: str, result: Any, *values: Any, **options: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f32")
    return builder.call(function, values, **options)


def _define(symbol: Any, instruction: str) -> None:
    type_callable(symbol)(lambda _: lambda a, b: LANES if LANES in (a, b) else None)
    lower = _on_lanes(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=("contract",)))
    for kinds in ((LanesType, LanesType), (LanesType, types.Number), (types.Number, LanesType)):
        lower_builtin(symbol, *kinds)(lower)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


_operation: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic  # the same, with types


@_operation
def every(_: Any, x: Any) -> Any:
    return LANES(x), _on_lanes(lambda _, x: x)


@_operation
def first_lane(_: Any, x: Any) -> Any:
    return types.float32(x), _on_lanes(lambda builder, x: builder.extract_element(x, cgutils.int32_t(0)))


@_operation
def total(_: Any, x: Any) -> Any:
    zero = FLOATS.element(0)
    return types.float32(x), _on_lanes(
        lambda builder, x: _call(builder, "vector.reduce.fadd", zero.type, zero, x)
    )


@_operation
def largest(_: Any, x: Any) -> Any:
    return types.float32(x), _on_lanes(
        lambda builder, x: _call(builder, "vector.reduce.fmax", FLOATS.element, x)
    )


@_operation
def magnitude(_: Any, x: Any) -> Any:
    return LANES(x), _on_lanes(lambda builder, x: _call(builder, "fabs", FLOATS, x))


@_operation
def root(_: Any, x: Any) -> Any:
    return LANES(x), _on_lanes(lambda builder, x: _call(builder, "sqrt", FLOATS, x))


@_operation
def rough_inverse_root(_: Any, x: Any) -> Any:
    """1 / √x to 9e-4 of itself: the exponent halved and negated in the float's bits, then a Newton step.

    It leaves the divider free. A processor's own estimate would too, but differs from maker to maker.
    """

    def emit(builder: Any, x: Any) -> Any:
        halved = builder.lshr(builder.bitcast(x, INTEGERS), INTEGERS([1] * WIDTH))
        guess = builder.bitcast(builder.sub(INTEGERS([0x5F0B3892] * WIDTH), halved), FLOATS)
        square = builder.fmul(builder.fmul(x, guess), guess, flags=("contract",))
        return builder.fmul(guess, builder.fsub(FLOATS([1.89099015] * WIDTH), square, flags=("contract",)))

    return LANES(x), _on_lanes(emit)


def _choose(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


@_operation
def if_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return LANES(a, b, then, otherwise), _on_lanes(_choose)


@_operation
def least(_: Any, a: Any, b: Any) -> Any:
    return LANES(a, b), _on_lanes(lambda builder, a, b: _choose(builder, a, b, a, b))


@_operation
def greatest(_: Any, a: Any, b: Any) -> Any:
    return LANES(a, b), _on_lanes(lambda builder, a, b: _choose(builder, b, a, a, b))


@_operation
def bits_less(_: Any, a: Any, b: Any) -> Any:
    """An integer whose bit i is set where lane i of `a` is less than that of `b`."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<", a, b), ir.IntType(WIDTH))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(a, b), _on_lanes(emit)


@_operation
def where_set(_: Any, bits: Any, x: Any) -> Any:
    """Lane i of `x` where bit i is set, and zero elsewhere."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        repeated = _repeated(builder, builder.trunc(values[0], INTEGERS.element))
        own = builder.and_(repeated, INTEGERS([1 << lane for lane in range(WIDTH)]))
        return builder.select(builder.icmp_unsigned("==", own, INTEGERS(None)), FLOATS(None), values[1])

    return LANES(types.int64, LANES), emit


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = signature.args[0]
    if (array.dtype, array.layout) != (types.float32, "C"):
        raise TypeError(f"lanes lie in contiguous float32 arrays, not in {array}")
    data = context.make_array(array)(context, builder, values[0]).data
    return builder.bitcast(builder.gep(data, [values[1]]), FLOATS.as_pointer())


@_operation
def load(_: Any, array: Any, start: Any) -> Any:
    """`array[start : start + WIDTH]`. Nothing checks its bounds."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return LANES(array, types.intp), emit


@_operation
def store(_: Any, array: Any, start: Any, x: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, signature, values), align=4)
        return context.get_dummy_value()

    return types.void(array, types.intp, LANES), emit
