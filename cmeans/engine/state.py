"""Everything that a compiled run reads and writes."""

import numpy as np

from cmeans.engine.clusters import Clusters
from cmeans.engine.jit import Floats, Hashes, Ints, Matrix
from cmeans.engine.jit.lanes import WIDTH

# Kernels know a name by its place in one of these tuples.
STOP_REASONS = ("converged", "tol", "jc_tol", "max_iter", "empty", "cycle", "time")
CONVERGED, TOL, JC_TOL, MAX_ITER, EMPTY, CYCLE, TIME = range(len(STOP_REASONS))
EMPTY_RULES = ("keep", "farthest", "stop")
KEEP, FARTHEST, STOP = range(len(EMPTY_RULES))
COMPILED = ("batch", "sequential", "transfer", "swap")
BATCH, SEQUENTIAL, TRANSFER, SWAP = range(len(COMPILED))


class Run(Clusters):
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

    # Bounds for `assign` (nearest.py).
    margins: Floats
    drift: Floats
    shifts: Floats
    doubtful: Ints
    queue: Ints
    queue_ends: Ints
    neighbors: Ints
    tile: Floats

    # Bounds for sweeps (rivals.py), and member lists (orders.py).
    weighted: bool
    leave: Floats
    join: Floats
    least_join: float
    tiles: Matrix
    upper: Floats
    lower: Floats
    snapshot: Matrix
    offsets: Floats
    travel: Floats
    widest_offset: float
    widest_travel: float
    moves_since_snapshot: int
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

    # The results of many runs (solve.py).
    count: int
    finished: int
    swept_center: int
    positions: Matrix
    outcomes: Matrix
    partitions: Hashes

    # Scratch space: a value for each center, for each sample, for each feature, and for lanes.
    costs: Floats
    distances: Floats
    point: Floats
    lanes: Floats

    def __init__(self, X: np.ndarray, k: int) -> None:
        super().__init__(X, k)
        n, d = X.shape
        tiles = -(-k // WIDTH)
        self.rows = np.full(k, -1, np.int32)
        self.margins, self.upper, self.lower, self.distances = np.empty((4, n))
        self.doubtful, self.queue, self.next_member = np.empty((3, n + WIDTH * k), np.int32)
        self.queue_ends, self.neighbors, self.first_member, self.last_member = np.empty(
            (4, k + 1), np.int32
        )
        self.drift, self.shifts, self.offsets, self.travel = np.zeros((4, k))
        self.leave, self.join, self.costs = np.ones((3, tiles * WIDTH))
        self.tiles = _aligned(tiles * WIDTH * d).reshape(tiles, -1)
        self.tile, self.lanes = _aligned(WIDTH * d), _aligned(WIDTH * 4)
        self.snapshot, self.point = np.empty((k, d)), np.empty(d)


def _aligned(size: int) -> np.ndarray:
    """Infinities that begin at a cache line, so that no load of lanes straddles two."""
    block = np.full(size + WIDTH, np.inf)
    return block[-block.ctypes.data // 8 % WIDTH :][:size]
