"""What the player is sent for a mixture, for merges and for growth by density."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist
from scipy.stats import norm
from sklearn.cluster import DBSCAN

from cmeans.experiment import Query, from_query
from cmeans.text import words
from cmeans.view.packing import pack
from cmeans.view.player.curve import Ghost
from cmeans.view.player.preview import PresentEnd, preview
from cmeans.view.player.spec import ShownRun, player
from cmeans.view.projection import project
from cmeans.view.specs.asides import FULL_HEIGHT

EN = words("en")
TRIANGLE = {"data": "points", "points": "0_0~2_0~1_1.8~9_0"}
LINE = {"data": "points", "points": "1~1.5~2~2.2~3~4~7~8~8.3~9~12"}


class Played:
    def __init__(self, axes=(), ghosts=(), **link):
        self.experiment = from_query(Query({name: str(value) for name, value in link.items()}))
        self.dataset = self.experiment.source.load()
        self.X, self.history = self.dataset.X, self.experiment.record(self.dataset)
        self.projection = project(self.dataset, axes)
        self.shown = ShownRun(self.experiment, self.history)
        self.spec = player(self.dataset, self.projection, [self.shown], EN, ghosts=ghosts)
        [self.run] = self.spec["runs"]
        self.frames = self.run["frames"]

    def labels(self):
        """Each frame with the ids that the browser has by then."""
        labels = np.full(len(self.X), -1)
        for frame in self.frames:
            labels[frame.get("changed", slice(None))] = frame["to"]
            yield frame, labels.copy()


@pytest.mark.parametrize("axes", [(), ("1", "3"), ("pc1", "pc2", "pc3")])
def test_an_ellipse_holds_the_share_that_the_legend_says(axes):
    played = Played(axes, data="iris", algorithm="mixture")
    last, dims = played.frames[-1], len(played.projection.axes)
    assert "90%" in last["keys"][0]
    assert not any(frame["cells"] for frame in played.frames)
    shapes = zip(played.history.centers, played.history.covariances, strict=True)
    for j, (mean, covariance) in enumerate(shapes):
        drawn = played.projection(
            np.random.default_rng(j).multivariate_normal(mean, covariance, 20_000)
        )
        center = last["centers"].reshape(-1, dims)[j]
        units = np.linalg.solve(last["spreads"].reshape(-1, dims, dims)[j], (drawn - center).T)
        assert np.mean(np.linalg.norm(units, axis=0) <= 1) == pytest.approx(0.9, abs=0.01)


def test_bells_are_as_tall_as_the_weighted_densities():
    played = Played(**LINE, algorithm="mixture", k=2)
    deviations, heights = played.frames[-1]["spreads"].reshape(-1, 2).T
    assert deviations**2 == pytest.approx(played.history.covariances.ravel())
    peaks = played.history.weights * norm.pdf(0, scale=deviations)
    assert heights / heights.max() == pytest.approx(peaks / peaks.max())
    assert 0.8 < heights.max() < 1


def test_a_criterion_below_zero_is_on_the_scale_and_is_compared_by_its_difference():
    played = Played(data="iris", scale="minmax", algorithm="mixture")
    values, chart = [frame["value"] for frame in played.frames[1:]], played.spec["chart"]
    assert chart["range"][0] < min(values) < chart["ceiling"] < 0
    others = (
        played.experiment.restarted_with(seed=seed).record(played.dataset) for seed in range(30)
    )
    other = next(one for one in others if abs(one.criterion - values[-1]) > 5)
    told = preview(other, played.projection, PresentEnd.of(played.history), EN)
    assert told["standing"] == ("lower" if other.criterion < values[-1] else "higher")
    assert f"{abs(other.criterion - values[-1]):.3g}" in told["comparison"]


def test_merges_show_scipys_clusters_and_end_in_the_first_colors():
    played = Played(data="blobs", n=60, algorithm="hierarchical", linkage="average", k=4)
    tree, colors = linkage(played.X, "average"), np.array(played.run["colors"])
    for frame, labels in list(played.labels())[1:]:
        true = fcluster(tree, 60 - frame["step"], "maxclust")
        together = true[:, None] == true
        if frame is not played.frames[-1]:
            assert np.array_equal(labels < 0, together.sum(axis=1) == 1)
        assert np.array_equal((labels[:, None] == labels)[labels >= 0], together[labels >= 0])
        assert (len(frame["centers"]) > 0) == (60 - frame["step"] <= 12)
    assert colors[:4].tolist() == [0, 1, 2, 3]
    assert colors[4:].min() == 4
    [aside] = played.run["asides"]
    assert aside["heights"] / FULL_HEIGHT * tree[-1, 2] == pytest.approx(tree[:, 2], abs=1e-3)
    assert aside["heights"][55] < aside["cut"]["height"] < aside["heights"][56]


def test_no_level_line_cuts_through_an_inversion():
    [aside] = Played(**TRIANGLE, algorithm="hierarchical", linkage="centroid", k=3).run["asides"]
    assert aside["heights"][1] / aside["heights"][0] == pytest.approx(1.8 / 2, abs=1e-3)
    assert aside["cut"] == {"text": "k = 3", "height": None}


def test_a_long_merging_is_small_and_keeps_its_last_merges_before_the_next_stage():
    played = Played(data="blobs", n=3000, algorithm="hierarchical", then="mixture", k=5)
    steps = [frame["step"] for frame in played.frames]
    assert set(range(2900, len(played.history))) <= set(steps)
    assert len([step for step in steps if step <= 2995]) < 410
    assert [("merge" in f, "spreads" in f) for f in played.frames] == [
        (step <= 2995, step > 2995) for step in steps
    ]
    assert len(pack(Played(data="blobs", n=3000, algorithm="hierarchical").spec)) < 200_000


def test_every_sample_of_a_wave_lies_in_one_of_its_circles():
    played = Played(data="moons", algorithm="dbscan", eps=0.35, min_samples=5)
    peer = DBSCAN(0.35, min_samples=5).fit(played.X)
    assert (
        np.flatnonzero(played.run["density"]["core"]).tolist() == peer.core_sample_indices_.tolist()
    )
    for frame in played.frames[1:-1]:
        around = frame["wave"]["around"].reshape(-1, 2)
        assert cdist(played.X[frame["changed"]], around).min(axis=1).max() <= 0.35
        assert cdist(around, played.X[peer.core_sample_indices_]).min(axis=1).max() == 0
        assert not frame["wave"]["settled"]
    last, labels = list(played.labels())[-1]
    assert last["wave"]["settled"]
    assert labels.tolist() == peer.labels_.tolist()
    assert last["value"] == np.count_nonzero(labels >= 0)
    assert played.run["asides"][0]["cores"] == len(peer.core_sample_indices_)
    assert not {"cells", "lines", "trails"} & set(played.spec["options"])


def test_a_projection_has_no_circles():
    played = Played(data="iris", algorithm="dbscan")
    assert played.run["density"]["radius"] is None
    assert not any(len(frame["wave"]["around"]) for frame in played.frames)


def test_no_cluster_and_more_clusters_than_sixteen_bits_can_count():
    [frame] = Played(data="moons", algorithm="dbscan", eps=0.001).frames
    assert (frame["count"], frame["wave"]["settled"]) == ("0 clusters", True)
    many = Played(data="blobs", n=33_000, algorithm="dbscan", eps=1e-9, min_samples=1)
    assert many.frames[-1]["count"] == f"{len(np.unique(many.X, axis=0)):,} clusters"
    assert many.frames[-1]["to"].max() == many.history.labels[many.projection.shown].max() > 2**15
    assert len(pack(many.spec)) < 30 * len(many.projection.shown)


def test_unlike_runs_share_only_jc_and_an_earlier_one_keeps_off_a_foreign_curve():
    runs = [Played(data="moons", algorithm=name, **more) for name, more in
            (("mixture", {}), ("hierarchical", {}), ("dbscan", {"eps": 0.3}))]  # fmt: skip
    spec = player(runs[0].dataset, runs[0].projection, [one.shown for one in runs], EN)
    assert [run["frames"][-1]["value"] for run in spec["runs"]] == [one.history.jc for one in runs]
    assert EN("player.without_noise") in spec["notes"]
    ghosts = [Ghost.of(one.experiment, one.history) for one in runs]
    lines = Played(ghosts=ghosts, data="moons").spec["chart"]["ghosts"]
    assert [bool(line["x"]) for line in lines] == [True, False, False]
    assert lines[2]["label"] == "ε = 0.3"
