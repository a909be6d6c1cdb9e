import numpy as np

from cmeans.ui.capacity import cache


def test_the_cache_is_bounded_in_bytes():
    part = int(cache._entries.maxsize) // 4
    for index in range(6):
        assert cache.put(("test", index), {"arrays": [np.empty(part, np.uint8)]})
    assert [index for index in range(6) if cache.get(("test", index))] == [3, 4, 5]
    assert not cache.put("too large", np.empty(3 * part, np.uint8))
