"""A mutable object that Python fills and compiled code receives as a single pointer.

Compiled code sees its arrays as C would: `a[i]` and `m[i][f]`, with no length, no negative
index and no reference count. A kernel therefore has one signature, whatever it is given.
"""

import ctypes
import hashlib
import operator
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, get_type_hints

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import (
    NativeValue,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    type_callable,
    unbox,
)

from cmeans.engine.jit.compiler import intrinsic
from cmeans.engine.jit.internals import type_fields
from cmeans.engine.jit.vectors import DOUBLES, SINGLES, WIDE, WIDTH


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
IntMatrix = Annotated[np.ndarray, _Rows(types.int32), np.dtype(np.int32)]
# Each entry of these is a whole set of lanes (lanes.py). They come from `reserve` only.
LaneRow = Annotated[np.ndarray, types.CPointer(DOUBLES), np.dtype((np.float64, WIDTH))]
LaneMatrix = Annotated[np.ndarray, _Rows(DOUBLES), np.dtype((np.float64, WIDTH))]
SingleLaneRow = Annotated[np.ndarray, types.CPointer(SINGLES), np.dtype((np.float32, WIDE))]
SingleLaneMatrix = Annotated[np.ndarray, _Rows(SINGLES), np.dtype((np.float32, WIDE))]
Callback = Callable[[], object]  # for `call_python`

_CACHE_LINE = 64
_PLAIN = {
    int: (types.int64, ctypes.c_int64),
    bool: (types.boolean, ctypes.c_bool),
    float: (types.float64, ctypes.c_double),
    Callback: (types.voidptr, ctypes.py_object),
}


class _StructType(types.Type):
    def __init__(self, name: str, fields: dict[str, tuple[Any, int]], read_only: bool) -> None:
        # The layout is in the name, so that cached code is never used on another one.
        super().__init__(name + hashlib.sha256(repr(fields).encode()).hexdigest()[:12])
        self.fields = fields  # name → (Numba type, offset in bytes)
        self.read_only = read_only


class _OnFirstUse:
    """A field whose Python object is made only if Python asks for it, and then kept."""

    def __init__(self, name: str, make: Callable[["Struct", str], Any]) -> None:
        self.name, self.make = name, make

    def __get__(self, struct: "Struct | None", owner: type) -> Any:
        if struct is None:
            return self
        value = struct.__dict__[self.name] = self.make(struct, self.name)
        return value


class Struct:
    """Subclass it and annotate the fields: int, bool, float, a type from above, or a Struct.

    A field that is a Struct is a *part*. It lies inside the whole, so reaching it costs nothing.
    Compiled code cannot set the fields of a class that says `read_only=True`.
    """

    _numba_type_: ClassVar[Any]
    _layout: ClassVar[Any]
    _dtypes: ClassVar[dict[str, np.dtype]]
    _parts: ClassVar[dict[str, Any]]
    _memory: Any
    _reserved: dict[str, tuple[Any, np.ndarray, int]]  # name → (shape, block, offset)

    def __init_subclass__(cls, read_only: bool = False) -> None:
        kinds, slots, cls._dtypes, cls._parts = {}, [], {}, {}
        for name, hint in get_type_hints(cls, include_extras=True).items():
            if name.startswith("_"):
                continue
            if hint in _PLAIN:
                kinds[name], slot = _PLAIN[hint]
                slots.append((name, slot))
                setattr(cls, name, property(operator.attrgetter(f"_memory.{name}")))
            elif isinstance(hint, type) and issubclass(hint, Struct):
                kinds[name], cls._parts[name] = hint._numba_type_, hint
                slots.append((name, hint._layout))
                setattr(cls, name, _OnFirstUse(name, Struct._part))
            else:
                kinds[name], cls._dtypes[name] = hint.__metadata__
                slots += [(name, ctypes.c_int64), (name + "_length", ctypes.c_int64)]
                setattr(cls, name, _OnFirstUse(name, Struct._reserved_array))
        cls._layout = type("Layout", (ctypes.Structure,), {"_fields_": slots, "__slots__": ()})
        fields = {name: (kind, getattr(cls._layout, name).offset) for name, kind in kinds.items()}
        cls._numba_type_ = _StructType(cls.__name__, fields, read_only)

    def __init__(self, **values: Any) -> None:
        self._lie_in(self._layout())
        self.set(**values)

    def _lie_in(self, memory: Any) -> None:
        self.__dict__.update(_memory=memory, _address=ctypes.addressof(memory), _reserved={})

    def set(self, **values: Any) -> None:
        memory, dtypes = self._memory, self._dtypes
        for name, value in values.items():
            if name in dtypes:
                if value.dtype != dtypes[name] or not value.flags.c_contiguous:
                    raise TypeError(f"{name} must be a contiguous array of {dtypes[name]}")
                self.__dict__[name] = value  # which also keeps it alive
                setattr(memory, name, value.ctypes.data)
                setattr(memory, name + "_length", value.shape[-1])
            else:
                setattr(memory, name, value)

    def reserve(self, make: Callable[..., np.ndarray], **shapes: int | tuple[int, int]) -> None:
        """Give these arrays their room in one block from `make` (np.empty or np.zeros).

        That costs a fraction of making each, which counts on small data. Each begins at a cache
        line, so that no load of lanes straddles two.
        """
        memory, dtypes, offsets, size = self._memory, self._dtypes, [], 0
        for name, shape in shapes.items():
            if isinstance(shape, tuple):
                setattr(memory, name + "_length", shape[1])
                shape = shape[0] * shape[1]
            offsets.append(size)
            size += (shape * dtypes[name].itemsize + _CACHE_LINE - 1) & -_CACHE_LINE
        block = make(size + _CACHE_LINE, np.uint8)
        address = ctypes.addressof(ctypes.c_char.from_buffer(block.data))
        skip, reserved = -address % _CACHE_LINE, self._reserved
        for name, offset in zip(shapes, offsets, strict=True):
            setattr(memory, name, address + skip + offset)
            reserved[name] = shapes[name], block, skip + offset

    def _part(self, name: str) -> "Struct":
        part = object.__new__(self._parts[name])
        part._lie_in(getattr(self._memory, name))
        return part

    def _reserved_array(self, name: str) -> np.ndarray:
        if name not in self._reserved:
            raise AttributeError(f"{name} has been given no array")
        shape, block, offset = self._reserved[name]
        return np.ndarray(shape, self._dtypes[name], block, offset)

    def __setattr__(self, name: str, value: Any) -> None:
        self.set(**{name: value})

    def __repr__(self) -> str:
        """A line for each field, for the debugger. Parts are only named; ask for one to see it."""
        lines = [f"    {name}={self._shown(name)}," for name in self._numba_type_.fields]
        return "\n".join([f"{type(self).__name__}(", *lines, ")"])

    def _shown(self, name: str) -> str:
        if name in self._parts:
            return f"{self._parts[name].__name__}(…)"
        try:
            # Not by `getattr`, which keeps an array, so that looking would change the object.
            is_unmade = name in self._dtypes and name not in self.__dict__
            value = self._reserved_array(name) if is_unmade else getattr(self, name)
        except (AttributeError, ValueError):  # ctypes raises the second for a callback
            return "<not set>"
        if isinstance(value, np.ndarray):
            return np.array2string(value, separator=", ", prefix=f"    {name}=", threshold=60)
        return repr(value)


