"""The curves for choosing k: ``curves_of(dataset)``, or `explore` to have them as they come."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from cmeans.analysis.choose_k import validity
from cmeans.analysis.choose_k.gap import Gap, noise_curves, noise_sets, refitted
from cmeans.analysis.choose_k.islands import has_islands
from cmeans.analysis.choose_k.resolution import Resolution
from cmeans.analysis.choose_k.solutions import (
    Solution,
    distinct_count,
    search_rows,
    seeded_rows,
    solutions,
    taken,
)
from cmeans.analysis.pausing import PauseOrStop, never
from cmeans.data.dataset import Dataset
from cmeans.engine.samples import Samples
from cmeans.engine.unrecorded import last_memberships
from cmeans.limits import limits
from cmeans.text import InputError

# The most useful first.
MEASURES = (
    "elbow",
    "silhouette",
    "gap",
    "davies_bouldin",
    "pseudo_f",
    "mixed_f",
    "coefficient",
    "entropy",
)
USUAL_TOP = 20
_FUZZY_ITERATIONS = 100


@dataclass(frozen=True, eq=False)
class Curves:
    """What is known so far, for k from 1 to `top`."""

    top: int
    solutions: tuple[Solution, ...] = ()
    scores: dict[str, dict[int, float]] = field(default_factory=dict)  # measure → k → value
    sampled: dict[str, int] = field(default_factory=dict)  # measure → size, if it used a sample
    silhouettes: dict[int, np.ndarray] = field(default_factory=dict)  # k → of each sampled row
    noise: tuple[list[float], ...] = ()  # J_c for each k, on each set of noise
    gap: Gap | None = None
    resolution: Resolution | None = None  # known from the first solution on
    islands: bool = False  # whether the samples lie in separate groups; known with the gap
    progress: float = 0.0  # exactly 1 at the end

    @property
    def finest(self) -> int:
        """The highest k that a score may choose."""
        return self.resolution.finest(self.top) if self.resolution else self.top

    def is_whole(self, measure: str) -> bool:
        return self.top in self.scores.get(measure, ())

    def adding(self, k: int, scores: dict[str, float]) -> "Curves":
        added = {name: self.scores.get(name, {}) | {k: value} for name, value in scores.items()}
        return replace(self, scores=self.scores | added)


def most_k(X: np.ndarray, limit: int | None = None) -> int:
    """The highest k that can be judged: some cluster must have two members."""
    if len(X) < 3:
        raise InputError("choose_k.too_few", n=len(X))
    most = distinct_count(X, min(len(X) - 1, max(2, limit or limits().max_k)))
    if most < 2:
        raise InputError("choose_k.all_equal", n=len(X))
    return most


def usual_top(X: np.ndarray) -> int:
    """Beyond a third of the samples, the scores reward pairs and single samples."""
    return min(USUAL_TOP, max(len(X) // 3, 4), most_k(X))


def silhouette_rows(X: np.ndarray) -> np.ndarray:
    """Up to 5,000 samples, and fewer where there are over 100 features."""
    return seeded_rows(X, int(50_000 * X.shape[1] ** 0.5), 1_000, 5_000)


def curves_of(dataset: Dataset, top: int | None = None) -> Curves:
    """The finished curves, for k from 1 to `top`."""
    return deque(explore(dataset, top), maxlen=1)[0]


def explore(
    dataset: Dataset, top: int | None = None, pause_or_stop: PauseOrStop = never
) -> Iterator[Curves]:
    """Ever fuller curves. Once `pause_or_stop` is true, no more follow."""
    X = dataset.X
    curves = Curves(usual_top(X) if top is None else most_k(X, top))
    return go_on(curves, dataset, pause_or_stop)


def go_on(curves: Curves, dataset: Dataset, pause_or_stop: PauseOrStop = never) -> Iterator[Curves]:
    """These curves, and then ever fuller ones. Nothing that they hold is computed again."""
    yield curves
    for part in (_with_solutions, _with_gap, _with_fuzzy):
        for fuller in part(curves, dataset, pause_or_stop):
            curves = fuller
            yield curves
        if pause_or_stop():
            return


def with_silhouettes(curves: Curves, X: np.ndarray, pause_or_stop: PauseOrStop = never) -> Curves:
    """The curves with the silhouettes of every solved k, or unchanged if this is stopped."""
    if not (waiting := curves.solutions[1 + len(curves.silhouettes) :]):
        return curves
    rows = silhouette_rows(X)
    found = validity.silhouettes(X[rows], [each.labels[rows] for each in waiting], pause_or_stop)
    if found is None:
        return curves
    for each, values in zip(waiting, found, strict=True):
        curves = curves.adding(each.k, {"silhouette": float(values.mean())})
        kept = curves.silhouettes | {each.k: values.astype(np.float32)}
        curves = replace(curves, silhouettes=kept)
    return curves


def _with_sample_size(curves: Curves, rows: np.ndarray, n: int, *measures: str) -> Curves:
    sampled = dict.fromkeys(measures, len(rows)) if len(rows) < n else {}
    return replace(curves, sampled=curves.sampled | sampled)


def _with_solutions(
    curves: Curves, dataset: Dataset, pause_or_stop: PauseOrStop
) -> Iterator[Curves]:
    X, top = dataset.X, curves.top
    curves = _with_sample_size(curves, silhouette_rows(X), len(X), "silhouette")
    curves = replace(
        curves, resolution=curves.resolution or Resolution.of(taken(X, _small_sample_rows(X, top)))
    )
    # Silhouettes cost the same for one k as for many, so they wait unless the solutions are slow.
    batch = USUAL_TOP if len(search_rows(X, top)) == len(X) else 5
    for solution in solutions(dataset, top, pause_or_stop, *curves.solutions[-1:]):
        k = solution.k
        scores = validity.anova_scores(X, solution.labels) if k > 1 else {}
        curves = curves.adding(k, {"elbow": solution.jc, **scores})
        curves = replace(curves, solutions=(*curves.solutions, solution), progress=0.6 * k / top)
        yield curves
        if k % batch == 0 and k < top:
            curves = with_silhouettes(curves, X, pause_or_stop)
            yield curves
    if not pause_or_stop():
        yield with_silhouettes(curves, X, pause_or_stop)


def _small_sample_rows(X: np.ndarray, top: int, least: int = 2) -> np.ndarray:
    """For the measures that cluster many times over: a sample with `least` distinct points."""
    rows = seeded_rows(X, 50_000, max(200, 10 * top), 1_000)
    return rows if distinct_count(X[rows], least) == least else np.arange(len(X))


def _with_gap(curves: Curves, dataset: Dataset, pause_or_stop: PauseOrStop) -> Iterator[Curves]:
    if curves.gap is not None or (resolution := curves.resolution) is None:
        return
    rows = _small_sample_rows(dataset.X, curves.top)
    sample, sets = taken(dataset.X, rows), noise_sets(len(rows))
    for jcs in noise_curves(sample, curves.top, pause_or_stop, len(curves.noise)):
        noise = (*curves.noise, jcs)
        curves = replace(curves, noise=noise, progress=0.6 + 0.3 * len(noise) / sets)
        yield curves
    if len(curves.noise) == sets:
        yield _with_sample_size(_against_noise(curves, sample, resolution), rows, dataset.n, "gap")


def _against_noise(curves: Curves, sample: np.ndarray, resolution: Resolution) -> Curves:
    own = refitted(sample, [solution.centers for solution in curves.solutions])
    gap = Gap.of(own, np.array(curves.noise), resolution, len(sample))
    scores = curves.scores | {"gap": dict(enumerate(gap.values.tolist(), 1))}
    islands = has_islands(sample, resolution.steps)
    return replace(curves, scores=scores, gap=gap, islands=islands)


def _with_fuzzy(curves: Curves, dataset: Dataset, pause_or_stop: PauseOrStop) -> Iterator[Curves]:
    rows = _small_sample_rows(dataset.X, curves.top, curves.top)
    curves = _with_sample_size(curves, rows, dataset.n, "coefficient", "entropy")
    sample = Samples.of(taken(dataset.X, rows))
    for solution in curves.solutions[1 + len(curves.scores.get("entropy", ())) :]:
        parts = last_memberships(
            sample, solution.centers, pause_or_stop, max_iter=_FUZZY_ITERATIONS
        )
        scores = validity.fuzzy_scores(parts)
        if pause_or_stop() or not scores:
            return
        curves = curves.adding(solution.k, scores)
        yield replace(curves, progress=1 - 0.1 * (curves.top - solution.k) / curves.top)
