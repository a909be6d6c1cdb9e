"""A mutable object that Python fills and compiled code receives as a single pointer.

Compiled code sees its arrays as C would: `a[i]` and `m[i][f]`, with no length, no negative
index and no reference count. A kernel therefore has one signature, whatever it is given.
"""

import ctypes
import operator
from typing import Annotated, Any, ClassVar, Self, get_type_hints

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    NativeValue,
    lower_builtin,
    models,
    register_model,
    type_callable,
    unbox,
)

from cmeans.engine.jit.compiler import intrinsic


class _Rows(types.Type):
    """A matrix of float64: the address of its first row, and the length of a row."""


_ROWS = _Rows("Rows")
_ROW = types.CPointer(types.float64)

Floats = Annotated[np.ndarray, _ROW, np.float64]
Ints = Annotated[np.ndarray, types.CPointer(types.int32), np.int32]
Hashes = Annotated[np.ndarray, types.CPointer(types.uint64), np.uint64]
Matrix = Annotated[np.ndarray, _ROWS, np.float64]

_SCALARS = {
    int: (types.int64, ctypes.c_int64),
    bool: (types.int64, ctypes.c_int64),
    float: (types.float64, ctypes.c_double),
}


class _StructType(types.Type):
    def __init__(self, name: str, fields: dict[str, tuple[Any, int]]) -> None:
        super().__init__(name)
        self.fields = fields  # name → (Numba type, offset in bytes)


class Struct:
    """Subclass it and annotate the fields: int, bool, float, Floats, Ints, Hashes or Matrix."""

    _numba_type_: ClassVar[Any]
    _layout: ClassVar[Any]
    _dtypes: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        kinds, slots, cls._dtypes = {}, [], {}
        for name, hint in hints.items():
            if hint in _SCALARS:
                kinds[name], slot = _SCALARS[hint]
                slots.append((name, slot))
            elif not name.startswith("_"):
                kinds[name], cls._dtypes[name] = hint.__metadata__
                slots.append((name, ctypes.c_int64 * 2))
        cls._layout = type("Layout", (ctypes.Structure,), {"_fields_": slots})
        fields = {name: (kind, getattr(cls._layout, name).offset) for name, kind in kinds.items()}
        cls._numba_type_ = _StructType(cls.__name__, fields)

    def __init__(self, **values: Any) -> None:
        memory = self._layout()
        vars(self).update(_memory=memory, _address=ctypes.addressof(memory))
        self.set(**values)

    @classmethod
    def bare(cls, **values: Any) -> Self:
        """An instance with only these fields, for a kernel that reads no others."""
        struct = cls.__new__(cls)
        Struct.__init__(struct, **values)
        return struct

    def set(self, **values: Any) -> None:
        for name, value in values.items():
            setattr(self, name, value)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._memory, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self._dtypes:
            if value.dtype != self._dtypes[name] or not value.flags.c_contiguous:
                raise TypeError(f"{name} must be a contiguous array of {self._dtypes[name]}")
            vars(self)[name] = value  # which also keeps it alive
            value = (value.ctypes.data, value.shape[-1])
        elif name not in self._numba_type_.fields:
            raise AttributeError(name)
        setattr(self._memory, name, value)


register_model(_StructType)(models.OpaqueModel)


@register_model(_Rows)
class _RowsModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("first", _ROW), ("length", types.int64)])


@unbox(_StructType)
def _unbox(kind: Any, struct: Any, c: Any) -> Any:
    number = c.pyapi.object_getattr_string(struct, "_address")
    address = c.pyapi.long_as_voidptr(number)
    c.pyapi.decref(number)
    return NativeValue(address)


@infer_getattr
class _Fields(AttributeTemplate):
    key = _StructType

    def generic_resolve(self, kind: _StructType, name: str) -> Any:  # type: ignore[override]
        return kind.fields[name][0] if name in kind.fields else None


def _field(context: Any, builder: Any, kind: _StructType, address: Any, name: str) -> Any:
    field, offset = kind.fields[name]
    place = builder.gep(address, [cgutils.intp_t(offset)])
    return builder.bitcast(place, context.get_value_type(field).as_pointer())


@lower_getattr_generic(_StructType)
def _get(context: Any, builder: Any, kind: _StructType, address: Any, name: str) -> Any:
    value = builder.load(_field(context, builder, kind, address, name))
    if not isinstance(kind.fields[name][0], types.Number):
        # Only Python replaces an array, so a loop need not fetch its address again.
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


@lower_setattr_generic(_StructType)
def _set(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    kind, given = signature.args
    value = context.cast(builder, args[1], given, kind.fields[name][0])
    builder.store(value, _field(context, builder, kind, args[0], name))


@type_callable(operator.getitem)
def _type_row(context: Any) -> Any:
    return lambda matrix, index: _ROW if matrix == _ROWS else None


@lower_builtin(operator.getitem, _Rows, types.Integer)
def _row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    first, length = (builder.extract_value(args[0], part) for part in (0, 1))
    index = context.cast(builder, args[1], signature.args[1], types.int64)
    return builder.gep(first, [builder.mul(index, length)])


@intrinsic
def call_python(typing: Any, identity: Any) -> Any:
    """Call the living Python object with this `id`. What it raises leaves the kernel."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        api = context.get_python_api(builder)
        lock = api.gil_ensure()
        result = api.call_function_objargs(builder.inttoptr(args[0], api.pyobj), ())
        api.decref(result)
        api.gil_release(lock)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.none(types.int64), generate
