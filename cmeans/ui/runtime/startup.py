"""Once for each server: load the kernels and the slow libraries, so that no visitor waits."""

import gc
import importlib
import threading
import time
from functools import cache

from cmeans import engine
from cmeans.ui.runtime import cache as results

SLOW_IMPORTS = (
    "sklearn.datasets",
    "sklearn.decomposition",
    "sklearn.metrics",
    "scipy.cluster.hierarchy",
    "scipy.ndimage",
    "scipy.optimize",
)
_ready = threading.Event()


@cache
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


def _keep_house() -> None:
    prepare()
    while True:
        time.sleep(30)
        results.expire()


@cache
def begin() -> None:
    threading.Thread(target=_keep_house, name="cmeans-housekeeping", daemon=True).start()
