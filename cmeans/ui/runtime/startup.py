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
    "sklearn.metrics",
    "scipy.cluster.hierarchy",
    "scipy.ndimage",
    "scipy.optimize",
)
_ready = threading.Event()


@functools.cache
def prepare() -> None:
    allocator.tune()
    engine.warm_up()
    _ready.set()
    for name in SLOW_IMPORTS:
        importlib.import_module(name)
    # What is loaded by now lives as long as the server, and would only slow each collection.
    gc.collect()
    gc.freeze()
    allocator.give_back()
    budget.when_empty = budget.measure()


def is_ready() -> bool:
    return _ready.is_set()
