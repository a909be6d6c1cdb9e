"""The sentence above the gallery is true and natural, however the starts end."""

import re

import numpy as np
import pytest

from cmeans.analysis.starts.series import Ends
from cmeans.analysis.starts.success import SUCCESSES, Gauge, Target
from cmeans.experiment import Query, from_query
from cmeans.text import words
from cmeans.view.starts.headline import headline, method, reading
from cmeans.view.starts.outcomes import group_of

EN, ZH = words("en"), words("zh")
OTHER_K = -1


def experiment(**query):
    return from_query(Query(query))


def said(counts, success="near", best=100.0, t=EN, **query):
    """`counts` tells how many runs end at each value. Those at the best have found the classes."""
    values = np.repeat([*counts], [*counts.values()]).astype(float)
    ones, run = np.ones(len(values), int), experiment(**query)
    ends = Ends(values, ones, ones > 0, ones, values != OTHER_K, (values != best).astype(int))
    return reading(ends, Target(best, Gauge(run.algorithm, 100)), success, run, t)


@pytest.mark.parametrize(
    ("counts", "sentence"),
    [
        ({100: 400, 100.05: 394, 185: 206},
         "4 starts in 5 end within 0.1% of the best; the worst ends 85% higher."),
        ({100: 110, 100.05: 890},
         "All 1,000 starts end within 0.1% of the best; 110 reach it exactly."),
        ({100.05: 5}, "All 5 starts end within 0.1% of the best; none reaches it exactly."),
        ({100: 251, 110: 749}, "1 start in 4 finds the best; the worst ends 10% higher."),
        ({100: 996, 185: 4}, "996 of 1,000 starts find the best; the worst ends 85% higher."),
        ({100: 1, 185: 999}, "1 of 1,000 starts finds the best; the worst ends 85% higher."),
        ({100: 3, 150: 7}, "3 of 10 starts find the best; the worst ends 50% higher."),
        ({100: 1000}, "All 1,000 starts find the best."),
        ({100: 2}, "Both starts find the best."),
        ({100: 1}, "The one start finds the best."),
        ({105: 1}, "The one start misses the best; it ends 5% higher."),
        ({105: 20}, "All 20 starts miss the best; each ends 5% higher."),
        ({102: 5, 185: 15}, "All 20 starts miss the best; they end 2% to 85% higher."),
        ({100: 50, OTHER_K: 50},
         "1 start in 2 finds the best; 50 end with more or fewer clusters than 3."),
        ({OTHER_K: 50}, "All 50 starts end with more or fewer clusters than 3."),
    ],
)  # fmt: skip
def test_each_way_to_end_has_its_sentence(counts, sentence):
    assert said(counts) == sentence
    for success in SUCCESSES:
        assert re.fullmatch(r"[^a-z{}]+。", said(counts, success, t=ZH))


def test_the_sentence_follows_the_rule_of_success_and_the_criterion():
    counts = {100: 40, 100.005: 60}
    assert said(counts) == "All 100 starts end within 0.1% of the best; 40 reach it exactly."
    assert said(counts, "exact") == (
        "2 starts in 5 find exactly the best; the worst ends 0.005% higher."
    )
    assert said({100: 80, 185: 20}, "classes") == (
        "4 starts in 5 put one center in each class; the worst ends 85% above the best."
    )
    assert (
        said({100: 80, 185: 20}, t=ZH) == "每 5 次运行约有 4 次找到最好结果；最差的一次高出 85%。"
    )
    assert said({0: 10}, best=0.0) == "All 10 starts find the best."
    assert said({0: 9, 2.5: 1}, best=0.0, algorithm="medians") == (
        "9 of 10 starts find the best; J_L can be 0, but ends as high as 2.5."
    )


def test_a_fraction_is_close_to_the_share_and_never_all_or_none():
    for hits in range(1, 1000):
        sentence = said({100: hits, 200: 1000 - hits})
        some, of = re.match(r"(\d+) (?:starts? in|of) ([\d,]+)", sentence).groups()
        error = abs(1000 * int(some) / int(of.replace(",", "")) - hits)
        assert error <= min(20, hits / 10, (1000 - hits) / 10) + 1e-9, sentence


def test_the_line_says_which_starts_were_made():
    def line(n=150, **query):
        return method(experiment(**query), n, 1000, "near", EN)

    assert "was run from 1,000 random starts. A lower J_c is better" in line()
    assert "A lower J_m is better" in line(algorithm="fuzzy")
    assert "1,000 starts, each drawn by “k-means++”" in line(init="k-means++")
    assert "random starts" in line(init="ward") and "same every time" in line(init="ward")
    assert "another seed gives another start" in line(2001, init="ward")
    assert ["So far" in headline("", "", is_final, EN) for is_final in (0, 1)] == [True, False]


def test_only_a_poor_outcome_is_among_the_warnings():
    target = Target(100, Gauge("batch", 100))
    groups = [group_of(target, value, True) for value in (100.005, 100.4, 101.9, 103)]
    assert groups == ["near", "close", "close", "bad"]
