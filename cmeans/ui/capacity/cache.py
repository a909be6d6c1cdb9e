"""One cache for all visitors, bounded in bytes and in time.

No visitor gets what another's upload gave. A result that holds names or classes is keyed by its
dataset's `token`, which nobody else has. One that depends on the numbers alone is keyed by the
`fingerprint`, which only a visitor with the very same numbers can match.
"""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import is_dataclass
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from cachetools import TTLCache

from cmeans.limits import MB, limits
from cmeans.ui.capacity import memory
from cmeans.ui.capacity.errands import errand

T = TypeVar("T")
SHARE, MOST_BYTES = 0.15, 128 * MB  # of the memory budget
ENTRY_BYTES = 4_000  # the key, and small objects that `weight` does not see


def weight(value: Any) -> int:
    """About how many bytes a value holds."""
    if hasattr(value, "nbytes"):
        return int(value.nbytes)
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple) and value:
        probes = value[:: len(value) // 32 + 1]
        return 8 * len(value) + sum(map(weight, probes)) * len(value) // len(probes)
    return sys.getsizeof(value)


_lock = threading.Lock()
_entries: TTLCache[Hashable, Any] = TTLCache(
    min(SHARE * memory.budget.limit, MOST_BYTES),
    ttl=60 * limits().upload_minutes,
    getsizeof=lambda value: ENTRY_BYTES + weight(value),
)
# What the cache has dropped, but a page still holds. Made again, a dataset would have a new token,
# and the page would ask for its work anew, again and again for as long as memory is short.
_in_use: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()


def get(key: Hashable) -> Any:
    with _lock:
        return _entries.get(key)


def put(key: Hashable, value: Any) -> bool:
    """Keep a value, unless it would crowd out everything else."""
    if weight(value) > _entries.maxsize / 2:
        return False
    with _lock:
        _entries[key] = value
    return True


def cached(
    key: Hashable, make: Callable[[], T], needs: float = 0, *, is_new_data: bool = False
) -> T:
    """`needs` is the most memory that `make` takes, in bytes."""
    if (value := get(key)) is None and (value := _in_use.get(key)) is None:
        with errand(needs, is_new_data=is_new_data) as claim:
            if (value := get(key)) is None:
                value = make()
                put(key, value)
                with suppress(TypeError):  # bytes and the like cannot be held weakly
                    _in_use[key] = value
                claim.left = weight(value) if claim.size else 0
    return value


def evict(size: int) -> bool:
    """Drop about so many bytes of what was used longest ago. Returns whether there was anything."""
    with _lock:
        had_any, goal = bool(_entries), _entries.currsize - size
        while _entries and _entries.currsize > goal:
            _entries.popitem()
    return had_any


def expire() -> None:
    with _lock:
        _entries.expire()
