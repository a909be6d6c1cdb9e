"""The decorators that compile the engine.

Every function stays a plain Python function, which compiled code may also call. Only a `kernel`
runs machine code when Python calls it, and with NUMBA_DISABLE_JIT=1 not even that. Nothing uses
fastmath or threads, so a run gives the same numbers on every machine, compiled or not.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial, wraps
from inspect import signature
from typing import Any, ParamSpec, TypeVar

import numba
import numpy as np
from numba import types
from numba.extending import lower_builtin, type_callable

from cmeans.engine.jit.cache import cached_on_disk
from cmeans.engine.jit.internals import compile_for_linking

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])
# From the types of the arguments: the signature, and a function that writes the LLVM code.
Build = Callable[..., tuple[Any, Any]]


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """A door from Python into compiled code. It is cached on disk and releases the GIL."""
    config: Any = numba.config
    if config.DISABLE_JIT:
        return np.errstate(all="ignore")(function)  # machine code does not warn of 0/0 either
    # Only at the first call, when all the functions that it uses are defined.
    compiled = cache(partial(cached_on_disk, function, nogil=True, error_model="numpy"))

    @wraps(function)
    def call(*args: P.args, **keywords: P.kwargs) -> R:
        return compiled()(*args, **keywords)

    return call


def _widened(kind: Any) -> Any:
    """So that a function is compiled once, and not for each constant and width of integer."""
    kind = types.unliteral(kind)
    return types.int64 if kind == types.int32 else kind


def intrinsic(build: Build) -> Callable[[F], F]:
    """Where compiled code calls the function, `build` writes the code that stands for its body."""

    def register(function: F) -> F:
        def find_signature(*kinds: Any, **named: Any) -> Any:
            return build(*map(_widened, signature(function).bind(*kinds, **named).args))[0]

        def generate(context: Any, builder: Any, called: Any, args: Any) -> Any:
            return build(*called.args)[1](context, builder, called, args)

        find_signature.pysig = signature(function)  # type: ignore[attr-defined]
        type_callable(function)(lambda context: find_signature)
        lower_builtin(function, types.VarArg(types.Any))(generate)
        return function

    return register


def helper(function: F) -> F:
    """A function that is compiled into the kernels that call it. It cannot make new arrays."""
    return intrinsic(partial(compile_for_linking, function, False))(function)


def inline(function: F) -> F:
    """A `helper` that is small and hot enough to be copied into its callers."""
    return intrinsic(partial(compile_for_linking, function, True))(function)


def one_of(functions: Sequence[Callable[[Any], None]]) -> Callable[[int, Any], None]:
    """A helper that does `functions[index](argument)`, which compiled code cannot say."""
    first, *rest = functions
    others = one_of(rest) if rest else _none_of

    def choose(index: int, argument: Any) -> None:
        if index == 0:
            first(argument)
        else:
            others(index - 1, argument)

    # Machine code is linked by name, so different code needs a different name.
    choose.__qualname__ = "_or_".join(function.__name__ for function in functions)
    return helper(choose)


@helper
def _none_of(index: int, argument: Any) -> None:
    raise IndexError("no such function")
