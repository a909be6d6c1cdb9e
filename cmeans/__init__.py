"""C-means Lab: clustering, recorded one step at a time."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cmeans.data.reading import Table, read_table
from cmeans.engine import (
    ALGORITHMS,
    PHASES,
    SETTINGS,
    STARTS,
    STOP_REASONS,
    History,
    MergedCentersWarning,
    Partition,
    Restarts,
    Rows,
    Step,
    fit,
    helpful_transfer,
    neighbor_distances,
    partition_key,
    restarts,
    swap_prospects,
    sweep_start,
    transfer_costs,
    warm_up,
)
from cmeans.engine.stream import sample_rows, uniforms
from cmeans.experiment.link import example
from cmeans.text import InputError

if TYPE_CHECKING:
    from cmeans.notebook import (
        ChoiceOfK,
        Clustering,
        Playback,
        choose_k,
        cluster,
        show,
        translate,
    )

__all__ = [
    "ALGORITHMS",
    "PHASES",
    "SETTINGS",
    "STARTS",
    "STOP_REASONS",
    "ChoiceOfK",
    "Clustering",
    "History",
    "InputError",
    "MergedCentersWarning",
    "Partition",
    "Playback",
    "Restarts",
    "Rows",
    "Step",
    "Table",
    "choose_k",
    "cluster",
    "example",
    "fit",
    "helpful_transfer",
    "neighbor_distances",
    "partition_key",
    "read_table",
    "restarts",
    "sample_rows",
    "show",
    "swap_prospects",
    "sweep_start",
    "transfer_costs",
    "translate",
    "uniforms",
    "warm_up",
]


def __getattr__(name: str) -> Any:
    """The notebook's names bring the analysis and the player, so they wait for their first use."""
    if name not in __all__:
        raise AttributeError(f"module 'cmeans' has no attribute {name!r}")
    return getattr(import_module("cmeans.notebook"), name)


def __dir__() -> list[str]:
    return __all__
