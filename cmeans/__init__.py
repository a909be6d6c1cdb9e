"""C-means Lab: clustering, recorded one step at a time."""

from cmeans.data.reading import Table, read_table
from cmeans.engine import History, MergedCentersWarning, Partition, Rows, Step, fit, restarts
from cmeans.experiment.link import example
from cmeans.text import InputError

__all__ = [
    "History",
    "InputError",
    "MergedCentersWarning",
    "Partition",
    "Rows",
    "Step",
    "Table",
    "example",
    "fit",
    "read_table",
    "restarts",
]
