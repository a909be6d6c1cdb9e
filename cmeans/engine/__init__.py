"""The clustering engine: it runs the algorithms and records their steps."""

from cmeans.engine.collapse import MergedCentersWarning, distinct_centers
from cmeans.engine.diagnosis import (
    helpful_transfer,
    removal_costs,
    swap_prospects,
    transfer_costs,
)
from cmeans.engine.distances import TIE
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
from cmeans.engine.fuzzy import SETTLED
from cmeans.engine.history import History, Stage, Step
from cmeans.engine.init import WARD_SAMPLES, Partition, Rows
from cmeans.engine.orders import ORDERS, visiting_order
from cmeans.engine.settings import SETTINGS, Setting
from cmeans.engine.start_table import START_METHODS, StartMethod
from cmeans.engine.starts import STARTS, count_distinct
from cmeans.engine.state import STOP_REASONS
from cmeans.engine.table import ALGORITHMS, Algorithm
from cmeans.engine.tape import PHASES
from cmeans.engine.transfer import join_factor, leave_factor
from cmeans.engine.warm import warm_up

__all__ = [
    "ALGORITHMS",
    "ORDERS",
    "PHASES",
    "SETTINGS",
    "SETTLED",
    "STARTS",
    "START_METHODS",
    "STOP_REASONS",
    "TIE",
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
    "StartMethod",
    "Step",
    "Swapped",
    "Swept",
    "Updated",
    "Visit",
    "count_distinct",
    "distinct_centers",
    "fit",
    "helpful_transfer",
    "join_factor",
    "leave_factor",
    "partition_key",
    "removal_costs",
    "restarts",
    "swap_prospects",
    "sweep_start",
    "transfer_costs",
    "visiting_order",
    "warm_up",
]
