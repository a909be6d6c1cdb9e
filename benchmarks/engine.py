"""Recorded runs against scikit-learn and R from the same start, and the cost of a history."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from benchmarks.common import Row, duration, race, speedup
from cmeans.engine import fit, warm_up


class Case(NamedTuple):
    n: int
    d: int
    k: int
    overlapping: bool

    def __str__(self) -> str:
        shape = "overlapping" if self.overlapping else "clustered"
        return f"{self.n:,} × {self.d}, k = {self.k}, {shape}"

    def make(self) -> tuple[np.ndarray, np.ndarray]:
        """k unit Gaussians, whose means are typically 2 or 8 apart from the next, and a start."""
        rng = np.random.default_rng([self.n, self.d, self.k])
        means = rng.random((self.k, self.d))
        gaps = np.sort(np.linalg.norm(means[:, None] - means, axis=2), axis=1)[:, 1]
        means *= (2 if self.overlapping else 8) / np.median(gaps)
        X = means[rng.integers(self.k, size=self.n)] + rng.normal(size=(self.n, self.d))
        return X, X[rng.choice(self.n, self.k, replace=False)]


CASES = [
    Case(5_000, 2, 8, False),
    Case(5_000, 8, 20, True),
    Case(5_000, 64, 50, False),
    Case(10_000, 64, 8, True),
    Case(20_000, 3, 50, True),
    Case(20_000, 16, 8, False),
    Case(20_000, 32, 30, True),
    Case(100_000, 2, 8, True),
    Case(100_000, 2, 50, False),
    Case(100_000, 10, 20, False),
    Case(50_000, 64, 20, False),
]

# Prints the best time of the runs that fit in half a second, and the fault code.
R_SCRIPT = """
args <- commandArgs(TRUE); d <- as.integer(args[2])
read <- function(name) {
  path <- file.path(args[1], name)
  matrix(readBin(path, "double", file.size(path) / 8), ncol = d, byrow = TRUE)
}
X <- read("X"); start <- read("start"); best <- Inf; spent <- 0
while (spent < 0.5) {
  began <- Sys.time()
  result <- suppressWarnings(kmeans(X, start, iter.max = 300, algorithm = args[3]))
  seconds <- as.numeric(Sys.time() - began, units = "secs")
  best <- min(best, seconds); spent <- spent + seconds
}
cat(sprintf("[%.9f, %d]", best, c(result$ifault, 0L)[1]))
"""


def time_r(X: np.ndarray, start: np.ndarray, algorithm: str) -> tuple[float, bool]:
    """R's best time, and whether it gave up before converging."""
    with tempfile.TemporaryDirectory() as folder:
        X.tofile(Path(folder, "X"))
        start.tofile(Path(folder, "start"))
        script = Path(folder, "time.R")
        script.write_text(R_SCRIPT)
        command = ["Rscript", str(script), folder, str(X.shape[1]), algorithm]
        seconds, fault = json.loads(subprocess.check_output(command))
    return seconds, fault == 4


def time_scikit_learn(X: np.ndarray, start: np.ndarray) -> float:
    """The best of Lloyd and Elkan on one thread and on two."""
    times = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            models = [
                KMeans(len(start), init=start, n_init=1, tol=0, algorithm=algorithm)
                for algorithm in ("lloyd", "elkan")
            ]
            times += race(*(partial(model.fit, X) for model in models), budget=0.5)
    return min(times)


def summary(name: str, ratios: list[float], target: float) -> Row:
    mean = geometric_mean(ratios)
    return Row(f"{name}, geometric mean", "", "", f"{mean:.1f}×", f"{target:g}×", mean >= target)


def batch_rows() -> Iterator[Row]:
    ratios = []
    for case in CASES:
        X, start = case.make()
        (ours,) = race(partial(fit, X, init=start), budget=0.5)
        peer = time_scikit_learn(X, start)
        ratios.append(peer / ours)
        yield speedup(f"batch against scikit-learn: {case}", ours, peer, 2)
    yield summary("batch against scikit-learn", ratios, 4)


def sweep_rows(algorithm: str, peer_name: str, target: float) -> Iterator[Row]:
    name, ratios = f"{algorithm} against R's {peer_name}", []
    for case in CASES:
        X, start = case.make()
        (ours,) = race(partial(fit, X, None, algorithm, start), budget=0.5)
        peer, gave_up = time_r(X, start, peer_name)
        ratios.append(peer / ours)
        yield speedup(f"{name}: {case}" + " (R stopped early)" * gave_up, ours, peer)
    yield summary(name, ratios, target)


def history_rows() -> Iterator[Row]:
    X = np.random.default_rng(1).random((100_000, 2))
    runs = (fit(X, 12, "transfer", seed=seed) for seed in range(100))
    history = next(run for run in runs if len(run) >= 80_000)
    name = f"history of {len(history):,} transfer steps on 100,000 × 2"
    size = history.nbytes / 1e6
    yield Row(f"{name}: memory", f"{size:.1f} MB", target="20 MB", met=size <= 20)
    places = np.linspace(0, len(history) - 1, 2000).astype(int).tolist()
    slowest = max(race(*(partial(history.__getitem__, place) for place in places[::111])))
    yield Row(f"{name}: any step", duration(slowest), target="10 ms", met=slowest <= 0.01)
    (walk,) = race(lambda: sum(step.jc for step in history.walk(places)))
    yield Row(f"{name}: 2,000 steps in order", duration(walk))


def measure() -> Iterator[Row]:
    warm_up()
    yield from batch_rows()
    yield from sweep_rows("transfer", "Hartigan-Wong", 4)
    yield from sweep_rows("sequential", "MacQueen", 3)
    yield from history_rows()
