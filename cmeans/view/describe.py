"""An experiment in a few words, and as a short id."""

import hashlib

from cmeans.experiment import Experiment
from cmeans.experiment.params import spell
from cmeans.text import Words

SYMBOLS = {"eps": "ε"}


def run_id(*identity: object) -> str:
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:16]


def description_parts(experiment: Experiment, t: Words, n: int) -> dict[str, str]:
    """Words for what sets a run apart. They name the seed if it changes a run on n samples."""
    algorithms = " → ".join(t(f"settings.algorithm.{s.algorithm}") for s in experiment.stages)
    found = {"algorithm": algorithms}
    if setting := _main_setting(experiment, t):
        found["setting"] = setting
    if experiment.row.has_k:
        found["k"] = f"k = {experiment.k}"
    if experiment.row.has_start:
        found["init"] = t(f"settings.start.{experiment.start_name}")
    if experiment.seed_matters(n):
        key = "settings.seed_and_run" if experiment.run else "settings.seed_is"
        found["seed"] = t(key, seed=experiment.seed, run=experiment.run)
    if order := experiment.settings.get("order"):
        found["order"] = t(f"settings.choice.order.{order}")
    return found


def _main_setting(experiment: Experiment, t: Words) -> str:
    """Nothing while it is at its default, unless that is one of several equal choices."""
    if (name := experiment.main_setting) is None:
        return ""
    value, row = experiment.settings[name], experiment.row
    if isinstance(value, str):
        is_plain = row.has_start and value == row.settings[name]
        return "" if is_plain else t(f"settings.choice.{name}.{value}")
    given = ((name, value) for name, value in experiment.settings.items() if value is not None)
    return ", ".join(f"{SYMBOLS.get(name, name)} = {spell(value)}" for name, value in given)


def describe(experiment: Experiment, t: Words, n: int = 0) -> str:
    parts = description_parts(experiment, t, n)
    return " · ".join(text for name, text in parts.items() if name != "order")


def describe_with_data(experiment: Experiment, t: Words, n: int) -> str:
    name = t(f"data.name.{experiment.source.name}").rstrip("…")
    sample = [t("settings.sample_of", n=n)] * (experiment.source.sample == n)
    return " · ".join([name, *sample, describe(experiment, t, n)])
