"""The clustering engine: it runs the algorithms and records their steps."""

from cmeans.engine.algorithms.fuzzy import SETTLED, Shared
from cmeans.engine.algorithms.mixture import LEAST_RISE
from cmeans.engine.algorithms.transfer import join_factor, leave_factor
from cmeans.engine.collapse import FLOOR, Collapse, MergedCentersWarning, distinct_centers
from cmeans.engine.diagnosis import (
    helpful_transfer,
    removal_costs,
    swap_prospects,
    transfer_costs,
    weigh_visit,
)
from cmeans.engine.fitting import Restarts, fit, restarts, sweep_start
from cmeans.engine.neighborhoods import neighbor_distances
from cmeans.engine.record.events import (
    Assigned,
    Deleted,
    Joined,
    Merged,
    Refitted,
    Split,
    Swapped,
    Swept,
    Updated,
    Visit,
    Wave,
    Weighed,
)
from cmeans.engine.record.history import History, Stage, Step
from cmeans.engine.run.orders import ORDERS, visiting_order
from cmeans.engine.run.series import partition_key
from cmeans.engine.settings import Setting
from cmeans.engine.starts.methods import count_distinct
from cmeans.engine.starts.reading import Partition, Rows
from cmeans.engine.starts.seeding import Pick
from cmeans.engine.starts.table import GIVEN_CENTERS, START_METHODS, STARTS, StartMethod
from cmeans.engine.starts.ward import WARD_SAMPLES
from cmeans.engine.stops import STOP_REASONS
from cmeans.engine.table import ALGORITHMS, PHASES, PURPOSES, SETTINGS, Algorithm
from cmeans.engine.ties import TIE
from cmeans.engine.warm import warm_up

__all__ = [
    "ALGORITHMS",
    "FLOOR",
    "GIVEN_CENTERS",
    "LEAST_RISE",
    "ORDERS",
    "PHASES",
    "PURPOSES",
    "SETTINGS",
    "SETTLED",
    "STARTS",
    "START_METHODS",
    "STOP_REASONS",
    "TIE",
    "WARD_SAMPLES",
    "Algorithm",
    "Assigned",
    "Collapse",
    "Deleted",
    "History",
    "Joined",
    "Merged",
    "MergedCentersWarning",
    "Partition",
    "Pick",
    "Refitted",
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
    "Wave",
    "Weighed",
    "count_distinct",
    "distinct_centers",
    "fit",
    "helpful_transfer",
    "join_factor",
    "leave_factor",
    "neighbor_distances",
    "partition_key",
    "removal_costs",
    "restarts",
    "swap_prospects",
    "sweep_start",
    "transfer_costs",
    "visiting_order",
    "warm_up",
    "weigh_visit",
]
