import numpy as np

from cmeans.data.examples import Source
from cmeans.ui.capacity import cache


def test_the_cache_is_bounded_in_bytes():
    part = int(cache._entries.maxsize) // 4
    for index in range(6):
        assert cache.put(("test", index), {"arrays": [np.empty(part, np.uint8)]})
    assert [index for index in range(6) if cache.get(("test", index))] == [3, 4, 5]
    assert not cache.put("too large", np.empty(3 * part, np.uint8))


def test_data_that_a_page_still_holds_outlasts_its_eviction_and_no_other_does():
    source = Source(data_seed=987)
    held = cache.cached(source, source.load)
    token = held.token
    cache.evict(10**10)
    assert cache.cached(source, source.load) is held
    del held
    assert cache.cached(source, source.load).token != token
