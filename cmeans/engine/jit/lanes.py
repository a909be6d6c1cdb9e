"""Arithmetic on eight float64 values at once, in whatever vector registers the CPU has.

Compilers vectorize a sum or a minimum only if they may reorder it, and then results depend
on the CPU. Here the order is written out. `+`, `-`, `*` and the functions below take lanes,
numbers or both; a number counts for all lanes, and numbers alone give a number.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from cmeans.engine.jit.compiler import intrinsic

WIDTH = 8
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)


class _Lanes(types.Type):
    pass


_LANES = _Lanes("Lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _shuffle(builder: Any, vector: Any, lanes: list[int]) -> Any:
    choice = ir.Constant(ir.VectorType(cgutils.int32_t, len(lanes)), lanes)
    return builder.shuffle_vector(vector, vector, choice)


def _convert(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    if given == _LANES:
        return value
    number = context.cast(builder, value, given, types.float64)
    if wanted != _LANES:
        return number
    first = builder.insert_element(_VECTOR(None), number, cgutils.int32_t(0))
    return _shuffle(builder, first, [0] * WIDTH)


def _generate(emit: Any, context: Any, builder: Any, signature: Any, args: Any) -> Any:
    pairs = zip(args, signature.args, strict=True)
    return emit(builder, *(_convert(context, builder, *p, signature.return_type) for p in pairs))


def _each(emit: Callable[..., Any], *kinds: Any) -> Any:
    """The signature and the code of an operation that treats each lane alike."""
    return (_LANES if _LANES in kinds else types.float64)(*kinds), partial(_generate, emit)


def _llvm(name: str, builder: Any, *values: Any) -> Any:
    kind = values[0].type
    suffix = f"v{WIDTH}f64" if kind == _VECTOR else "f64"
    shape = ir.FunctionType(kind, [kind] * len(values))
    function = cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}.{suffix}")
    return builder.call(function, values)


def _choose(builder: Any, a: Any, b: Any, if_less: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), if_less, otherwise)


def _lesser(builder: Any, a: Any, b: Any) -> Any:
    return _choose(builder, a, b, a, b)


def _greater(builder: Any, a: Any, b: Any) -> Any:
    return _choose(builder, b, a, a, b)


for _operator, _emit in [
    (operator.add, ir.IRBuilder.fadd),
    (operator.sub, ir.IRBuilder.fsub),
    (operator.mul, ir.IRBuilder.fmul),
]:
    type_callable(_operator)(lambda context: lambda a, b: _LANES if _LANES in (a, b) else None)
    for _kinds in [(_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes)]:
        lower_builtin(_operator, *_kinds)(partial(_generate, _emit))


@intrinsic
def spread(typing: Any, number: Any) -> Any:
    return _LANES(number), partial(_generate, lambda builder, lanes: lanes)


@intrinsic
def lane_numbers(typing: Any) -> Any:
    return _LANES(), lambda *_: _VECTOR([float(lane) for lane in range(WIDTH)])


@intrinsic
def fma(typing: Any, a: Any, b: Any, c: Any) -> Any:
    """a·b + c, rounded once, as IEEE 754 defines it for every CPU."""
    return _each(partial(_llvm, "fma"), a, b, c)


@intrinsic
def root(typing: Any, a: Any) -> Any:
    return _each(partial(_llvm, "sqrt"), a)


@intrinsic
def magnitude(typing: Any, a: Any) -> Any:
    return _each(partial(_llvm, "fabs"), a)


@intrinsic
def lesser(typing: Any, a: Any, b: Any) -> Any:
    return _each(_lesser, a, b)


@intrinsic
def greater(typing: Any, a: Any, b: Any) -> Any:
    return _each(_greater, a, b)


@intrinsic
def where_less(typing: Any, a: Any, b: Any, if_less: Any, otherwise: Any) -> Any:
    return _each(_choose, a, b, if_less, otherwise)


def _fold(emit: Callable[..., Any]) -> Any:
    """The signature and the code that combine all lanes into a number, half against half."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = args[0]
        while half := lanes.type.count // 2:
            parts = (_shuffle(builder, lanes, [*range(at, at + half)]) for at in (0, half))
            lanes = emit(builder, *parts)
        return builder.extract_element(lanes, cgutils.int32_t(0))

    return types.float64(_LANES), generate


@intrinsic
def least(typing: Any, lanes: Any) -> Any:
    return _fold(_lesser)


@intrinsic
def most(typing: Any, lanes: Any) -> Any:
    return _fold(_greater)


@intrinsic
def total(typing: Any, lanes: Any) -> Any:
    return _fold(ir.IRBuilder.fadd)


def _place(builder: Any, floats: Any, at: Any) -> Any:
    return builder.bitcast(builder.gep(floats, [at]), _VECTOR.as_pointer())


@intrinsic
def load(typing: Any, floats: Any, at: Any) -> Any:
    """floats[at : at + WIDTH]"""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_place(builder, *args), align=8)

    return _LANES(floats, types.int64), generate


@intrinsic
def store(typing: Any, floats: Any, at: Any, lanes: Any) -> Any:
    """floats[at : at + WIDTH] = lanes"""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _place(builder, *args[:2]), align=8)
        return context.get_dummy_value()

    return types.none(floats, types.int64, _LANES), generate


@intrinsic
def gather(typing: Any, rows: Any, at: Any) -> Any:
    """The value at `at` of each of a tuple of WIDTH rows."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = _VECTOR(None)
        for lane, row in enumerate(cgutils.unpack_tuple(builder, args[0])):
            value = builder.load(builder.gep(row, [args[1]]))
            lanes = builder.insert_element(lanes, value, cgutils.int32_t(lane))
        return lanes

    return _LANES(rows, types.int64), generate


@intrinsic
def pick_rows(typing: Any, matrix: Any, indices: Any, at: Any) -> Any:
    """The tuple of the rows matrix[indices[at : at + WIDTH]], for `gather`."""
    row = typing.resolve_function_type(operator.getitem, (matrix, types.int32), {})
    rows = types.UniTuple(row.return_type, WIDTH)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first, get_row = (
            builder.gep(args[1], [args[2]]),
            context.get_function(operator.getitem, row),
        )
        chosen = [builder.load(builder.gep(first, [cgutils.intp_t(n)])) for n in range(WIDTH)]
        return context.make_tuple(builder, rows, [get_row(builder, (args[0], i)) for i in chosen])

    return rows(matrix, indices, types.int64), generate
