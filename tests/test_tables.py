"""Each row of the tables of algorithms and starts has all that the app needs to show it.

A failure lists what is missing, and the file in which it belongs.
"""

import sys
from dataclasses import replace
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from cmeans.data.examples import Source
from cmeans.engine import ALGORITHMS, SETTINGS, START_METHODS, STARTS, Setting, fit, restarts
from cmeans.engine.settings import Slider
from cmeans.experiment import Experiment, PlannedStage
from cmeans.text import LANGUAGES, InputError, catalog, words
from cmeans.view.export.tables import steps_frame
from cmeans.view.markup import text
from cmeans.view.player.spec import ShownRun, player
from cmeans.view.projection import project
from cmeans.view.result.pieces import pieces
from cmeans.view.worksheet import Sheet, algorithms, arithmetic, pseudocode, state
from cmeans.view.worksheet.algorithms import explanation_of
from cmeans.view.worksheet.explanation import ASSIGN, UPDATE
from cmeans.view.worksheet.metrics import METRICS
from tests import keys as key_search

ROOT = Path(__file__).parents[1]
SOURCE = Source("watermelon")
DATASET = SOURCE.load()
TABLE, START_TABLE = "cmeans/engine/table.py", "cmeans/engine/starts/table.py"
# Wherever a criterion is named or explained.
CRITERION_KEYS = (
    "player.criterion",
    "player.glossary",
    "result.name",
    "starts.term",
    "starts.meaning.best",
)


def worksheet_file(row):
    return f"cmeans/view/worksheet/algorithms/{row.name}.py"


def words_file(row, lang):
    return f"cmeans/text/{lang}/algorithms/{row.name}.toml"


def runs_of(row):
    """With the defaults, with each choice of each setting, and from few and many centers."""
    variants = [{}]
    for name in row.settings:
        choices = [True] if SETTINGS[name].kind is bool else SETTINGS[name].choices
        variants += [{name: choice} for choice in choices]
    if not row.has_k:  # no cluster, several, and a cluster for each sample
        variants += [{"eps": 0.01}, {"eps": 0.11}, {"eps": 0.001, "min_samples": 1}]
    if row.start_size:
        variants += [{row.start_size: 1}, {row.start_size: 12}]
    for settings, k in product(variants, (2, 5)):
        experiment = Experiment(SOURCE, k, (PlannedStage.of(row.name, **settings),))
        yield experiment, experiment.record(DATASET)


def sheets_of(history, t):
    """At the first step of each phase, and at the end."""
    _, firsts = np.unique(history.phases, return_index=True)
    return [Sheet.at(DATASET, history, step, t) for step in (*firsts, len(history) - 1)]


def faults_of_row(row):
    if row.metric not in METRICS:
        yield f"cmeans/view/worksheet/metrics.py lacks the metric {row.metric}"
    for name in {row.start_size, *row.sliders, *row.criterion_settings} - {None, *row.settings}:
        yield f"{TABLE}: {row.name} refers to {name}, which is not among its settings"
    histories = [history for _, history in runs_of(row)]
    recorded = {phase for history in histories for phase in history.phases[1:].tolist()}
    for phase in sorted(recorded - set(row.phases)):
        yield f"{TABLE}: {row.name} records the phase {phase}, which its row lacks"
    if not row.changes_k and any(np.ptp(history.ks) for history in histories):
        yield f"{TABLE}: {row.name} changes the number of clusters, so it needs changes_k"
    k, init = 5 if row.has_k else None, "first" if row.has_start else None
    curves = {fit(DATASET.X, k, row.name, init, seed).jcs.tobytes() for seed in range(4)}
    if not row.uses_seed and len(curves) > 1:
        yield f"{TABLE}: the seed changes a run of {row.name}, so it needs uses_seed"
    for name in row.sliders.keys() & row.settings.keys():
        if not is_sound(row.sliders[name], SETTINGS[name], row.settings[name]):
            yield f"{TABLE}: the slider of {name} must keep to allowed values, and meet its default"
    if row.has_start and not all(labels_give_criterion(row, k) for k in (2, 3, 5)):
        yield f"{TABLE}: runs of {row.name} end with the same labels but another {row.criterion}"


def is_sound(slider, setting, default):
    try:
        for value in (slider.low, slider.low + slider.step, slider.high):
            setting.check(value)
    except InputError:
        return False
    steps = (np.array([default, slider.high]) - slider.low) / slider.step
    return slider.low <= default <= slider.high and np.allclose(steps, steps.round())


def labels_give_criterion(row, k):
    """Starts makes a card of each partition, but counts its successes by the criterion."""
    runs = restarts(DATASET.X, k, 20, row.name)
    ends = (runs.criterion[runs.converged & (runs.partition == key)] for key in runs.partition)
    gaps = (row.excess(values.max(), values.min(), DATASET.n) for values in ends if len(values))
    return all(gap <= row.rounding for gap in gaps)


def keys_in_worksheet(row):
    """Those that its file spells out. test_keys.py also follows those that it puts together."""
    path = ROOT / worksheet_file(row)
    code = path.read_text("utf-8") if path.exists() else ""
    found = key_search.Source(code).keys({"captions", "worksheet"})
    return sorted(key for key in found if key_search.HOLE not in key)


