"""Reading a table as people really save it.

Bytes become a grid of text (`text`, `points`, `markup`, `workbook`), its rows are told apart
(`layout`, `totals`), and its columns are parsed (`numbers`) and each given a use (`roles`).
"""

from cmeans.data.reading.decisions import Decision
from cmeans.data.reading.reader import read, read_table
from cmeans.data.reading.table import Table

__all__ = ["Decision", "Table", "read", "read_table"]
