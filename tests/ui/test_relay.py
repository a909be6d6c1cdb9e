from concurrent.futures import ThreadPoolExecutor

import pytest
from sklearn.metrics import silhouette_score

import cmeans
from cmeans.analysis.choosing import Curves, curves_of
from cmeans.data.dataset import Dataset
from cmeans.ui.choose_k import curves as choosing
from cmeans.ui.choose_k.curves import Relay, advance
from cmeans.ui.runtime.pool import Job


def test_a_class_shares_one_search_and_one_who_leaves_does_not_end_it():
    X = cmeans.example("blobs")
    relay = Relay(X, Curves(6))
    assert next(iter(relay)).progress < 1
    with ThreadPoolExecutor(8) as pool:
        ends = list(pool.map(lambda _: list(relay)[-1], range(40)))
    assert all(end is ends[0] for end in ends)
    assert ends[0].scores == curves_of(Dataset(X, ()), 6).scores


class CutShort(Job):
    """A job that ends once it has reported so many solutions."""

    def __init__(self, solved, why):
        super().__init__(None)
        self.solved, self.why = solved, why

    def report(self, value, fraction=None):
        super().report(value, fraction)
        if value is not None and len(value.solutions) >= self.solved:
            self.ended_by = self.why


@pytest.mark.parametrize("small", [0, choosing.SMALL])
@pytest.mark.parametrize(("seed", "why"), [(0, "stopped"), (1, "timed_out")])
def test_a_search_cut_short_has_its_silhouettes_and_goes_on(monkeypatch, small, seed, why):
    monkeypatch.setattr(choosing, "SMALL", small)
    data = Dataset(cmeans.example(f"data=blobs&n=301&data_seed={seed}"), ())
    stopped = advance(CutShort(6, why), data, 8)
    expected = {each.k: silhouette_score(data.X, each.labels) for each in stopped.solutions[1:]}
    assert list(expected) == [2, 3, 4, 5, 6]
    assert stopped.scores["silhouette"] == pytest.approx(expected)
    job = Job(None)
    job.value = stopped
    whole = advance(job, data, 8)
    assert whole.progress == 1
    assert whole.solutions[5] is stopped.solutions[5]
    for name, scores in curves_of(data, 8).scores.items():
        assert whole.scores[name] == pytest.approx(scores)
