"""The LLVM code behind `lanes.py`. A function of types here is the `Build` of an intrinsic."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

WIDTH = 8  # of float64 lanes
WIDE = 16  # of float32 lanes
_INT = ir.IntType(32)


class _LanesType(types.Type):
    def __init__(self, element: Any, vector: Any) -> None:
        super().__init__(f"Lanes({element})")
        self.element, self.vector = element, vector


DOUBLES = _LanesType(types.float64, ir.VectorType(ir.DoubleType(), WIDTH))
SINGLES = _LanesType(types.float32, ir.VectorType(ir.FloatType(), WIDE))


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, kind.vector)


def _lanes_among(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, _LanesType)), None)


def _shuffle(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(lanes))(lanes))


def _convert(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    if given == wanted or not isinstance(wanted, _LanesType):
        return context.cast(builder, value, given, wanted)
    number = context.cast(builder, value, given, wanted.element)
    first = builder.insert_element(wanted.vector(None), number, _INT(0))
    return _shuffle(builder, first, [0] * wanted.vector.count)


def _generate(emit: Any, context: Any, builder: Any, signature: Any, args: Any) -> Any:
    wanted = _lanes_among(*signature.args) or signature.return_type
    pairs = zip(args, signature.args, strict=True)
    return emit(builder, *(_convert(context, builder, *pair, wanted) for pair in pairs))


def _call(builder: Any, name: str, result: Any, values: Any) -> Any:
    shape = ir.FunctionType(result, [value.type for value in values])
    return builder.call(builder.module.declare_intrinsic(name, fnty=shape), values)


def _choose(builder: Any, a: Any, b: Any, if_less: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), if_less, otherwise)


def _lesser(builder: Any, a: Any, b: Any) -> Any:
    return _choose(builder, a, b, a, b)


def _greater(builder: Any, a: Any, b: Any) -> Any:
    return _choose(builder, b, a, a, b)


for _name in ("add", "sub", "mul", "truediv"):
    _emit = getattr(ir.IRBuilder, "f" + _name.removeprefix("true"))
    for _operator in (getattr(operator, _name), getattr(operator, "i" + _name)):
        type_callable(_operator)(lambda context: lambda a, b: _lanes_among(a, b))
        for _other in (_LanesType, types.Number):
            lower_builtin(_operator, _LanesType, _other)(partial(_generate, _emit))
        lower_builtin(_operator, types.Number, _LanesType)(partial(_generate, _emit))


def each(emit: Callable[..., Any], *kinds: Any) -> Any:
    """An operation that treats each lane alike."""
    return (_lanes_among(*kinds) or types.float64)(*kinds), partial(_generate, emit)


def call_builtin(name: str, builder: Any, *values: Any) -> Any:
    kind = values[0].type
    suffix = f"v{kind.count}{kind.element.intrinsic_name}" if hasattr(kind, "count") else "f64"
    return _call(builder, f"llvm.{name}.{suffix}", kind, values)


def builtin(name: str, *kinds: Any) -> Any:
    """One of LLVM's own operations, on each lane."""
    return each(partial(call_builtin, name), *kinds)


def spread(lanes: _LanesType, number: Any) -> Any:
    return lanes(number), partial(_generate, lambda builder, value: value)


def _fold(emit: Callable[..., Any], kind: _LanesType) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = args[0]
        while half := lanes.type.count // 2:
            parts = (_shuffle(builder, lanes, [*range(at, at + half)]) for at in (0, half))
            lanes = emit(builder, *parts)
        return builder.extract_element(lanes, _INT(0))

    return kind.element(kind), generate


lesser, greater, where_less = (partial(each, emit) for emit in (_lesser, _greater, _choose))
least, most, total = (partial(_fold, emit) for emit in (_lesser, _greater, ir.IRBuilder.fadd))


def less_mask(a: Any, b: Any) -> Any:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        flags = builder.bitcast(builder.fcmp_ordered("<", a, b), ir.IntType(a.type.count))
        return builder.zext(flags, ir.IntType(64))

    return types.int64(a, b), partial(_generate, emit)


def zeros_for(row: Any) -> Any:
    return row.dtype(row), lambda *_: row.dtype.vector(None)


def numbers_in(row: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        place = builder.gep(args[0], [args[1]])
        return builder.bitcast(place, row.dtype.vector.element.as_pointer())

    return types.CPointer(row.dtype.element)(row, at), generate


def _place(builder: Any, array: Any, at: Any, kind: _LanesType) -> Any:
    vector = ir.VectorType(array.type.pointee, kind.vector.count)
    return builder.bitcast(builder.gep(array, [at]), vector.as_pointer())


def load(array: Any, at: Any) -> Any:
    kind = DOUBLES if array.dtype == types.float64 else SINGLES

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = builder.load(_place(builder, args[0], args[1], kind), align=4)
        return builder.sitofp(lanes, kind.vector) if array.dtype == types.int32 else lanes

    return kind(array, at), generate


def store(array: Any, at: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        place = _place(builder, args[0], args[1], lanes)
        builder.store(builder.fptrunc(args[2], place.type.pointee), place, align=4)
        return context.get_dummy_value()

    return types.none(array, at, lanes), generate


def gather(rows: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = DOUBLES.vector(None)
        for lane in range(WIDTH):
            value = builder.load(builder.gep(builder.extract_value(args[0], lane), [args[1]]))
            lanes = builder.insert_element(lanes, value, _INT(lane))
        return lanes

    return DOUBLES(rows, at), generate


def prefetch(array: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        place = builder.bitcast(builder.gep(args[0], [args[1]]), ir.IntType(8).as_pointer())
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), [place, *map(_INT, (0, 3, 1))])
        return context.get_dummy_value()

    return types.none(array, at), generate
