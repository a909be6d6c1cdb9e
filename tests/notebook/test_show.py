"""What `show` sends to the player. tests/browser/test_notebook.py plays it."""

import numpy as np
import pandas as pd
import pytest

import cmeans

X = cmeans.example("iris")[::5]
HISTORY = cmeans.fit(X, 3)


def test_every_algorithm_and_every_kind_of_start_can_be_shown():
    starts = [*cmeans.STARTS, X[:3], cmeans.Rows((0, 10, 20)), cmeans.Partition([0, 1, 2] * 10)]
    histories = [cmeans.fit(X, 3, init=init) for init in starts]
    for name, row in cmeans.ALGORITHMS.items():
        k = 3 if row.has_k else None
        histories.append(
            HISTORY.then(name, max_iter=3) if row.has_start else cmeans.fit(X, k, name)
        )
    histories += [cmeans.fit(X, algorithm="dbscan", eps=0.01), histories[-2].then("batch")]
    for history, lang in zip(histories, ["en", "zh"] * len(histories), strict=False):
        [run] = cmeans.show(history, lang=lang)._spec["runs"]
        assert (run["steps"], run["frames"][-1]["jc"]) == (len(history), history.jc)
    assert len({repr(cmeans.show(history)) for history in histories}) == len(histories)


def test_a_result_brings_its_names_classes_and_units():
    frame = pd.DataFrame(X + 1e6, [f"plant {i}" for i in range(30)], list("abcd"))
    result = cmeans.cluster(frame, 3, scale="zscore", label=np.repeat(list("xyz"), 10))
    plot = cmeans.show(result.history.then("transfer"), result, axes=["d", "pc1"])._spec["plot"]
    assert plot["axes"][0] == "d (Z-score)" and plot["classNames"] == list("xyz")
    assert plot["names"] == frame.index.tolist()
    assert plot["values"][0]["data"].tolist() == frame["a"].tolist()
    plain = cmeans.fit(frame, 3)
    assert plain.X.tolist() == frame.to_numpy().tolist()
    assert [value["name"] for value in cmeans.show(plain)._spec["plot"]["values"]] == list("abcd")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: cmeans.show(), "0 runs"),
        (lambda: cmeans.show([HISTORY] * 4), "from 1 to 3"),
        (lambda: cmeans.show(X), "ndarray.*cmeans.fit"),
        (lambda: cmeans.show(cmeans.restarts(X, 3, 2)), r"runs\.history"),
        (lambda: cmeans.show(HISTORY, cmeans.fit(2 * X, 3)), "show each by itself"),
        (lambda: cmeans.show(HISTORY, lang="fr"), "en, zh"),
        (lambda: cmeans.show(HISTORY, step=len(HISTORY)), f"at most {len(HISTORY) - 1}"),
        (lambda: cmeans.show(HISTORY, axes="age"), "“age”.*x1"),
        (lambda: cmeans.show(HISTORY, axes=["x1", "x1"]), "different axes"),
        (lambda: cmeans.show(HISTORY).save("run.gif"), r"\.html"),
        (lambda: cmeans.show(HISTORY).save("no such folder/run.html"), "folder exists"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(cmeans.InputError, match=words):
        call()
