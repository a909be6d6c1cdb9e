"""No visitor waits for the compiler, and an install needs no writable folder of its own."""

import re
import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest
from numba.core import event

import cmeans.engine
from cmeans.analysis.choose_k.curves import curves_of
from cmeans.data.dataset import Dataset
from cmeans.engine import ALGORITHMS, STARTS, fit, restarts, swap_prospects, sweep_start, warm_up
from cmeans.engine.jit.cache import cache_folder, fingerprint
from tests.engine.inputs import STARTED, fit_any

ENGINE = Path(cmeans.engine.__file__).parent


def test_after_warming_up_nothing_compiles():
    warm_up()
    X = np.random.default_rng(0).integers(0, 9, (40, 6)).astype(float)
    locked = X.copy()
    locked.setflags(write=False)
    with event.install_recorder("numba:compiler_lock") as compiling:
        for data in (locked, X.T, X[::2, :1], X.astype(np.float32)):
            for algorithm in ALGORITHMS:
                fit_any(data, 3, algorithm)
            for algorithm in STARTED:
                history = fit(data, 3, algorithm).then("transfer")
                assert [step.memberships for step in history]
                restarts(data, 3, 2, algorithm)
                sweep_start(data, data[:2], 0, data[:3], algorithm)
            for init in STARTS:
                fit(data, 3, init=init)
            swap_prospects(data, history.labels, history.k)
        curves_of(Dataset(locked, ()), 3)
    assert compiling.buffer == []


def test_the_cache_lies_outside_the_package():
    warm_up()
    assert list(cache_folder().glob("series.runs_of_batch-*.nbi"))
    assert not cache_folder().is_relative_to(ENGINE)
    assert not list(ENGINE.rglob("*.nbi"))


@pytest.mark.parametrize("writable", [True, False])
def test_the_cache_goes_where_it_is_told_or_else_to_a_temporary_folder(
    writable, tmp_path, monkeypatch
):
    root = tmp_path / "cache"
    if not writable:
        root.write_text("a file, in which not even root can make a folder")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(root))
    folder = cache_folder.__wrapped__()
    (folder / "probe").touch()
    assert (folder.parent == root) == writable


OTHER_FILE = """
LIMIT = 3
def clip(x):
    "Its docstring."
    return (lambda: min(x, LIMIT))()
def double(x):
    return 2 * x
def uncompiled():
    return 1
"""
KERNEL_FILE = """
from cmeans import other
from cmeans.other import clip
def step(x):
    return clip(x) + 1
def closing_over(function):
    return lambda x: function(x) + other.double(x)
kernel = closing_over(step)
"""


def fingerprint_after(monkeypatch, old="", new=""):
    other, scope = ModuleType("cmeans.other"), {}
    exec(OTHER_FILE.replace(old, new), vars(other))
    monkeypatch.setitem(sys.modules, other.__name__, other)
    exec(KERNEL_FILE.replace(old, new), scope)
    return fingerprint(scope["kernel"])


@pytest.mark.parametrize(
    ("old", "new", "recompiles"),
    [
        ("\ndef ", "\n\n# A comment.\ndef ", False),
        ("Its docstring.", "Other words.", False),
        ("return 1", "return 2", False),
        ("LIMIT = 3", "LIMIT = 3.0", True),
        ("min(", "max(", True),
        ("2 * x", "3 * x", True),
        ("+ 1", "- 1", True),
        ("closing_over(step)", "closing_over(clip)", True),
    ],
)
def test_only_a_change_that_a_kernel_can_reach_recompiles_it(monkeypatch, old, new, recompiles):
    assert (
        fingerprint_after(monkeypatch, old, new) != fingerprint_after(monkeypatch)
    ) == recompiles


def test_one_file_reaches_behind_the_api_of_numba():
    private = re.compile(
        r"\bnumba\.(?!extending\b|config\b|njit\b)\w|from numba import (?!types$)", re.M
    )
    files = [
        path for path in ENGINE.parent.rglob("*.py") if private.search(path.read_text("utf-8"))
    ]
    assert files == [ENGINE / "jit" / "internals.py"]
