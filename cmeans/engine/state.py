"""Everything that a compiled run reads and writes."""

import numpy as np

from cmeans.engine.clusters import Clusters
from cmeans.engine.jit import Floats, Hashes, Ints, Matrix, SingleMatrix, Singles

# Kernels know a name by its place in one of these tuples.
STOP_REASONS = ("converged", "tol", "jc_tol", "max_iter", "empty", "cycle", "time")
CONVERGED, TOL, JC_TOL, MAX_ITER, EMPTY, CYCLE, TIME = range(len(STOP_REASONS))
EMPTY_RULES = ("keep", "farthest", "stop")
KEEP, FARTHEST, STOP = range(len(EMPTY_RULES))
COMPILED = ("batch", "sequential", "transfer", "swap")
BATCH, SEQUENTIAL, TRANSFER, SWAP = range(len(COMPILED))


class Run(Clusters):
    scale: float  # of the float32 copies (rough.py)

    # The settings.
    algorithm: int
    max_iter: int
    tol: float
    jc_tol: float
    empty: int
    online: bool
    by_clusters: bool
    record_stays: bool
    order: Ints  # the visiting order, unless by_clusters

    # The start, and the random stream (starts.py).
    method: int
    given: Matrix  # the centers, unless the method chooses them
    rows: Ints  # the sample that each center was put on, or −1
    given_rows: Ints
    candidates: int
    start_key: int
    swap_key: int
    number: int  # of this run among the restarts
    draws: int

    # Progress (criterion.py).
    iteration: int
    jc: float
    jc_error: float  # a bound on the rounding error in jc
    settled: bool  # whether the centers are the means of the present labels

    # The search for nearest centers (tiles.py, nearest.py).
    nearest: Ints
    tile_count: int
    sample_tiles: SingleMatrix
    tiled: Ints  # the sample in each lane of each tile
    keys: Ints
    key_counts: Ints
    key_count: int
    effort: int  # spent on scans since the tiles were arranged; −1 before they first are
    payback: float  # the effort at which they are sorted again, over the cost of that
    margins: SingleMatrix
    seen_centers: Matrix
    single_centers: SingleMatrix
    shifts: Singles
    contenders: Ints
    scanned: Singles

    # Bounds for sweeps (rivals.py), and member lists (orders.py).
    weighted: bool
    leave: Floats
    join: Floats
    least_join: float
    center_tiles: SingleMatrix
    norms: Floats
    barrier: Singles
    single_point: Singles
    squares: Singles
    rivals: Ints
    upper: Floats
    lower: Floats
    snapshot: Matrix
    offsets: Floats
    travel: Floats
    widest_offset: float
    widest_travel: float
    moves_since_snapshot: int
    queue: Ints
    next_member: Ints
    first_member: Ints
    last_member: Ints

    # The search for swaps (swap.py, survey.py).
    removal_costs: Floats
    split_gains: Floats
    halves: Matrix
    half_sums: Matrix
    half_sizes: Ints
    best_labels: Ints
    best_centers: Matrix
    tried: int

    # The record, and the line to Python (tape.py).
    recording: bool
    steps: Matrix
    steps_held: int
    steps_room: int
    changes: Ints
    changes_held: int
    changes_room: int
    changes_made: int
    anchor: int
    keyframe_due: bool
    keyframe_ready: bool
    host: int
    work: int
    stopped: bool
    has_steps: bool
    committed: bool  # to work that it would be worse to leave half done

    # The results of many runs (solve.py).
    count: int
    finished: int
    swept_center: int
    positions: Matrix
    outcomes: Matrix
    partitions: Hashes
    keep_centers: bool
    final_centers: Matrix  # a row for each run, with its centers end to end

    # Scratch space: a value for each center, for each sample, and for each feature.
    costs: Floats
    distances: Floats
    point: Floats

    def __init__(self, X: np.ndarray, k: int, scale: float = 1.0) -> None:
        super().__init__(X, k)
        self.scale = scale
        n, d = X.shape
        self.reserve(np.empty, rows=k, distances=n, costs=k, point=d)
