import numpy as np
import pytest

import cmeans
from cmeans.data.dataset import Dataset
from cmeans.data.examples import Source
from cmeans.text import words
from cmeans.view.gallery import MOST_DOTS, Card, gallery
from cmeans.view.projection import project
from cmeans.view.result.pieces import pieces
from cmeans.view.starts.outcomes import marks_for, share_text, value_text


@pytest.mark.parametrize(("n", "d"), [(40, 1), (40, 2), (30_000, 2), (8_000, 3), (200, 13)])
def test_dots_lie_around_the_center_of_their_color(n, d):
    random = np.random.default_rng(0)
    labels, centers = random.integers(2, size=n), 1.7e9 + np.outer([0, 50], np.eye(d)[0])
    dataset = Dataset(centers[labels] + random.normal(size=(n, d)), tuple(map(str, range(d))))
    spec = gallery(project(dataset), [Card(0, labels, centers, (5, 2))], label="")
    dots, (card,) = spec["dots"].reshape(-1, 2), spec["cards"]
    nearest = np.square(dots[:, None] - card["centers"].reshape(-1, 2)).sum(axis=2).argmin(axis=1)
    assert len(dots) == min(n, MOST_DOTS)
    assert np.abs(dots).max() == pytest.approx(0.5)
    assert card["labels"].tolist() == np.array([5, 2])[nearest].tolist()


def test_no_two_worse_outcomes_share_a_color_or_a_letter():
    letters, colors = zip(*marks_for((key, "bad") for key in range(40)).values(), strict=True)
    assert len(set(letters)) == len(set(colors)) == len(colors) > 10


def test_rounding_hides_neither_a_rare_outcome_nor_a_small_difference():
    shares = [share_text(share) for share in (0, 0.00002, 0.394, 0.9999, 1)]
    assert shares == ["0%", "0.002%", "39.4%", "99.99%", "100%"]
    assert value_text(142.75352, [78.85, 142.75352, 142.75406]) == "142.7535"


def test_the_result_keeps_the_rarer_scores_folded():
    dataset = Source("iris").load()
    made = pieces(dataset, cmeans.fit(dataset.X, k=3), words("en"))
    shown, folded = made.figures, made.more_scores
    assert "Accuracy" in shown and " index" not in shown
    assert "Centroid index" in folded and "Adjusted Rand index" in folded
