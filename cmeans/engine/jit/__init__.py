"""How the engine is compiled. Nothing in this package knows about clustering."""

from cmeans.engine.jit.compiler import helper, inline, kernel, one_of
from cmeans.engine.jit.loops import Indices, lanes_in, listed
from cmeans.engine.jit.struct import (
    Callback,
    Floats,
    Hashes,
    IntMatrix,
    Ints,
    LaneMatrix,
    LaneRow,
    Matrix,
    SingleLaneMatrix,
    SingleLaneRow,
    SingleMatrix,
    Singles,
    Struct,
    call_python,
)

__all__ = [
    "Callback",
    "Floats",
    "Hashes",
    "Indices",
    "IntMatrix",
    "Ints",
    "LaneMatrix",
    "LaneRow",
    "Matrix",
    "SingleLaneMatrix",
    "SingleLaneRow",
    "SingleMatrix",
    "Singles",
    "Struct",
    "call_python",
    "helper",
    "inline",
    "kernel",
    "lanes_in",
    "listed",
    "one_of",
]
