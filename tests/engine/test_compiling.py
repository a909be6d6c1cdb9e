"""No visitor waits for the compiler, and an install needs no writable folder of its own."""

import sys
from pathlib import Path

import numpy as np
import pytest
from numba.core import event
from numba.core.registry import CPUDispatcher

import cmeans.engine
from cmeans.engine import ALGORITHMS, STARTS, fit, restarts, sweep_start, transfer_costs, warm_up
from cmeans.engine.jit.compiler import cache_folder


def kernels():
    modules = [module for name, module in sys.modules.items() if name.startswith("cmeans.engine.")]
    return {item for m in modules for item in vars(m).values() if type(item) is CPUDispatcher}


def test_after_warming_up_nothing_compiles():
    warm_up()
    assert {len(kernel.signatures) for kernel in kernels()} == {1}
    X = np.random.default_rng(0).integers(0, 9, (40, 6)).astype(float)
    locked = X.copy()
    locked.setflags(write=False)
    with event.install_recorder("numba:compiler_lock") as compiling:
        for data in (locked, X.T, X[::2, :1], X.astype(np.float32)):
            for algorithm in ALGORITHMS:
                history = fit(data, 3, algorithm).then("transfer")
                assert [step.memberships for step in history]
                restarts(data, 3, 2, algorithm)
                sweep_start(data, data[:2], 0, data[:3], algorithm)
            for init in STARTS:
                fit(data, 3, init=init)
            transfer_costs(data, history.labels, history.k)
    assert compiling.buffer == []


def test_the_cache_lies_outside_the_package():
    for kernel in kernels():
        assert Path(kernel.stats.cache_path).is_relative_to(cache_folder())
    assert not cache_folder().is_relative_to(Path(cmeans.engine.__file__).parent)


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
