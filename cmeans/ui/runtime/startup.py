"""Once for each server: load the kernels and the slow libraries, so that no visitor waits."""

import functools
import gc
import importlib
import threading
import time

from cmeans import engine
from cmeans.ui.runtime import cache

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
    engine.warm_up()
    _ready.set()
    for name in SLOW_IMPORTS:
        importlib.import_module(name)
    # What is loaded by now lives as long as the server, and would only slow each collection.
    gc.collect()
    gc.freeze()


def is_ready() -> bool:
    return _ready.is_set()


def _prepare_and_expire() -> None:
    prepare()
    while True:
        time.sleep(30)
        cache.expire()


@functools.cache
def begin() -> None:
    threading.Thread(target=_prepare_and_expire, name="cmeans-housekeeping", daemon=True).start()
