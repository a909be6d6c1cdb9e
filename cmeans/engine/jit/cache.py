"""Where compiled kernels are kept, and when they are out of date.

Numba judges by the file that a kernel stands in. So it would compile again for a new comment, and
would miss a change to a helper in another file. Here a kernel's files are named by a fingerprint
of the code and the constants that it can reach.
"""

import atexit
import hashlib
import os
import pickle
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba

from cmeans.engine.jit.internals import user_cache_dir

_config_lock = threading.Lock()


def _digest(facts: Any) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def _meaning(code: CodeType, docstring: str | None = None) -> Any:
    """What code does, without its comments, its line numbers and its docstring."""
    constants = [
        _meaning(value) if isinstance(value, CodeType) else None if value is docstring else value
        for value in code.co_consts
    ]
    return code.co_code, code.co_names, constants


def _names(code: CodeType) -> list[str]:
    inner = [value for value in code.co_consts if isinstance(value, CodeType)]
    return [*code.co_names, *(name for one in inner for name in _names(one))]


def _named_in(function: FunctionType) -> Iterator[Any]:
    """The globals that a function names, also as `module.name`, and what it closes over."""
    names, scope = _names(function.__code__), function.__globals__
    named = [scope[name] for name in names if name in scope]
    ours = [v for v in named if isinstance(v, ModuleType) and v.__name__.startswith("cmeans.")]
    named += [vars(module)[name] for module in ours for name in names if name in vars(module)]
    yield from (value for value in named if not isinstance(value, ModuleType))
    yield from (cell.cell_contents for cell in function.__closure__ or ())


def fingerprint(kernel: Any) -> str:
    """It changes with any function that the kernel can reach, and any constant that they name."""
    functions = [kernel]
    facts: list[Any] = []
    for function in functions:
        facts.append((function.__name__, _meaning(function.__code__, function.__doc__)))
        for value in _named_in(function):
            if not isinstance(value, FunctionType):
                facts.append(pickle.dumps(value))
                continue
            if value not in functions:
                functions.append(value)
            facts.append(functions.index(value))
    return _digest(facts)


@cache
def cache_folder() -> Path:
    """Its name covers this package, which has a hand in every kernel."""
    sources = sorted(Path(__file__).parent.glob("*.py"))
    modules = [compile(path.read_bytes(), path.name, "exec", optimize=2) for path in sources]
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("cmeans-lab", appauthor=False)
    folder = Path(root) / f"engine-{_digest([*map(_meaning, modules)])}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        # A private folder, because whoever can write to the cache can run code here.
        folder = Path(tempfile.mkdtemp(prefix="cmeans-lab-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


class Locator:
    """Tells Numba where one kernel is kept. The names of the methods are Numba's."""

    def __init__(self, function: Any, path: str) -> None:
        self._py_file, self._fingerprint = path, fingerprint(function)

    @classmethod
    def from_function(cls, function: Any, path: str) -> "Locator":
        return cls(function, path)

    def ensure_cache_path(self) -> None:
        cache_folder().mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(cache_folder())

    def get_disambiguator(self) -> str:
        return self._fingerprint

    def get_source_stamp(self) -> str:
        return self._fingerprint


def cached_on_disk(function: Callable[..., Any], **options: Any) -> Any:
    """`numba.njit(cache=True)` with the `Locator`, which other users of Numba do not get."""
    config: Any = numba.config
    with _config_lock:
        usual, config.CACHE_LOCATOR_CLASSES = config.CACHE_LOCATOR_CLASSES, f"{__name__}.Locator"
        try:
            return numba.njit(cache=True, **options)(function)
        finally:
            config.CACHE_LOCATOR_CLASSES = usual
