"""With NUMBA_DISABLE_JIT=1 the engine is plain Python, and takes exactly the same steps."""

import os
import pickle
import subprocess
import sys
from dataclasses import astuple, is_dataclass
from pathlib import Path

import numpy as np

from cmeans import fit, restarts
from cmeans.engine import ALGORITHMS, STARTS, helpful_transfer, swap_prospects, sweep_start
from cmeans.engine.dispersion import dispersion
from cmeans.engine.unrecorded import last_memberships, lowest_by_transfer
from tests.engine.inputs import STARTED, fit_any

ROOT = Path(__file__).parents[2]
SETTINGS = [
    {"algorithm": "batch", "empty": "farthest", "jc_tol": 0.01},
    {"algorithm": "batch", "empty": "stop", "tol": 0.1},
    {"algorithm": "sequential", "first_pass": "online", "order": "clusters"},
    {"algorithm": "transfer", "order": "shuffled", "record_stays": True},
    {"algorithm": "medians", "empty": "farthest"},
    {"algorithm": "fuzzy", "m": 1.6, "max_iter": 2},
    {"algorithm": "medians", "center": "mean"},
    {"algorithm": "mixture", "covariance": "spherical", "max_iter": 1},
]


def steps(history):
    def facts(step):
        event = astuple(step.event) if is_dataclass(step.event) else None
        return step.phase, step.labels, step.centers, step.jc, step.criterion, repr(event)

    return [*map(facts, history), history.stop_reason, history.n_iter, history[-1].memberships]


def results():
    """Whole numbers bring ties, and the wider data fills whole lanes and more than one tile."""
    rng = np.random.default_rng(5)
    plane, wide = rng.integers(0, 7, (14, 2)) + 1e9, rng.normal(size=(19, 9))
    found = {"many": steps(fit(rng.random((22, 1)), 18, "transfer").then("batch"))}
    for name, X in {"plane": plane, "wide": wide}.items():
        for algorithm in ALGORITHMS:
            short = {"max_iter": 4} if algorithm in STARTED else {}
            found[name, algorithm] = steps(fit_any(X, 2, algorithm, **short))
        far = X[:3] + np.array([[0], [0], [50]])  # the last center is left with no members
        for number, settings in enumerate(SETTINGS):
            found[name, number] = steps(fit(X, init=far, **settings))
    found["waves"] = steps(fit(rng.random((70, 2)), None, "dbscan", eps=0.12, min_samples=3))
    for init in STARTS:
        runs = restarts(plane, 3, 2, "transfer", init, keep_centers=True)
        found[init] = runs.jc, runs.partition, *runs.centers
    labels = np.arange(len(wide)) % 3
    found["swept"] = sweep_start(plane, plane[:2], 1, plane[5:7]).jc
    found["diagnosis"] = repr(helpful_transfer(wide, labels, 3)), *swap_prospects(wide, labels, 3)
    found["unrecorded"] = (
        lowest_by_transfer([plane, plane * 2], 2, 1),
        *last_memberships(plane, plane[:2], max_iter=2),
        *dispersion(wide, labels),
    )
    return found


def test_plain_python_gives_the_same_digits():
    code = (
        "import pickle, sys, cmeans.engine.jit.compiler as compiler;"
        "compiler.cached_on_disk = None;"  # so that any attempt to compile fails
        f"from {__name__} import results;"
        "pickle.dump(results(), sys.stdout.buffer)"
    )
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", code]
    output = subprocess.check_output(command, cwd=ROOT, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    np.testing.assert_equal(pickle.loads(output), results())
