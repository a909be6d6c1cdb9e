"""An experiment in a few words, and as a short id."""

import hashlib

from cmeans.experiment import Experiment
from cmeans.text import Words

UNSEEDED = ("first", "ward", "centers", "rows", "groups")


def run_id(*identity: object) -> str:
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:16]


def describe(experiment: Experiment, t: Words) -> str:
    algorithms = " → ".join(t(f"settings.algorithm.{s.algorithm}") for s in experiment.stages)
    parts = [algorithms, f"k = {experiment.k}", t(f"settings.start.{experiment.start_name}")]
    if experiment.start_name not in UNSEEDED:
        key = "settings.seed_and_run" if experiment.run else "settings.seed_is"
        parts.append(t(key, seed=experiment.seed, run=experiment.run))
    return " · ".join(parts)
