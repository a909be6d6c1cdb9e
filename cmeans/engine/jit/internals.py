"""All that the engine takes from behind Numba's documented API.

requirements.txt holds Numba and llvmlite to the releases on which this file is tested.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags, compile_extra
from numba.core.registry import cpu_target
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr
from numba.misc.appdirs import user_cache_dir

__all__ = ["compile_for_linking", "target_cpu", "type_fields", "user_cache_dir"]


class _LinkedOnly(JITCodeLibrary):
    """Code that is only ever linked into a kernel, and is optimized there, once.

    Numba would optimize and assemble it again at each level of calls, which more than doubles
    the wait.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@cache
def compile_for_linking(function: Callable[..., Any], inline: bool, *kinds: Any) -> Any:
    """The signature of a function on arguments of these types, and the code that calls it."""
    flags: Any = Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.error_model, flags.forceinline = "numpy", inline
    contexts = cpu_target.typing_context, cpu_target.target_context
    library = _LinkedOnly(cpu_target.target_context.codegen(), function.__qualname__)
    compiled = compile_extra(*contexts, function, kinds, None, flags, {}, library)

    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        context.add_linking_libs([library])
        return context.call_internal(builder, compiled.fndesc, signature, args)

    return compiled.signature, call


def target_cpu() -> tuple[str, str, str]:
    """What Numba compiles for: the platform, the CPU's name and its features."""
    return cpu_target.target_context.codegen().magic_tuple()


def type_fields(kind: type, find: Callable[[Any, str], Any]) -> None:
    """Give the values of a Numba type their fields. `find(type, name)` is a field's type."""

    @infer_getattr
    class Fields(AttributeTemplate):
        key = kind

        def generic_resolve(self, value: Any, name: str) -> Any:  # type: ignore[override]
            return find(value, name)
