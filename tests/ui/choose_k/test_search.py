import pytest
from sklearn.metrics import silhouette_score

import cmeans
from cmeans.analysis.choose_k.curves import curves_of
from cmeans.data.dataset import Dataset
from cmeans.ui.capacity.pool import Work
from cmeans.ui.choose_k import search
from cmeans.ui.choose_k.search import advance

DATA = Dataset(cmeans.example("data=blobs&n=301"), ())


@pytest.fixture(autouse=True)
def every_score_is_reported(monkeypatch):
    monkeypatch.setattr(search, "QUICK_SECONDS", 0)


class Scripted(Work):
    """Work that is cut short once it has reported so many solutions."""

    def __init__(self, value=None, solved=99, why="stopped"):
        super().__init__("choose k", None, value)
        self.solved, self.why = solved, why

    def pause_or_stop(self):
        if self.value is not None and len(self.value.solutions) >= self.solved:
            self.ended_by = self.why
        return self.ended_by is not None


def assert_has_silhouettes(curves, top):
    expected = {each.k: silhouette_score(DATA.X, each.labels) for each in curves.solutions[1:]}
    assert list(expected) == list(range(2, top + 1))
    assert curves.scores["silhouette"] == pytest.approx(expected)


@pytest.mark.parametrize("why", ["stopped", "timed_out"])
def test_a_search_cut_short_has_its_silhouettes_and_goes_on(why):
    stopped = advance(Scripted(solved=6, why=why), DATA, 8)
    assert_has_silhouettes(stopped, 6)
    whole = advance(Scripted(stopped), DATA, 8)
    assert whole.progress == 1
    assert whole.solutions[5] is stopped.solutions[5]
    for name, scores in curves_of(DATA, 8).scores.items():
        assert whole.scores[name] == pytest.approx(scores)


def test_one_who_stops_a_shared_search_gets_silhouettes_and_leaves_the_others_curves_alone():
    shared = advance(Scripted(solved=4, why="dropped"), DATA, 8)
    assert_has_silhouettes(advance(Scripted(shared, solved=0), DATA, 8), 4)
    assert ("silhouette" in shared.scores, shared.silhouettes) == (False, {})


def test_a_quick_search_moves_the_bar_but_is_not_drawn_in_parts(monkeypatch):
    monkeypatch.setattr(search, "QUICK_SECONDS", float("inf"))
    work = Scripted()
    assert_has_silhouettes(advance(work, DATA, 4), 4)
    assert (work.reports, work.fraction) == (0, 1)
