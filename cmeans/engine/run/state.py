"""A run in compiled code, made of parts that each have one job.

The code behind a part is given that part, and not the whole run. The rules read the partition
and the settings, and change things only by the verbs in this folder.
"""

import numpy as np

from cmeans.engine.clock import Clock
from cmeans.engine.clusters import Clusters
from cmeans.engine.fast.criterion import Criterion
from cmeans.engine.fast.nearest import Margins
from cmeans.engine.fast.rivals import Rivals
from cmeans.engine.jit import Floats, Ints, Matrix, Struct
from cmeans.engine.record.tape import Tape
from cmeans.engine.run.orders import Order
from cmeans.engine.run.prospects import Prospects
from cmeans.engine.run.settings import RunSettings
from cmeans.engine.samples import Samples
from cmeans.engine.stream import Stream


class Seeding(Struct):
    """What a start method is given."""

    method: int
    stream: Stream
    given: Matrix  # the centers, or whatever else the method's row prepares
    rows: Ints  # the sample that each given center lies on, or −1


class Trials(Struct):
    """What `swap` needs to try something and take it back."""

    prospects: Prospects
    stream: Stream
    count: int
    # The best run so far.
    labels: Ints
    centers: Matrix
    jc: float
    jc_error: float
    iteration: int
    recording: bool


class Run(Struct):
    settings: RunSettings
    clusters: Clusters  # the partition
    criterion: Criterion  # J_c
    iteration: int
    tape: Tape  # the record
    clock: Clock
    start: Seeding
    margins: Margins  # the bounds of an assign step
    rivals: Rivals  # the bounds of a sweep
    order: Order  # of a sweep
    trials: Trials
    # Room to work in, because compiled code makes no arrays. They hold leftovers between uses.
    rho: Floats  # a number for each cluster
    distances: Floats  # one for each sample
    point: Floats  # one for each feature
    scale: float  # see fast/float32.py

    def __init__(self, samples: Samples, k: int) -> None:
        super().__init__(scale=samples.scale)
        n, d = samples.X.shape
        self.clusters.prepare(samples.X, k)
        self.reserve(np.empty, rho=k, distances=n, point=d)

    @property
    def dimensions(self) -> tuple[int, int, int, float]:
        """n, d, k and the scale, from which the bounds are prepared."""
        n, d = self.clusters.X.shape
        return n, d, self.clusters.k, self.scale
