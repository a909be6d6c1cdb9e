import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cmeans.data.dataset import Dataset
from cmeans.data.examples import Source
from cmeans.engine import ALGORITHMS
from cmeans.experiment import Experiment, PlannedStage, Query, from_query
from cmeans.text import words
from cmeans.view.packing import pack
from cmeans.view.player.curve import value_axis
from cmeans.view.player.spec import ShownRun, player
from cmeans.view.projection import project
from cmeans.view.result.pieces import pieces


def spec_of(dataset, experiment, lang="en", **options):
    history = experiment.record(dataset)
    runs = [ShownRun(experiment, history)]
    return history, player(dataset, project(dataset), runs, words(lang), **options)


def replay(frames, n):
    labels = np.full(n, -1)
    for frame in frames:
        labels[frame.get("changed", slice(None))] = frame["to"]
        yield frame, labels


@given(
    st.integers(0, 10**6),
    st.sampled_from(list(ALGORITHMS)),
    st.sampled_from(["en", "zh"]),
    st.sampled_from(["random", "uniform", "partition"]),
    st.sampled_from(["keep", "farthest", "stop"]),
    st.sampled_from(["batch", "online"]),
)
def test_frames_replay_every_step_and_each_has_its_words(seed, algorithm, lang, init, empty, first):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 5, (rng.integers(1, 14), rng.integers(1, 6))).astype(float)
    dataset = Dataset(
        X, tuple("abcde"[: X.shape[1]]), classes=np.arange(len(X)) % 1, class_names=("p",)
    )
    k = int(rng.integers(len(np.unique(X, axis=0)))) + 1
    stage = PlannedStage.of(
        algorithm, empty=empty, first_pass=first, record_stays=True, max_iter=20
    )
    history, spec = spec_of(dataset, Experiment(Source(), k, (stage,), init, seed), lang)
    for step, (frame, labels) in zip(
        history, replay(spec["runs"][0]["frames"], len(X)), strict=True
    ):
        # Until the last merge, a sample that is still alone is drawn as one in no cluster.
        least = 2 if history.tree is not None and step.index < len(history) - 1 else 1
        drawn = [step.ids[j] if j >= 0 and step.sizes[j] >= least else -1 for j in step.labels]
        assert labels.tolist() == drawn
        said = " ".join(frame[part] for part in ("title", "text", "score", "next"))
        assert not re.search(r"\bnan\b|None|\{[a-z_]*[:}]", said), said
    assert pack(spec)
    assert "nan" not in repr(pieces(dataset, history, words(lang)))


def test_grouped_frames_hold_the_wanted_step_and_true_labels():
    experiment = from_query(
        Query({"data": "noise", "n": "9000", "k": "12", "algorithm": "transfer"})
    )
    dataset = experiment.source.load()
    history, spec = spec_of(dataset, experiment, step=1001)
    frames = spec["runs"][0]["frames"]
    assert len(frames) <= 2010 < len(history)
    checked = [
        frame["step"]
        for frame, labels in replay(frames, dataset.n)
        if frame["step"] in (1001, len(history) - 1)
        and (labels == history[frame["step"]].labels).all()
    ]
    assert checked == [1001, len(history) - 1]


def test_cells_are_drawn_only_where_they_are_true():
    def cells(link):
        experiment = from_query(Query(link))
        frames = spec_of(experiment.source.load(), experiment)[1]["runs"][0]["frames"]
        return [frame["cells"] for frame in frames]

    assert all(cells({"algorithm": "sequential"}))
    assert cells({"algorithm": "transfer"})[:4] == [True, True, True, False]
    assert not any(cells({"algorithm": "medians"}) + cells({"data": "iris"}) + cells({"dim": "3"}))


def test_the_projection_of_iris_keeps_its_known_share_of_variance():
    dataset = Source("iris").load()
    projection = project(dataset)
    shares = projection.samples.var(axis=0) / dataset.X.var(axis=0).sum()
    assert shares == pytest.approx([0.92462, 0.05307], abs=1e-5)
    mixed = project(dataset, ("pc1", "3"))
    np.testing.assert_allclose(mixed.samples[:, 1], dataset.X[:, 2])


def test_a_first_value_that_dwarfs_the_rest_does_not_set_the_scale():
    assert value_axis([np.array([5000.0, 90, 85, 80, 79])], [])[1] < 100
    assert value_axis([np.array([120.0, 100, 85, 80, 79])], [])[:2] == (79, 120)
    assert value_axis([np.array([5000.0, 2000, 300, 40, 39])], [])[2]
