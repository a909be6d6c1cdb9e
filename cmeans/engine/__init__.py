"""The clustering engine: it runs the algorithms and records their steps."""

from cmeans.engine.collapse import MergedCentersWarning
from cmeans.engine.diagnosis import (
    helpful_transfer,
    removal_costs,
    swap_prospects,
    transfer_costs,
)
from cmeans.engine.events import (
    Assigned,
    Deleted,
    Merged,
    Shared,
    Split,
    Swapped,
    Swept,
    Updated,
    Visit,
)
from cmeans.engine.fitting import Restarts, fit, partition_key, restarts, sweep_start
from cmeans.engine.history import History, Stage, Step
from cmeans.engine.init import WARD_SAMPLES, Partition, Rows
from cmeans.engine.settings import SETTINGS, Setting
from cmeans.engine.starts import STARTS
from cmeans.engine.state import STOP_REASONS
from cmeans.engine.table import ALGORITHMS, Algorithm
from cmeans.engine.tape import PHASES
from cmeans.engine.warm import warm_up

__all__ = [
    "ALGORITHMS",
    "PHASES",
    "SETTINGS",
    "STARTS",
    "STOP_REASONS",
    "WARD_SAMPLES",
    "Algorithm",
    "Assigned",
    "Deleted",
    "History",
    "Merged",
    "MergedCentersWarning",
    "Partition",
    "Restarts",
    "Rows",
    "Setting",
    "Shared",
    "Split",
    "Stage",
    "Step",
    "Swapped",
    "Swept",
    "Updated",
    "Visit",
    "fit",
    "helpful_transfer",
    "partition_key",
    "removal_costs",
    "restarts",
    "swap_prospects",
    "sweep_start",
    "transfer_costs",
    "warm_up",
]
