"""Runs of which only the end is wanted. They take the very steps of `fit`, and record none.

On small data, nearly all of a recorded run's time goes to Python, which holds the GIL.
"""

from cmeans.engine.unrecorded.ends import RunEnd, end_of
from cmeans.engine.unrecorded.memberships import last_memberships
from cmeans.engine.unrecorded.tables import lowest_by_transfer

__all__ = ["RunEnd", "end_of", "last_memberships", "lowest_by_transfer"]
