"""DBSCAN (Ester and colleagues): clusters are the regions where the samples lie densely.

A *core* sample has at least min_samples samples within eps, itself included.

open:  the first core sample that is in no cluster opens one
grow:  the free neighbors of the core samples that joined last join too

A sample that joins and is not core is a *border* sample. What is left at the end is *noise*.
"""

import numpy as np

from cmeans.engine.algorithms.dbscan_defaults import fill_defaults
from cmeans.engine.clock import Clock
from cmeans.engine.fast.kdtree import (
    KdTree,
    is_present,
    nearby_in_turn,
    neighbors,
    plant,
    take_out,
)
from cmeans.engine.jit import Ints, Struct, helper, inline, kernel
from cmeans.engine.neighborhoods import reach_of
from cmeans.engine.record.recorder import LiveStage
from cmeans.engine.record.waves import Waves, WaveTrack, add_to_wave, end_wave


class _Scan(Struct):
    min_samples: int
    core: Ints  # whether each sample is
    free: KdTree  # the samples that are in no cluster
    waves: Waves
    clock: Clock


def dbscan(stage: LiveStage) -> tuple[str, int]:
    """An iteration is the growth of one cluster."""
    fill_defaults(stage.settings, stage.samples, stage.deadline)
    run, n = _Scan(min_samples=stage.settings["min_samples"]), len(stage.X)
    run.reserve(np.zeros, core=n)
    run.free.prepare(stage.X, reach_of(stage.settings["eps"]))
    run.waves.prepare(n)
    run.clock.follow(stage.deadline)
    finished = scan(run)
    stage.hand_in(WaveTrack(stage.X, run.waves, run.core.astype(bool)))
    return "converged" if finished else "time", len(stage.centers)


@kernel
def scan(run: _Scan) -> bool:
    """Find the core samples, and then the clusters. Returns whether there was time for all."""
    plant(run.free, run.clock)
    for x in nearby_in_turn(run.free):
        if run.clock.stopped:
            return False
        run.core[x] = len(neighbors(run.free, run.clock, x, run.min_samples)) >= run.min_samples

    for x in range(run.free.n):
        if run.core[x] and is_present(run.free, x):
            join(run, x)
            end_wave(run.waves, opens=True)
            while grow(run):
                end_wave(run.waves, opens=False)
            if run.clock.stopped:
                return False
    return True


@helper
def grow(run: _Scan) -> bool:
    """One wave. Returns whether it reached any sample, and was not cut short."""
    waves = run.waves
    for at in range(waves.ends[waves.last - 1], waves.ends[waves.last]):
        if run.clock.stopped:
            return False
        x = waves.joined[at]
        if run.core[x]:
            for neighbor in neighbors(run.free, run.clock, x, run.free.n):
                join(run, neighbor)
    return waves.count > waves.ends[waves.last]


@inline
def join(run: _Scan, x: int) -> None:
    take_out(run.free, x)
    add_to_wave(run.waves, x)