def faults_of_words(row, lang):
    t = words(lang).about(row.name)
    keys = [f"settings.algorithm.{row.name}", f"settings.known_as.{row.name}"]
    for name, default in row.settings.items():
        keys += [f"settings.setting.{name}", *[f"settings.unset.{name}"] * (default is None)]
        keys += [f"settings.choice.{name}.{choice}" for choice in SETTINGS[name].choices]
    keys.append(f"player.symbol.{row.criterion}")
    symbol = catalog("en").get(keys[-1], "<its symbol>")
    keys += [f"{key}.{symbol}" for key in CRITERION_KEYS]
    yield from (f"{words_file(row, lang)} lacks {key}" for key in keys if key not in t)
    topics = ("captions.phase", "captions.next", "downloads.phases")
    of_phases = [f"{topic}.{phase}" for phase in row.phases for topic in topics]
    for key in (*of_phases, *keys_in_worksheet(row)):
        if key not in t:
            yield f"{words_file(row, lang)} lacks {row.name}.{key}"
    if row.metric in METRICS and f"worksheet.distance.{row.metric}" not in t:
        yield f"cmeans/text/{lang}/worksheet.toml lacks distance.{row.metric}"


def faults_of_worksheet(row):
    try:
        explanation = explanation_of(row.name)
    except (ModuleNotFoundError, AttributeError) as error:
        yield f"{worksheet_file(row)} must define EXPLANATION ({error})"
        return
    for phase in ("start", *row.phases):
        if phase not in explanation.phases:
            yield f"{worksheet_file(row)} lacks a caption and a writer for the phase {phase}"
    runs = list(runs_of(row))
    for (_, history), lang in product(runs, LANGUAGES):
        for sheet in sheets_of(history, words(lang)):
            lines = explanation.pseudocode(sheet)
            if not any(lines.values()):
                yield f"{worksheet_file(row)}: no line of pseudocode is lit at {sheet.step.phase}"
            for key in (f"worksheet.code.{line}" for line in lines):
                if key not in sheet.t:
                    yield f"{words_file(row, lang)} lacks {row.name}.{key}"
    for _, history in runs:
        for step in history:
            if step.phase in explanation.phases:
                yield from faults_of_borrowing(row, explanation.phases[step.phase], step)


def faults_of_borrowing(row, phase, step):
    """The shared phases show means and nearest centers, whatever the rule really did."""
    X, labels, centers = DATASET.X, step.labels, step.centers
    if phase.writer is ASSIGN.writer and row.metric in METRICS:
        distances = METRICS[row.metric].measure(X[:, None] - centers)
        if not np.allclose(distances[range(len(X)), labels], distances.min(axis=1)):
            yield f"{worksheet_file(row)}: ASSIGN shows nearest centers, so write your own"
    if phase.writer is not UPDATE.writer and phase.caption is not UPDATE.caption:
        return
    if all(np.allclose(centers[j], X[labels == j].mean(axis=0)) for j in np.unique(labels)):
        return
    if phase.writer is UPDATE.writer:
        yield f"{worksheet_file(row)}: UPDATE shows plain means, so write your own"
    for lang, how in product(LANGUAGES, ("moved", "still")):
        key = f"{row.name}.captions.update.{how}"
        if phase.caption is UPDATE.caption and key not in words(lang):
            yield f"{words_file(row, lang)} lacks {key}, as its centers are not plain means"


def faults_of_algorithm(row):
    faults = [*faults_of_row(row), *faults_of_worksheet(row)]
    faults += [fault for lang in LANGUAGES for fault in faults_of_words(row, lang)]
    return list(dict.fromkeys(faults))


def faults_of_start(row):
    faults = []
    captions = [row.name, *[f"{row.name}_sampled"] * (0 < row.seeded_above < np.inf)]
    entries = [("settings", row.name), *(("captions", name) for name in captions)]
    for lang, (topic, name) in product(LANGUAGES, entries):
        if f"{topic}.start.{name}" not in words(lang):
            faults.append(f"cmeans/text/{lang}/{topic}.toml lacks start.{name}")
    if faults:
        return faults
    starts = {fit(DATASET.X, 3, init=row.name, seed=seed)[0].centers.tobytes() for seed in range(4)}
    if (len(starts) > 1) != row.is_seeded(DATASET.n):
        faults.append(f"{START_TABLE}: seeded_above is wrong for {row.name}")
    return faults


