"""What a page works out in its own thread, such as reading a table. It waits in line like a job."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from cmeans.limits import MB
from cmeans.ui.capacity import door, memory
from cmeans.ui.capacity.turns import NEW_SECONDS, Turns

MEMORY_WAIT_SECONDS = 30
# New data counts in line as work of this size, and leaves so much memory to spare. So the server
# finishes the pictures that it has begun, whose memory it can then let go, before it takes on more.
NEW_DATA_SIZE, NEW_DATA_SPARE = 30_000_000, 24 * MB


@contextmanager
def errand(needs: float, *, is_new_data: bool = False) -> Iterator[memory.Claim]:
    """`needs` is the most memory that it takes, in bytes. Other pages are drawn meanwhile."""
    if needs < memory.SMALL:
        yield memory.budget.claim(0)
        return
    turns = Turns(NEW_DATA_SIZE if is_new_data else 0)
    spare = NEW_DATA_SPARE if is_new_data else 0
    # It cannot pause, so if it turns out to be long, other work goes on beside it.
    overdue = threading.Timer(NEW_SECONDS, turns.finish)
    with door.outside():
        turns.wait_to_begin()
        try:
            with turns.claim(needs, MEMORY_WAIT_SECONDS, spare=spare) as claim:
                turns.wait_for_turn()
                overdue.start()
                yield claim
        finally:
            overdue.cancel()
            if overdue.is_alive():
                overdue.join()
            turns.finish()