register_model(_StructType)(models.OpaqueModel)
type_fields(_StructType, lambda kind, name: kind.fields.get(name, [None])[0])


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


def _place(context: Any, builder: Any, kind: _StructType, address: Any, name: str) -> Any:
    field, offset = kind.fields[name]
    place = builder.gep(address, [ir.IntType(64)(offset)])
    if isinstance(field, _StructType):
        return place
    return builder.bitcast(place, context.get_data_type(field).as_pointer())


@lower_getattr_generic(_StructType)
def _get(context: Any, builder: Any, kind: _StructType, address: Any, name: str) -> Any:
    field, place = kind.fields[name][0], _place(context, builder, kind, address, name)
    if isinstance(field, _StructType):
        return place
    value = builder.load(place)
    if kind.read_only or isinstance(field, types.CPointer | _Rows):
        # Only Python changes these, so a loop need not fetch them again.
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return context.data_model_manager[field].from_data(builder, value)


@lower_setattr_generic(_StructType)
def _set(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    kind, given = signature.args
    field = kind.fields[name][0]
    if kind.read_only or not isinstance(field, types.Number | types.Boolean):
        raise TypeError(f"compiled code cannot set {name}")
    value = context.cast(builder, args[1], given, field)
    context.pack_value(builder, field, value, _place(context, builder, kind, args[0], name))


@type_callable(operator.getitem)
def _type_row(context: Any) -> Any:
    return lambda matrix, index: matrix.row if isinstance(matrix, _Rows) else None


@lower_builtin(operator.getitem, _Rows, types.Integer)
def _row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    first, length = (builder.extract_value(args[0], part) for part in (0, 1))
    index = context.cast(builder, args[1], signature.args[1], types.int64)
    return builder.gep(first, [builder.mul(index, length)])


def _call_with_the_gil(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    api = context.get_python_api(builder)
    lock = api.gil_ensure()
    result = api.call_function_objargs(args[0], ())
    is_true = builder.icmp_unsigned("==", result, api.get_c_object("_Py_TrueStruct"))
    api.decref(result)
    api.gil_release(lock)
    with builder.if_then(builder.icmp_unsigned("==", result, result.type(None)), likely=False):
        context.call_conv.return_exc(builder)
    return is_true


@intrinsic(lambda callback: (types.boolean(callback), _call_with_the_gil))
def call_python(callback: Callback) -> bool:
    """Call a Struct's callback, and tell whether it gave True. What it raises leaves the kernel."""
    return callback() is True