@pytest.mark.parametrize("name", ALGORITHMS)
def test_an_algorithm_lacks_nothing(name):
    faults = faults_of_algorithm(ALGORITHMS[name])
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("name", sorted({*START_METHODS, *STARTS}))
def test_a_start_lacks_nothing(name):
    assert name in START_METHODS, f"{START_TABLE} lacks a row for {name}"
    faults = faults_of_start(START_METHODS[name])
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("name", ALGORITHMS)
def test_an_algorithm_can_be_played_worked_out_and_downloaded(name, lang):
    t, projection = words(lang), project(DATASET, ())
    for experiment, history in runs_of(ALGORITHMS[name]):
        spec = player(DATASET, projection, [ShownRun(experiment, history)], t)
        frames = spec["runs"][0]["frames"]
        assert all(frame["title"] and frame["text"] and frame["next"] for frame in frames)
        assert all(arithmetic(s) and pseudocode(s) and state(s) for s in sheets_of(history, t))
        assert steps_frame(t, history)[t("downloads.phase")].notna().all()
        symbol = t(f"player.symbol.{ALGORITHMS[name].criterion}")
        assert frames[-1]["score"].startswith(symbol)
        assert text(symbol) in pieces(DATASET, history, t).figures


def test_an_incomplete_algorithm_is_told_what_it_lacks(monkeypatch):
    draft = replace(ALGORITHMS["isodata"], name="draft", criterion="jx", metric="cosine")
    draft = replace(draft, phases=("assign", "update", "split", "merge"), changes_k=False)
    monkeypatch.setitem(ALGORITHMS, "draft", draft)
    assert set(faults_of_algorithm(draft)) >= {
        "cmeans/view/worksheet/metrics.py lacks the metric cosine",
        "cmeans/engine/table.py: draft records the phase delete, which its row lacks",
        "cmeans/engine/table.py: draft changes the number of clusters, so it needs changes_k",
        "cmeans/view/worksheet/algorithms/draft.py must define EXPLANATION"
        " (No module named 'cmeans.view.worksheet.algorithms.draft')",
        "cmeans/text/en/algorithms/draft.toml lacks settings.algorithm.draft",
        "cmeans/text/zh/algorithms/draft.toml lacks player.symbol.jx",
        "cmeans/text/zh/algorithms/draft.toml lacks result.name.<its symbol>",
        "cmeans/text/zh/algorithms/draft.toml lacks draft.captions.next.split",
    }


@pytest.fixture
def add_copy(monkeypatch):
    """Adds the row "copy", which has no words, with the worksheet of another algorithm."""

    def add(name, explained_as, **changes):
        monkeypatch.setitem(ALGORITHMS, "copy", replace(ALGORITHMS[name], name="copy", **changes))
        borrowed = SimpleNamespace(EXPLANATION=explanation_of(explained_as))
        monkeypatch.setitem(sys.modules, f"{algorithms.__name__}.copy", borrowed)
        return ALGORITHMS["copy"]

    yield add
    explanation_of.cache_clear()


def test_an_incomplete_worksheet_is_told_what_it_lacks(add_copy):
    copy = add_copy("isodata", explained_as="medians")
    assert set(faults_of_worksheet(copy)) >= {
        f"{worksheet_file(copy)} lacks a caption and a writer for the phase split",
        f"{worksheet_file(copy)}: no line of pseudocode is lit at split",
        "cmeans/text/en/algorithms/copy.toml lacks copy.worksheet.code.median",
    }


def test_borrowed_arithmetic_that_is_not_the_rule_s_is_found(add_copy):
    copy = add_copy("medians", explained_as="batch", metric="euclidean")
    assert set(faults_of_worksheet(copy)) >= {
        f"{worksheet_file(copy)}: ASSIGN shows nearest centers, so write your own",
        f"{worksheet_file(copy)}: UPDATE shows plain means, so write your own",
        f"{words_file(copy, 'zh')} lacks copy.captions.update.still,"
        " as its centers are not plain means",
    }


def test_the_words_that_a_worksheet_names_are_looked_for():
    assert {"captions.delete.spared", "worksheet.merge"} < {
        *keys_in_worksheet(ALGORITHMS["isodata"])
    }


def test_labels_that_do_not_give_the_criterion_are_found(add_copy):
    def assign_once(stage):
        labels = np.square(stage.X[:, None] - stage.centers).sum(axis=2).argmin(axis=1)
        stage.record("assign", 1, labels=labels)
        return "converged", 1

    copy = add_copy("batch", explained_as="batch", rule=assign_once)
    fault = f"{TABLE}: runs of copy end with the same labels but another jc"
    assert list(faults_of_row(copy)) == [fault]


@pytest.mark.parametrize(
    "slider", [Slider(0, 0.6, 0.05), Slider(0, 0.5, 0.1), Slider(0.3, 0.5, 0.05)]
)
def test_a_slider_that_passes_the_bound_or_misses_the_default_is_found(slider):
    share = Setting("share", float, high=0.5)
    assert is_sound(Slider(0, 0.5, 0.05), share, 0.25)
    assert not is_sound(slider, share, 0.25)


def test_an_incomplete_start_is_told_what_it_lacks():
    assert set(
        faults_of_start(replace(START_METHODS["first"], name="draft", seeded_above=100))
    ) >= {
        "cmeans/text/en/settings.toml lacks start.draft",
        "cmeans/text/zh/captions.toml lacks start.draft_sampled",
    }
    assert faults_of_start(replace(START_METHODS["first"], seeded_above=0)) == [
        "cmeans/engine/starts/table.py: seeded_above is wrong for first"
    ]
