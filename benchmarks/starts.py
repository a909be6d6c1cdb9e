"""Restarts, the basin map and `swap` against scikit-learn's restarts."""

import json
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_blobs
from threadpoolctl import threadpool_limits

from benchmarks.common import Row, duration, race, speedup
from cmeans.engine import fit, restarts, sweep_start, warm_up

SEEDS = 20
Problem = tuple[str, np.ndarray, int, float]  # a name, the samples, k and the lowest known J_c


def corpus_problems() -> list[Problem]:
    """The third-party sets in the folder that CMEANS_CORPUS names, if it names one."""
    if not os.environ.get("CMEANS_CORPUS"):
        return []
    corpus = Path(os.environ["CMEANS_CORPUS"])
    problems = []
    for entry in json.loads((corpus / "benchmarks.json").read_text("utf-8")):
        path = corpus / "benchmarks" / entry["file"]
        table = path.suffix == ".csv"
        X = np.loadtxt(path, delimiter=",", skiprows=1)[:, -2:] if table else np.loadtxt(path)
        name = path.name.split(".")[0].capitalize()
        problems += [(name, X, int(k), lowest) for k, lowest in entry["lowest_jc"].items()]
    return problems


def blob_problems() -> Iterator[Problem]:
    """Generated sets, whose lowest known J_c is that of a start at the true means."""
    for n, d, k, spread in [(7_500, 2, 50, 0.25), (5_000, 16, 30, 2.0)]:
        X, _, means = make_blobs(
            n, d, centers=k, cluster_std=spread, random_state=0, return_centers=True
        )
        lowest = min(fit(X, k, "transfer", means).jc, restarts(X, k, 30, "swap", seed=99).jc.min())
        yield f"{k} Gaussians in {d}D", X, k, lowest


def time_peer(X: np.ndarray, k: int, **options: object) -> float:
    """scikit-learn's better time, on one thread or on two."""
    times = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            times += race(partial(KMeans(k, random_state=0, **options).fit, X), budget=0.5)
    return min(times)


def restart_row(name: str, X: np.ndarray, k: int, count: int, target: float) -> Row:
    (ours,) = race(partial(restarts, X, k, count))
    peer = time_peer(X, k, init="random", n_init=count, tol=0)
    return speedup(f"{count:,} restarts on {name}", ours, peer, target)


def basin_row() -> Row:
    X, _ = make_blobs(150, centers=3, random_state=0)
    axes = np.linspace(X.min(axis=0), X.max(axis=0), 100).T
    positions = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    (seconds,) = race(partial(sweep_start, X, X[:4], 0, positions))
    return Row("basin map: 100 × 100 on 150 samples", duration(seconds), "", "", "1 s", seconds < 1)


def swap_rows(name: str, X: np.ndarray, k: int, lowest: float) -> Iterator[Row]:
    found: dict[int, float] = {}

    def search(seed: int) -> None:
        found[seed] = fit(X, k, "swap", seed=seed).jc

    seeds = range(SEEDS)
    times = race(*(partial(search, seed) for seed in seeds), rounds=1 if len(X) > 10_000 else 3)
    peer = time_peer(X, k, n_init=10)
    yield speedup(f"swap on {name}: mean time", float(np.mean(times)), peer, 2)
    yield hit_row(f"swap on {name}: within 0.1%", np.array([*found.values()]) / lowest, 1e-3)


def hit_row(case: str, ratios: np.ndarray, margin: float) -> Row:
    hits = int((ratios <= 1 + margin).sum())
    return Row(case, "", "", f"{hits} of {ratios.size}", "all", hits == ratios.size)


def exact_row(problems: list[Problem]) -> Row:
    ratios = [restarts(X, k, SEEDS, "swap").jc / lowest for _, X, k, lowest in problems]
    return hit_row(f"swap on {problems[0][0]}, k = 2 to 10: within 1e-6", np.array(ratios), 1e-6)


def measure() -> Iterator[Row]:
    warm_up()
    iris, corpus = load_iris().data, corpus_problems()
    yield restart_row("Iris", iris, 3, 1000, 15)
    yield from (restart_row(name, X, k, 100, 4) for name, X, k, _ in corpus if name == "S1")
    yield basin_row()
    answers = json.loads((Path(__file__).parents[1] / "tests/answers/iris.json").read_text("utf-8"))
    yield exact_row([("Iris", iris, int(k), jc) for k, jc in answers["lowest_jc"].items()])
    if corpus:
        yield exact_row([problem for problem in corpus if problem[0] == "Ruspini"])
    else:
        yield Row(
            "S, A, R, Unbalance, Birch and Ruspini sets", "", result="CMEANS_CORPUS is not set"
        )
    for problem in [*corpus, *blob_problems()]:
        if problem[0] != "Ruspini":
            yield from swap_rows(*problem)
