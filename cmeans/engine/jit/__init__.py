"""How the engine is compiled. Nothing in this package knows about clustering."""

from cmeans.engine.jit.compiler import helper, inline, kernel

__all__ = ["helper", "inline", "kernel"]
