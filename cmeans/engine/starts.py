"""The methods that choose the starting centers."""

import numpy as np

from cmeans.engine.clusters import move_to_mean, recount
from cmeans.engine.distances import INF, TIE, copy, fill, same_point, squared_distance
from cmeans.engine.jit import helper, inline, kernel
from cmeans.engine.state import Run
from cmeans.engine.stream import uniform
from cmeans.engine.tape import spend

STARTS = (
    "random",
    "first",
    "partition",
    "uniform",
    "farthest",
    "k-means++",
    "greedy-k-means++",
    "ward",
)
# Ward's centers come from SciPy, and so reach the kernels as given ones.
RANDOM, FIRST, PARTITION, UNIFORM, FARTHEST_FIRST, PLUS_PLUS, GREEDY, GIVEN = range(len(STARTS))


@kernel
def place_centers(run: Run) -> None:
    """Choose the centers of run `run.number`, and leave every sample unassigned."""
    run.draws = 0
    if run.method == GIVEN:
        copy(run.given[0], run.centers[0], run.k * run.d)
        copy(run.given_rows, run.rows, run.k)
    elif run.method == RANDOM:
        for j in range(run.k):
            put_center(run, j, _random_new_sample(run, j))
    elif run.method == FIRST:
        take_first_distinct(run)
    elif run.method == PARTITION:
        _random_partition(run)
    elif run.method == UNIFORM:
        _uniform_in_box(run)
    else:
        _spread_out(run)
    fill(run.labels, -1, run.n)


@inline
def draw(run: Run, key: int) -> float:
    run.draws += 1
    return uniform(np.uint64(key), np.uint64(run.number), np.uint64(run.draws - 1))


@helper
def draw_index(run: Run, key: int, count: int) -> int:
    return int(draw(run, key) * count)


@helper
def put_center(run: Run, j: int, i: int) -> None:
    copy(run.X[i], run.centers[j], run.d)
    run.rows[j] = i


@helper
def _is_new(run: Run, i: int, chosen: int) -> bool:
    """Whether sample i differs from the first `chosen` centers."""
    j = 0
    while j < chosen and not same_point(run.X[i], run.centers[j], run.d):
        j += 1
    return j == chosen


@helper
def _random_new_sample(run: Run, chosen: int) -> int:
    # This ends, because k is never more than the number of distinct samples.
    while True:
        i = draw_index(run, run.start_key, run.n)
        if _is_new(run, i, chosen):
            return i


@kernel
def take_first_distinct(run: Run) -> int:
    """Put the centers on the first distinct samples, and return how many were found."""
    found = 0
    for i in range(run.n):
        if _is_new(run, i, found):
            put_center(run, found, i)
            found += 1
            if found == run.k:
                break
    return found


@helper
def _random_partition(run: Run) -> None:
    fill(run.labels, -1, run.n)
    parts = 0
    while parts < run.k:
        i = draw_index(run, run.start_key, run.n)
        if run.labels[i] < 0:
            run.labels[i] = parts
            parts += 1
    for i in range(run.n):
        if run.labels[i] < 0:
            run.labels[i] = draw_index(run, run.start_key, run.k)
    take_means(run)
    fill(run.rows, -1, run.k)


@kernel
def take_means(run: Run) -> None:
    """Make the centers the means of the labels."""
    recount(run, 0, run.k)
    for j in range(run.k):
        move_to_mean(run, j)


@helper
def _uniform_in_box(run: Run) -> None:
    low, high = run.given[0], run.given[1]
    for j in range(run.k):
        for f in range(run.d):
            run.centers[j][f] = low[f] + draw(run, run.start_key) * (high[f] - low[f])
    fill(run.rows, -1, run.k)


@helper
def farthest_sample(run: Run) -> int:
    """The sample with the largest of `run.distances`. It and its equals are struck out."""
    largest = 0.0
    for i in range(run.n):
        largest = max(largest, run.distances[i])
    found = 0
    while run.distances[found] < largest * (1 - TIE) and found < run.n - 1:
        found += 1
    for i in range(run.n):
        if same_point(run.X[i], run.X[found], run.d):
            run.distances[i] = -1.0
    spend(run, 4 * run.n)
    return found


@helper
def _spread_out(run: Run) -> None:
    """Farthest-first and k-means++: each next center depends on the distances to those chosen."""
    fill(run.distances, INF, run.n)
    i = draw_index(run, run.start_key, run.n)
    put_center(run, 0, i)
    for j in range(1, run.k):
        error = _error_with(run, i, True)
        i = farthest_sample(run) if run.method == FARTHEST_FIRST else _best_candidate(run, error)
        if not _is_new(run, i, j):  # only where the squares of all distances underflow
            i = _random_new_sample(run, j)
        put_center(run, j, i)


@helper
def _error_with(run: Run, center: int, keep: bool) -> float:
    """Σ D², if the sample `center` joins the chosen centers."""
    error = 0.0
    for i in range(run.n):
        distance = min(run.distances[i], squared_distance(run.X[i], run.X[center], run.d))
        error += distance
        if keep:
            run.distances[i] = distance
    spend(run, run.n * (run.d + 2))
    return error


@helper
def _best_candidate(run: Run, error: float) -> int:
    """Draw samples in proportion to D² (Arthur and Vassilvitskii), and keep the best."""
    best, best_error = 0, INF
    for _ in range(run.candidates):
        i, rest = 0, draw(run, run.start_key) * error
        while rest >= run.distances[i] and i < run.n - 1:
            rest -= run.distances[i]
            i += 1
        candidate_error = _error_with(run, i, False) if run.candidates > 1 else 0.0
        if candidate_error < best_error * (1 - TIE):
            best, best_error = i, candidate_error
    return best


def count_distinct(X: np.ndarray, enough: int) -> int:
    """The number of distinct samples, counted only as far as `enough`."""
    if len(set(X[: 4 * enough, 0].tolist())) >= enough:  # as nearly always, and quicker to see
        return enough
    return take_first_distinct(Run(X, enough))
