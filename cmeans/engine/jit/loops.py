"""Two things for a compiled `for` to run over: a list of indices, and the lanes in a mask."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from cmeans.engine.jit.compiler import intrinsic

Indices = Sequence[int]  # a list of samples or of clusters, by their numbers
_INT = ir.IntType(64)
_INDICES = types.CPointer(types.int32)


class _Bits(types.SimpleIteratorType):
    """Holds the place of the bits that are left."""


class _Walk(types.SimpleIteratorType):
    """Holds a list, and the place of the position in it."""


class _List(types.SimpleIterableType):
    """Holds the address of the first index, and the count."""


_BITS, _WALK = _Bits("Bits", types.int64), _Walk("Walk", types.int64)
_LIST = _List("List", _WALK)
_STATE = types.CPointer(types.int64)
for _kind, _members in [
    (_BITS, [_STATE]),
    (_WALK, [_LIST, _STATE]),
    (_LIST, [_INDICES, types.int64]),
]:
    register_model(type(_kind))(
        lambda manager, kind, members=_members: models.StructModel(
            manager, kind, [(f"_{at}", member) for at, member in enumerate(members)]
        )
    )


def _pack(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return context.make_tuple(builder, signature.return_type, values)


def _variable(builder: Any, value: Any) -> Any:
    with builder.goto_entry_block():
        place = builder.alloca(_INT)
    builder.store(value, place)
    return place


@intrinsic(lambda indices, count: (_LIST(indices, count), _pack))
def listed(indices: np.ndarray, count: int) -> Indices:
    """The first `count` entries of an array of Ints, for `for` and `len`."""
    return indices[:count].tolist()


type_callable(len)(lambda context: lambda kind: types.int64 if kind == _LIST else None)
lower_builtin(len, _List)(lambda context, builder, _, args: builder.extract_value(args[0], 1))


@lower_builtin("getiter", _List)
def _begin_walk(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _pack(context, builder, signature, [args[0], _variable(builder, _INT(0))])


@lower_builtin("iternext", _Walk)
def _next_index(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    indices, count, place = (builder.extract_value(args[0], at) for at in ([0, 0], [0, 1], 1))
    position, index = builder.load(place), _variable(builder, _INT(0))
    is_left = builder.icmp_signed("<", position, count)
    with builder.if_then(is_left):
        builder.store(builder.sext(builder.load(builder.gep(indices, [position])), _INT), index)
        builder.store(builder.add(position, _INT(1)), place)
    return _pack(context, builder, signature, [builder.load(index), is_left])


def _begin_bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _pack(context, builder, signature, [_variable(builder, args[0])])


@intrinsic(lambda mask: (_BITS(mask), _begin_bits))
def lanes_in(mask: int) -> Iterator[int]:
    """The numbers of the bits that are set in a mask, from the lowest up."""
    return (lane for lane in range(int(mask).bit_length()) if mask >> lane & 1)


@lower_builtin("iternext", _Bits)
def _next_bit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    place = builder.extract_value(args[0], 0)
    mask = builder.load(place)
    builder.store(builder.and_(mask, builder.sub(mask, _INT(1))), place)
    lowest = builder.cttz(mask, ir.IntType(1)(0))
    return _pack(context, builder, signature, [lowest, builder.icmp_signed("!=", mask, _INT(0))])
