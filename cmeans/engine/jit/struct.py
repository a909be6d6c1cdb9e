"""A mutable object that Python fills and compiled code receives as a single pointer.

Compiled code sees its arrays as C would: `a[i]` and `m[i][f]`, with no length, no negative
index and no reference count. A kernel therefore has one signature, whatever it is given.
"""

import ctypes
import operator
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, get_type_hints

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
    """A matrix: the address of its first row, and the length of a row."""

    def __init__(self, element: Any) -> None:
        super().__init__(f"Rows({element})")
        self.row = types.CPointer(element)


Floats = Annotated[np.ndarray, types.CPointer(types.float64), np.dtype(np.float64)]
Singles = Annotated[np.ndarray, types.CPointer(types.float32), np.dtype(np.float32)]
Ints = Annotated[np.ndarray, types.CPointer(types.int32), np.dtype(np.int32)]
Hashes = Annotated[np.ndarray, types.CPointer(types.uint64), np.dtype(np.uint64)]
Matrix = Annotated[np.ndarray, _Rows(types.float64), np.dtype(np.float64)]
SingleMatrix = Annotated[np.ndarray, _Rows(types.float32), np.dtype(np.float32)]

_CACHE_LINE = 64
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
    """Subclass it and annotate the fields: int, bool, float or one of the array types above."""

    _numba_type_: ClassVar[Any]
    _layout: ClassVar[Any]
    _dtypes: ClassVar[dict[str, np.dtype]]

    def __init_subclass__(cls) -> None:
        kinds, slots, cls._dtypes = {}, [], {}
        for name, hint in get_type_hints(cls, include_extras=True).items():
            if hint in _SCALARS:
                kinds[name], slot = _SCALARS[hint]
                slots.append((name, slot))
            elif not name.startswith("_"):
                kinds[name], cls._dtypes[name] = hint.__metadata__
                slots += [(name, ctypes.c_int64), (name + "_length", ctypes.c_int64)]
        cls._layout = type("Layout", (ctypes.Structure,), {"_fields_": slots, "__slots__": ()})
        fields = {name: (kind, getattr(cls._layout, name).offset) for name, kind in kinds.items()}
        cls._numba_type_ = _StructType(cls.__name__, fields)

    def __init__(self, **values: Any) -> None:
        memory = self._layout()
        vars(self).update(_memory=memory, _address=ctypes.addressof(memory), _reserved={})
        self.set(**values)

    def set(self, **values: Any) -> None:
        memory, dtypes = self._memory, self._dtypes
        for name, value in values.items():
            if name in dtypes:
                if value.dtype != dtypes[name] or not value.flags.c_contiguous:
                    raise TypeError(f"{name} must be a contiguous array of {dtypes[name]}")
                vars(self)[name] = value  # which also keeps it alive
                setattr(memory, name, value.ctypes.data)
                setattr(memory, name + "_length", value.shape[-1])
            else:
                setattr(memory, name, value)

    def reserve(self, make: Callable[..., np.ndarray], **shapes: int | tuple[int, int]) -> None:
        """Give these arrays their room in one block from `make` (np.empty or np.zeros).

        That costs a fraction of making each, which counts on small data. Each begins at a cache
        line, so that no load of lanes straddles two, and is padded to the end of one.
        """
        memory, offsets, size = self._memory, [], 0
        for name, shape in shapes.items():
            rows, length = shape if isinstance(shape, tuple) else (1, shape)
            setattr(memory, name + "_length", length)
            offsets.append(size)
            size += (rows * length * self._dtypes[name].itemsize + _CACHE_LINE - 1) & -_CACHE_LINE
        block = make(size + _CACHE_LINE, np.uint8)
        address = block.ctypes.data
        skip = -address % _CACHE_LINE
        for (name, shape), offset in zip(shapes.items(), offsets, strict=True):
            setattr(memory, name, address + skip + offset)
            self._reserved[name] = shape, block, skip + offset

    def __getattr__(self, name: str) -> Any:
        if name not in self._dtypes:
            return getattr(self._memory, name)
        shape, block, offset = self._reserved[name]
        array = vars(self)[name] = np.ndarray(shape, self._dtypes[name], block, offset)
        return array

    def __setattr__(self, name: str, value: Any) -> None:
        self.set(**{name: value})


register_model(_StructType)(models.OpaqueModel)


@register_model(_Rows)
class _RowsModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("first", kind.row), ("length", types.int64)])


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
    return lambda matrix, index: matrix.row if isinstance(matrix, _Rows) else None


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
