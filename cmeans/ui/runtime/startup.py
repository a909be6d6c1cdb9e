"""Once for each server: load the kernels and the slow libraries, so that no visitor waits."""

import functools
import gc
import importlib
import threading

from cmeans import engine
from cmeans.ui.capacity import allocator
from cmeans.ui.capacity.memory import budget

SLOW_IMPORTS = (
    "sklearn.datasets",
    "sklearn.decomposition",
    "scipy.cluster.hierarchy",
    "scipy.ndimage",
    "scipy.optimize",
)
_ready = threading.Event()


def load_libraries() -> None:
    """Before any page is drawn. Threads that import SciPy from two ends find it half made."""
    for name in SLOW_IMPORTS:
        importlib.import_module(name)


@functools.cache
def prepare() -> None:
    allocator.tune()
    load_libraries()
    engine.warm_up()
    _ready.set()
    # What is loaded by now lives as long as the server, and would only slow each collection.
    gc.collect()
    gc.freeze()
    allocator.give_back()
    budget.when_empty = budget.measure()


def is_ready() -> bool:
    return _ready.is_set()
