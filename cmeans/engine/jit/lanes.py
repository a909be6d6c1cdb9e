"""Arithmetic on 8 float64 or 16 float32 values at once, in the vector registers of any CPU.

Compilers vectorize a sum or a minimum only if they may reorder it, and then results depend
on the CPU. Here the order is written out. `+ - * /` and the functions below take lanes,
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

WIDTH = 8  # of float64 lanes
WIDE = 16  # of float32 lanes


class _Lanes(types.Type):
    def __init__(self, element: Any, vector: Any) -> None:
        super().__init__(f"Lanes({element})")
        self.element, self.vector = element, vector


_DOUBLES = _Lanes(types.float64, ir.VectorType(ir.DoubleType(), WIDTH))
_SINGLES = _Lanes(types.float32, ir.VectorType(ir.FloatType(), WIDE))


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, kind.vector)


def _lanes_among(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, _Lanes)), None)


def _shuffle(builder: Any, vector: Any, lanes: list[int]) -> Any:
    choice = ir.Constant(ir.VectorType(cgutils.int32_t, len(lanes)), lanes)
    return builder.shuffle_vector(vector, vector, choice)


def _convert(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    if given == wanted or not isinstance(wanted, _Lanes):
        return context.cast(builder, value, given, wanted)
    number = context.cast(builder, value, given, wanted.element)
    first = builder.insert_element(wanted.vector(None), number, cgutils.int32_t(0))
    return _shuffle(builder, first, [0] * wanted.vector.count)


def _generate(emit: Any, context: Any, builder: Any, signature: Any, args: Any) -> Any:
    wanted = _lanes_among(*signature.args) or signature.return_type
    pairs = zip(args, signature.args, strict=True)
    return emit(builder, *(_convert(context, builder, *pair, wanted) for pair in pairs))


def _each(emit: Callable[..., Any], *kinds: Any) -> Any:
    """The signature and the code of an operation that treats each lane alike."""
    return (_lanes_among(*kinds) or types.float64)(*kinds), partial(_generate, emit)


def _llvm(name: str, builder: Any, *values: Any) -> Any:
    kind = values[0].type
    suffix = f"v{kind.count}{kind.element.intrinsic_name}" if hasattr(kind, "count") else "f64"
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
    (operator.truediv, ir.IRBuilder.fdiv),
]:
    type_callable(_operator)(lambda context: lambda a, b: _lanes_among(a, b))
    for _kinds in [(_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes)]:
        lower_builtin(_operator, *_kinds)(partial(_generate, _emit))


@intrinsic
def doubles(typing: Any, number: Any) -> Any:
    return _DOUBLES(number), partial(_generate, lambda builder, lanes: lanes)


@intrinsic
def singles(typing: Any, number: Any) -> Any:
    return _SINGLES(number), partial(_generate, lambda builder, lanes: lanes)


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


@intrinsic
def less_mask(typing: Any, a: Any, b: Any) -> Any:
    """An integer whose bit i tells whether a < b in lane i."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        flags = builder.bitcast(builder.fcmp_ordered("<", a, b), ir.IntType(a.type.count))
        return builder.zext(flags, ir.IntType(64))

    return types.int64(a, b), partial(_generate, emit)


@intrinsic
def first_lane(typing: Any, mask: Any) -> Any:
    """The lowest bit that is set in a mask. `mask &= mask - 1` clears it."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.true_bit)

    return types.int64(types.int64), generate


def _fold(emit: Callable[..., Any], kind: _Lanes) -> Any:
    """The signature and the code that combine all lanes into a number, half against half."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = args[0]
        while half := lanes.type.count // 2:
            parts = (_shuffle(builder, lanes, [*range(at, at + half)]) for at in (0, half))
            lanes = emit(builder, *parts)
        return builder.extract_element(lanes, cgutils.int32_t(0))

    return kind.element(kind), generate


@intrinsic
def least(typing: Any, lanes: Any) -> Any:
    return _fold(_lesser, lanes)


@intrinsic
def most(typing: Any, lanes: Any) -> Any:
    return _fold(_greater, lanes)


@intrinsic
def total(typing: Any, lanes: Any) -> Any:
    return _fold(ir.IRBuilder.fadd, lanes)


def _lanes_for(array: Any) -> _Lanes:
    return _DOUBLES if array.dtype == types.float64 else _SINGLES


@intrinsic
def width(typing: Any, array: Any) -> Any:
    """How many lanes `load` takes from this array."""
    return types.int64(array), lambda *_: cgutils.intp_t(_lanes_for(array).vector.count)


@intrinsic
def zeros_for(typing: Any, array: Any) -> Any:
    """Zeros, in the kind of lanes that `load` takes from this array."""
    return _lanes_for(array)(array), lambda *_: _lanes_for(array).vector(None)


def _place(builder: Any, array: Any, at: Any, kind: _Lanes) -> Any:
    vector = ir.VectorType(array.type.pointee, kind.vector.count)
    return builder.bitcast(builder.gep(array, [at]), vector.as_pointer())


@intrinsic
def load(typing: Any, array: Any, at: Any) -> Any:
    """The lanes that begin at array[at]. An array of int32 gives float32 lanes."""
    kind = _lanes_for(array)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = builder.load(_place(builder, args[0], args[1], kind), align=4)
        return builder.sitofp(lanes, kind.vector) if array.dtype == types.int32 else lanes

    return kind(array, types.int64), generate


@intrinsic
def store(typing: Any, array: Any, at: Any, lanes: Any) -> Any:
    """Write lanes from array[at] on. Into an array of float32, float64 lanes are rounded."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        place = _place(builder, args[0], args[1], lanes)
        builder.store(builder.fptrunc(args[2], place.type.pointee), place, align=4)
        return context.get_dummy_value()

    return types.none(array, types.int64, lanes), generate


@intrinsic
def gather(typing: Any, rows: Any, at: Any) -> Any:
    """The value at `at` of each of a tuple of WIDTH rows."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = _DOUBLES.vector(None)
        for lane, row in enumerate(cgutils.unpack_tuple(builder, args[0])):
            value = builder.load(builder.gep(row, [args[1]]))
            lanes = builder.insert_element(lanes, value, cgutils.int32_t(lane))
        return lanes

    return _DOUBLES(rows, types.int64), generate


@intrinsic
def prefetch(typing: Any, array: Any, at: Any) -> Any:
    """Ask for the cache line of array[at], which will soon be read."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        place = builder.bitcast(builder.gep(args[0], [args[1]]), cgutils.voidptr_t)
        shape = ir.FunctionType(ir.VoidType(), [place.type, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [place, *map(cgutils.int32_t, (0, 3, 1))])
        return context.get_dummy_value()

    return types.none(array, types.int64), generate
