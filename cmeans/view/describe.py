"""An experiment in a few words, and as a short id."""

import hashlib

from cmeans.experiment import Experiment
from cmeans.text import Words


def run_id(*identity: object) -> str:
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:16]


def description_parts(experiment: Experiment, t: Words, n: int) -> dict[str, str]:
    """Words for what sets a run apart. They name the seed if it changes a run on n samples."""
    algorithms = " → ".join(t(f"settings.algorithm.{s.algorithm}") for s in experiment.stages)
    start = t(f"settings.start.{experiment.start_name}")
    found = {"algorithm": algorithms, "k": f"k = {experiment.k}", "init": start}
    if experiment.seed_matters(n):
        key = "settings.seed_and_run" if experiment.run else "settings.seed_is"
        found["seed"] = t(key, seed=experiment.seed, run=experiment.run)
    if order := experiment.settings.get("order"):
        found["order"] = t(f"settings.choice.order.{order}")
    return found


def describe(experiment: Experiment, t: Words, n: int = 0) -> str:
    parts = description_parts(experiment, t, n)
    return " · ".join(text for name, text in parts.items() if name != "order")


def describe_with_data(experiment: Experiment, t: Words, n: int) -> str:
    name = t(f"data.name.{experiment.source.name}").rstrip("…")
    return f"{name} · {describe(experiment, t, n)}"
