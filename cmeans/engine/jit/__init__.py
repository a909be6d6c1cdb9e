"""How the engine is compiled. Nothing in this package knows about clustering."""

from cmeans.engine.jit.compiler import helper, inline, kernel
from cmeans.engine.jit.struct import (
    Floats,
    Hashes,
    Ints,
    Matrix,
    SingleMatrix,
    Singles,
    Struct,
    call_python,
)

__all__ = [
    "Floats",
    "Hashes",
    "Ints",
    "Matrix",
    "SingleMatrix",
    "Singles",
    "Struct",
    "call_python",
    "helper",
    "inline",
    "kernel",
]
