"""The scores against known classes."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from cmeans.analysis.scores import adjusted_rand, class_means, purity


@pytest.mark.parametrize(
    ("n", "k", "count"), [(1, 1, 1), (2, 2, 2), (9, 1, 1), (9, 1, 3), (50, 7, 3), (300_000, 2, 2)]
)
def test_the_adjusted_rand_index_is_scikit_learns(n, k, count):
    random = np.random.default_rng(n)
    labels, classes = random.integers(k, size=n), random.integers(-1, count, size=n)
    classes[: n // 2 + 1] = labels[: n // 2 + 1] % count
    known = classes >= 0
    expected = adjusted_rand_score(classes[known], labels[known])
    assert adjusted_rand(labels.astype(np.int16), classes) == pytest.approx(expected, abs=1e-14)


@pytest.mark.parametrize("numbers", [[0, 1, 2], [-1, 0, 3], [2], [-1]])
def test_class_means_leave_out_unknown_and_empty_classes(numbers):
    X, classes = np.random.default_rng(0).normal(size=(30, 11)), np.resize(numbers, 30)
    means = [X[classes == number].mean(axis=0) for number in numbers if number >= 0]
    assert class_means(X, classes) == pytest.approx(np.reshape(means, (-1, 11)))


@pytest.mark.parametrize("share", [0.3, 1])
def test_noise_is_a_miss_and_each_of_its_samples_stands_alone(share):
    random = np.random.default_rng(0)
    classes = random.integers(3, size=60)
    labels = np.where(random.random(60) < share, -1, classes)
    assert purity(labels, classes) == pytest.approx(np.mean(labels >= 0))
    alone = np.where(labels < 0, 10 + np.arange(60), labels)
    assert adjusted_rand(labels, classes) == pytest.approx(adjusted_rand_score(classes, alone))
