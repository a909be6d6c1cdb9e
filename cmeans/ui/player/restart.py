"""The controls beside the plot: k or ε, and a new start."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from cmeans.data.dataset import Dataset
from cmeans.engine import ALGORITHMS, SETTINGS
from cmeans.experiment import Experiment
from cmeans.experiment.link import SEED
from cmeans.experiment.model import size_of_start
from cmeans.limits import limits
from cmeans.ui.runtime import session, state
from cmeans.ui.runtime.widgets import up_to
from cmeans.view.player.density import REACH, reach_control, reach_of_run
from cmeans.view.player.spec import ShownRun
from cmeans.view.specs.player import KChosen, ReachChosen, RestartSpec, StartAsked


@dataclass
class Habits:
    changes_k: bool = False


def controls_of(experiment: Experiment, runs: Sequence[ShownRun] = ()) -> RestartSpec:
    """Those that apply to the page's experiment, or to any of the runs that are made from it.

    ε is the first run's alone.
    """
    experiments = [experiment, *(run.experiment for run in runs)]
    rows = [ALGORITHMS[one.algorithm] for one in experiments]
    # An ε that is left to the data is known only from its run.
    reaches = [reach_of_run(run.history) for run in runs[:1]] + [experiment.settings.get(REACH)]
    has_reach = REACH in experiment.settings
    return {
        "k": experiment.k if any(row.has_k for row in rows) else None,
        "mostK": limits().max_k,
        "seed": experiment.seed if any(row.has_start for row in rows) else None,
        "reach": reach_control(next(filter(None, reaches), None)) if has_reach else None,
    }


def act(event: KChosen | ReachChosen | StartAsked, dataset: Dataset) -> None:
    """An event names its goal rather than a step, because quick presses may arrive as one."""
    if event["kind"] == "restart":
        state.change(lambda experiment: restarted(experiment, dataset.n, int(event["seed"])))
    elif event["kind"] == "reach":
        reach = {REACH: SETTINGS[REACH].check(event["value"])}
        state.change(lambda experiment: experiment.using(None, **reach))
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
