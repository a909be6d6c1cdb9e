"""One file for each algorithm, named as its row is. Its `EXPLANATION` says how it is shown."""

from functools import cache
from importlib import import_module

from cmeans.engine import Step
from cmeans.view.worksheet.explanation import Explanation, Phase


@cache
def explanation_of(algorithm: str) -> Explanation:
    return import_module(f"{__name__}.{algorithm}").EXPLANATION


def phase_of(step: Step) -> Phase:
    return explanation_of(step.algorithm).phases[step.phase]
