"""C-means Lab: clustering, recorded one step at a time."""

from cmeans.data.reading import Table, read_table
from cmeans.text import InputError

__all__ = ["InputError", "Table", "read_table"]
