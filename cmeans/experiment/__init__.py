"""One frozen value that names a run completely, and its form in a link."""

from cmeans.experiment.link import Query, from_query, is_run_param, to_query, with_example
from cmeans.experiment.model import Experiment, PlannedStage, Start

__all__ = [
    "Experiment",
    "PlannedStage",
    "Query",
    "Start",
    "from_query",
    "is_run_param",
    "to_query",
    "with_example",
]
