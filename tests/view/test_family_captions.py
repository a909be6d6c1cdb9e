"""What the family's steps say."""

import numpy as np
import pytest

from cmeans import example, fit
from cmeans.data.examples import Source
from cmeans.text import LANGUAGES, number, words
from cmeans.view.player.captions import Narrator

EIGHT = ((0, 0), (1, 1), (2, 2), (4, 3), (5, 3), (4, 4), (5, 4), (6, 5))


def sentences(history, source, lang="en"):
    narrator = Narrator(history, source.load(), words(lang), "random")
    return [narrator.sentence(step, max(step.index - 1, 0)) for step in history]


def test_the_textbook_split_and_a_merge_are_told_with_their_numbers():
    history = fit(EIGHT, 2, "isodata", start_k=1, min_size=1, max_std=1, min_distance=9)
    told = sentences(history, Source("points", points=EIGHT))
    assert "standard deviation of 1, merge closer than 9" in told[0]
    assert "1.996 along x exceeds the threshold of 1," in told[3]
    assert "Cluster 1 merges into 2, because their centers are 4.72 apart" in told[6]
    assert "earlier state" in told[-1]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_event_of_isodata_names_its_threshold(lang):
    seen = set()
    for start_k, max_merges, min_size in [(1, 2, 5), (40, 6, 3), (12, 1, 10), (3, 1, 200)]:
        rules = {"min_size": min_size, "max_std": 0.37, "min_distance": 1.73}
        history = fit(
            example("blobs"), 12, "isodata", start_k=start_k, max_merges=max_merges, **rules
        )
        thresholds = dict(zip(("delete", "split", "merge"), rules.values(), strict=True))
        told = sentences(history, Source(), lang)
        for index in np.flatnonzero(np.isin(history.phases, list(thresholds))):
            phase, count = history.phases[index], abs(history.ks[index] - history.ks[index - 1])
            word = "threshold of" if lang == "en" else "阈值"
            assert f"{word} {number(thresholds[phase])}" in told[index]
            seen.add((phase, "one" if count == 1 else "few" if count <= 4 else "many"))
    assert len(seen) == 9


def test_a_later_stage_keeps_isodata_s_cluster_numbers():
    before = fit(example("blobs"), 3, "isodata", start_k=12, max_iter=1)
    history = before.then("transfer")
    told = sentences(history, Source())
    moves = [step for step in history if step.phase == "move"]
    assert any(step.ids[step.event.source] != step.event.source for step in moves)
    for step in moves:
        source, target = step.ids[[step.event.source, step.event.target]] + 1
        assert f"from cluster {source} to {target}:" in told[step.index]


@pytest.mark.parametrize(
    ("algorithm", "lang", "assign", "update"),
    [
        ("fuzzy", "en", "m = 2", "weighted"),
        ("fuzzy", "zh", "隶属度", "加权均值"),
        ("medians", "en", "city-block", "median"),
        ("medians", "zh", "街区距离", "中位数"),
    ],
)
def test_fuzzy_and_medians_speak_of_their_own_rules(algorithm, lang, assign, update):
    history = fit(example("blobs"), 3, algorithm)
    told = sentences(history, Source(), lang)
    assert assign in told[1]
    assert update in told[2]
    assert number(np.linalg.norm(history[2].centers - history[0].centers, axis=1).max()) in told[2]
