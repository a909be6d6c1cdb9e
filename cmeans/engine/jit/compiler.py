"""The decorators that compile the engine, and the folder that keeps the result.

None uses fastmath or threads, so a run gives the same numbers on every machine.
"""

import atexit
import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba import extending, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher
from numba.misc.appdirs import user_cache_dir


@cache
def cache_folder() -> Path:
    """Numba misses a change to a callee in another file, so the name covers all the sources."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("cmeans-lab", appauthor=False)
    folder = Path(root) / f"engine-{digest.hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        # A private folder, because whoever can write to the cache can run code here.
        folder = Path(tempfile.mkdtemp(prefix="cmeans-lab-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls. It is cached on disk and releases the GIL."""
    config: Any = numba.config
    others, config.CACHE_DIR = config.CACHE_DIR, str(cache_folder())
    try:
        return numba.njit(cache=True, nogil=True, error_model="numpy")(function)
    finally:
        config.CACHE_DIR = others


class _Unfinished(JITCodeLibrary):
    """Code that is only ever linked into a kernel, and is optimized there, once.

    Numba would optimize and assemble it again at each level of calls, which triples the wait.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _HelperCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx
        self.state.flags.no_compile = True
        self.state.library = _Unfinished(context.codegen(), function.__qualname__)
        # With no machine code there is no entry point, but callers look the code up by one.
        result = super().compile_extra(function)._replace(entry_point=object())
        context.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


class _Helper(CPUDispatcher):
    def add_overload(self, result: Any) -> None:
        self.overloads[tuple(result.signature.args)] = result

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Compile once for all kinds of integer, and not for each width and each constant."""
        plain = [types.unliteral(arg) for arg in args]
        wide = [types.int64 if arg == types.int32 else arg for arg in plain]
        return super().get_call_template(tuple(wide), kws)


def helper(function: Callable[..., Any], *, forceinline: bool = False) -> Any:
    """Compile a function that only compiled code calls. It cannot allocate arrays."""
    options = {
        "nopython": True,
        "error_model": "numpy",
        "forceinline": forceinline,
        "no_cpython_wrapper": True,
        "no_cfunc_wrapper": True,
        "_nrt": False,
    }
    return _Helper(function, targetoptions=options, pipeline_class=_HelperCompiler)


def inline(function: Callable[..., Any]) -> Any:
    """A `helper` that is small and hot enough to be copied into its callers."""
    return helper(function, forceinline=True)


def intrinsic(function: Callable[..., Any]) -> Any:
    """Numba's own, whose type stubs wrongly ask callers for the typing context too."""
    return extending.intrinsic(function)
