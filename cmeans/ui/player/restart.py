"""The two controls beside the plot: k, and a new start."""

from __future__ import annotations

from dataclasses import dataclass

from cmeans.data.dataset import Dataset
from cmeans.experiment import Experiment
from cmeans.experiment.link import SEED
from cmeans.experiment.model import size_of_start
from cmeans.limits import limits
from cmeans.ui.runtime import session, state
from cmeans.ui.runtime.widgets import up_to
from cmeans.view.specs.player import KChosen, RestartSpec, StartAsked


@dataclass
class Habits:
    changes_k: bool = False


def controls_of(experiment: Experiment) -> RestartSpec:
    return {"k": experiment.k, "mostK": limits().max_k, "seed": experiment.seed}


def act(event: KChosen | StartAsked, dataset: Dataset) -> None:
    """An event names its goal rather than a step, because quick presses may arrive as one."""
    if event["kind"] == "restart":
        state.change(lambda experiment: restarted(experiment, dataset.n, int(event["seed"])))
    else:
        up_to(limits().max_k, set_k, max(1, int(event["k"])))
        session.own(Habits).changes_k = True


def set_k(k: int) -> None:
    """A given start stays if it has k centers, and otherwise gives way to random samples."""

    def edit(experiment: Experiment) -> Experiment:
        fits = not experiment.needs_k_centers or size_of_start(experiment.init) in (None, k)
        return experiment.restarted_with(k=k, init=experiment.init if fits else "random")

    state.change(edit)


def restarted(experiment: Experiment, n: int, seed: int) -> Experiment:
    """From another seed. A start that the seed would not change gives way to random samples."""
    init = experiment.init if experiment.is_seeded(n) else "random"
    return experiment.restarted_with(init=init, seed=seed % int(SEED.high), run=0)
