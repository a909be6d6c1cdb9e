from concurrent.futures import ThreadPoolExecutor

import cmeans
from cmeans.analysis.choosing import curves_of
from cmeans.data.dataset import Dataset
from cmeans.ui.choosing import Relay


def test_a_class_shares_one_search_and_one_who_leaves_does_not_end_it():
    X = cmeans.example("blobs")
    relay = Relay(X, 6)
    assert next(iter(relay)).progress < 1
    with ThreadPoolExecutor(8) as pool:
        ends = list(pool.map(lambda _: list(relay)[-1], range(40)))
    assert all(end is ends[0] for end in ends)
    assert ends[0].scores == curves_of(Dataset(X, ()), 6).scores
