"""What is said of each cluster and of each principal component, on cases worked by hand."""

import html
import re

import numpy as np
import pytest

from cmeans import fit, read_table
from cmeans.analysis.profiles import profile
from cmeans.data.dataset import Dataset
from cmeans.data.examples import Source
from cmeans.data.selection import select
from cmeans.text import words
from cmeans.view.packing import pack
from cmeans.view.projection import project
from cmeans.view.result.chart import profiles_chart
from cmeans.view.result.pieces import pieces
from cmeans.view.result.sentence import sentence

EN = words("en")


def dataset_of(X):
    X = np.array(X, float).reshape(len(X), -1)
    return Dataset(X, tuple("abcdefghijkl"[j % 12] * (j // 12 + 1) for j in range(X.shape[1])))


def sentences(*clusters, t=EN):
    dataset = dataset_of([sample for cluster in clusters for sample in cluster])
    labels = np.repeat(np.arange(len(clusters)), [len(cluster) for cluster in clusters])
    found = profile(dataset, labels, np.zeros((len(clusters), dataset.d)))
    return [t.show(sentence(dataset, found, j)) for j in range(len(clusters))]


def plain(markup):
    return " ".join(html.unescape(re.sub(r"</?(b|i|sub)>|(<[^>]+>)", _gap, markup)).split())


def _gap(match):
    return " " if match[2] else ""


def test_a_sentence_names_what_differs_in_the_original_units():
    clusters = [[20, 900, 7, 1], [22, 700, 7, 5]], [[60, 100, 7, 2], [62, 300, 7, 4]]
    assert (
        sentences(*clusters)[0] == "On average, low a at 21 (41 overall) and high b at 800 (500)."
    )
    assert sentences([1, 2], [8, 9], t=words("zh"))[1] == "平均而言，“a”偏高，为 8.5（总体 5）。"


def test_nothing_is_invented_where_nothing_sets_a_cluster_apart():
    assert sentences([0, 1], [5, 7], [10, 12])[1].startswith("Neither high nor low in a")
    assert all(one.startswith("Its means equal") for one in sentences([-1, 1], [-9, 9]))
    whole, empty = sentences([1, 2], [])
    assert whole.startswith("It is the only") and empty.startswith("No sample")


def test_one_huge_value_neither_makes_a_trait_nor_hides_one():
    assert sentences([1, 1, 1, 1001], [5] * 30)[0].startswith("No feature sets most of its members")
    small, _, huge = sentences([10] * 90, [100] * 9, [1e6])
    assert small == "On average, low a at 10 (100,090 in the rest)."
    assert huge == "A single sample, with high a at 1,000,000 (10,018 overall)."


def test_values_far_from_zero_read_apart_and_a_centered_feature_reads_zero():
    assert "at 1,700,000,001 (1,700,000,005 overall)" in sentences([1.7e9 + 1], [1.7e9 + 9])[0]
    assert sentences([-1.0001], [1])[1].endswith("at 1 (0 overall).")


def test_a_card_holds_its_numbers_its_mix_and_its_members_and_text_stays_text():
    rows = "Al,1,<i>\nBo,2,<i>\nCy,6,Web\nDi,20,Web\nEd,21,Web\nFay,25,Web\n"
    dataset = select(read_table(f"name,<u>%{{x}},Channel\n{rows}".encode()))
    run = fit(dataset.X, 2, init=[[0], [20]])
    made = pieces(dataset, run, EN, ("", "<s>**x**"))
    first = plain(made.cards[0].whole)
    assert first.startswith("Cluster 1 3 samples (50%) 50% of Jc silhouette 0.82 On average, low")
    assert "low <u>%{x} at 3 (12.5 overall)" in first
    assert first.endswith("Channel <i> (67%), Web (33%) Most typical Bo, Al Least typical Cy")
    assert re.findall(r'"(cm-low|cm-high)" style="width:([\d.]+)', made.clusters) == [
        ("cm-low", "48.8"),  # half the width for each standard deviation, and 9.5 / 9.743 of one
        ("cm-high", "48.8"),
    ]
    for piece in (made.clusters, made.centers, made.mixes):
        assert "2 · <s>**x**" in plain(piece) and not re.search("<[su]>", piece)
    found = profile(dataset, run.labels, run.centers)
    chart = profiles_chart(dataset, found, run[-1].ids, ("", "<s>"), EN)
    assert chart["data"][0]["text"] == [["▼ 3", "▲ 22", "12.5"]]
    assert not re.search(r"<[su]>|%\{x", repr(chart))


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(("d", "k"), [(1, 1), (300, 50)])
def test_any_number_of_features_and_clusters_is_described(lang, d, k):
    dataset, t = dataset_of(np.random.default_rng(0).normal(size=(120, d))), words(lang)
    run = fit(dataset.X, k)
    found = profile(dataset, run.labels, run.centers)
    made = pieces(dataset, run, t, found=found)
    assert [card.body.count('role="img"') for card in made.cards] == [min(d, 8)] * k
    assert not re.search(r"\bnan\b|None|[{}]", plain(made.figures + made.clusters))
    assert pack(profiles_chart(dataset, found, run[-1].ids, (), t))


def test_names_go_by_the_numbers_on_screen_which_have_gaps_after_isodata():
    dataset = dataset_of([0, 1, 2, 50, 51, 52])
    run = fit(dataset.X, 2, algorithm="isodata", init=[[0], [1000], [50]], start_k=3)
    made = pieces(dataset, run, EN, ("Near", "Gone", "Far"))
    assert [card.name for card in made.cards] == ["1 · Near", "3 · Far"]


def test_a_principal_component_says_which_features_make_it():
    # Fisher's data has the weights 0.36, −0.08, 0.86, 0.36 and 0.66, 0.73, −0.17, −0.08.
    assert project(Source("iris").load()).notes[1:] == (
        "PC 1 rises mainly with Petal length (cm).",
        "PC 2 rises mainly with Sepal width (cm) and Sepal length (cm).",
    )
    line = np.arange(5.0)[:, None]
    # On a line the second component has no variance, so nothing is said of it.
    assert project(dataset_of(line * [0, -4, 5, 1])).notes[1:] == (
        "PC 1 rises mainly with c, and falls with b.",
    )
    assert project(dataset_of(line * np.linspace(2, 1, 20))).notes[1:] == (
        "PC 1 blends many features; it rises most with a, b and c.",
    )
    assert len(project(Source("iris").load(), ("1", "2")).notes) == 1
