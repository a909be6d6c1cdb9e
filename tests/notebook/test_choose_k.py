import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs

import cmeans


def test_iris_has_the_known_scores():
    choice = cmeans.choose_k(cmeans.example("iris"), max_k=5)
    assert (choice.k, choice.reason, choice.choices["pseudo_f"]) == (2, "elbow", 3)
    assert choice.scores.index.tolist() == [1, 2, 3, 4, 5]
    at_three = choice.scores.loc[3, ["jc", "silhouette", "pseudo_f"]].tolist()
    assert at_three == pytest.approx([78.8514, 0.5528, 561.63], rel=1e-4)
    assert repr(choice).startswith("Suggested: k = 2") and "<table" in choice._repr_html_()


def test_noise_has_no_k():
    choice = cmeans.choose_k(np.random.default_rng(0).random((300, 2)), 6)
    assert (choice.k, choice.reason) == (None, "noise")


def test_a_table_is_prepared_as_for_cluster():
    X = make_blobs(200, centers=[[0, 0], [0, 20], [20, 0], [20, 20]], random_state=0)[0] * [1e3, 1]
    frame = pd.DataFrame({"id": range(200), "income": X[:, 0], "age": [None, *X[1:, 1]]})
    with pytest.raises(cmeans.InputError, match="“income” holds"):
        cmeans.choose_k(frame)
    choice = cmeans.choose_k(frame, 7, scale="zscore")
    best = cmeans.cluster(frame, choice.k, scale="zscore", algorithm="swap")
    assert choice.k == 4 and choice.scores["jc"][4] == pytest.approx(best.history.jc)
    assert "1 of 200 rows is left out" in repr(choice)
    with pytest.warns(UserWarning, match="of the variance") as caught:
        assert cmeans.choose_k(X, 3).k == 2
    assert caught[0].filename == __file__


def test_the_app_s_limit_on_k_does_not_bind_a_program(monkeypatch):
    monkeypatch.setenv("CMEANS_MAX_K", "3")
    assert len(cmeans.choose_k([0, 1, 5, 6, 20, 22], 99).scores) == 5


@pytest.mark.parametrize(
    ("data", "keywords", "words"),
    [([1, 2], {}, "give more rows"), ([1, 1, 1], {}, "same point"),
     ([1, 2, 4], {"max_k": 1}, "at least 2"), ([1, 2, 4], {"k": 2}, "“k”.*max_k")],
)  # fmt: skip
def test_refusals(data, keywords, words):
    with pytest.raises(cmeans.InputError, match=words):
        cmeans.choose_k(data, **keywords)
