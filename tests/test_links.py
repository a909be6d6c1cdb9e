import json
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cmeans import InputError
from cmeans.data.examples import EXAMPLES, Source
from cmeans.engine import ALGORITHMS, SETTINGS, STARTS, Partition, Rows
from cmeans.experiment import Experiment, PlannedStage, Query, from_query, to_query, with_example
from cmeans.experiment.link import knob_params
from cmeans.experiment.model import RESTARTABLE

PINNED = json.loads(Path(__file__).with_name("pinned_links.json").read_text("utf-8"))


def read(link):
    query = Query(dict(parse_qsl(link, keep_blank_values=True)))
    return from_query(query), query.problems


@pytest.mark.parametrize("pin", PINNED, ids=lambda pin: pin["link"][4:60])
def test_a_released_link_gives_the_run_it_always_gave(pin):
    """These links are in people's slides. Never edit a pin: a change needs a new link version."""
    experiment, problems = read(pin["link"])
    history = experiment.record(experiment.source.load())
    assert problems == []
    assert (len(history), history[-1].sizes.tolist()) == (pin["steps"], pin["sizes"])
    assert (history[1].jc, history.jc) == pytest.approx((pin["first_jc"], pin["jc"]), rel=1e-9)


def test_the_pins_cover_every_example_algorithm_and_start():
    pinned = [read(pin["link"])[0] for pin in PINNED]
    assert {e.source.name for e in pinned} == EXAMPLES.keys() - {"upload"}
    assert {e.algorithm for e in pinned} == ALGORITHMS.keys()
    assert {e.start_name for e in pinned} == {*STARTS, "centers", "rows", "groups"}


numbers = st.floats(-1e30, 1e30)
matrices = st.lists(st.tuples(numbers, numbers), min_size=1, max_size=4).map(tuple)
starts = st.one_of(
    st.sampled_from(list(STARTS)),
    matrices,
    st.lists(st.integers(0, 99), min_size=1, max_size=4).map(lambda rows: Rows(tuple(rows))),
    st.lists(st.integers(0, 2), min_size=1, max_size=9).map(lambda of: Partition(tuple(of))),
)
stages = partial(
    st.builds,
    PlannedStage.of,
    eps=st.none() | st.floats(1e-30, 1e9),
    linkage=st.sampled_from(SETTINGS["linkage"].choices),
    tol=st.none() | st.floats(0, 10),
    max_iter=st.integers(1, 999),
    order=st.sampled_from(SETTINGS["order"].choices),
    record_stays=st.booleans(),
)
names = st.lists(st.text(min_size=1, max_size=5), max_size=3).map(tuple)
sources = st.builds(Source, st.just("points"), points=matrices, names=names) | st.builds(
    Source,
    st.sampled_from(["gaussians-3d", "moons"]),
    st.integers(3, 999),
    outliers=st.integers(0, 9),
    sample=st.integers(0, 9),
)


@given(
    sources,
    st.integers(1, 9),
    st.lists(stages(st.sampled_from(RESTARTABLE)), min_size=1, max_size=3)
    | st.tuples(stages(st.sampled_from(list(ALGORITHMS)))),
    starts,
    st.integers(0, 2**50),
)
def test_a_link_restores_its_experiment_exactly(source, k, stages, init, seed):
    experiment = Experiment(source, k, tuple(stages), init, seed, run=seed % 7)
    assert read(urlencode(to_query(experiment))) == (experiment, [])


PARAMS = [
    "v",
    "k",
    "algorithm",
    "init",
    "seed",
    "run",
    "then",
    "centers",
    "rows",
    "groups",
    "scale",
    "sample",
]
junk = st.text(max_size=8) | st.sampled_from(
    ["nan", "inf", "-1", "1e999", "9" * 5000, "1_2~3", "rows"]
)


@given(
    st.sampled_from(list(EXAMPLES)),
    st.dictionaries(st.sampled_from([*PARAMS, *knob_params(), *SETTINGS]), junk),
)
def test_any_query_reads_to_an_experiment_whose_own_link_is_clean(data, given):
    experiment = from_query(Query({"data": data, **given}))
    assert read(urlencode(to_query(experiment))) == (experiment, [])


@pytest.mark.parametrize(
    "bad",
    ["k=0", "k=101", "k=2.5", "k=1_0", "n=100001", "max_iter=1001", "tol=-1", "spread=nan", "v=2",
     "seed=-1", "algorithm=kmeans", "gaussians=5_0_0_1_2_2_1", "then=" + "_".join(["batch"] * 8),
     "then=dbscan", "then=mixture_hierarchical", "sample=-1"],
)  # fmt: skip
def test_a_bad_value_is_reported_and_replaced_by_its_default(bad):
    experiment, [problem] = read(bad)
    assert experiment == read("")[0]
    assert problem.values["name"] == bad.split("=")[0]


def test_a_preset_comes_and_goes_with_its_data_and_own_choices_stay():
    preset = read("data=gaussians-3d&empty=farthest&init=first")[0]
    assert (preset.k, preset.settings["tol"], preset.settings["max_iter"]) == (4, 0.001, 20)
    assert with_example(preset, "iris") == read("data=iris&empty=farthest&init=first")[0]
    assert read("data=gaussians-3d&tol=off")[0].settings["tol"] is None


def test_the_seed_sets_the_start_and_not_the_data():
    first, second = read("seed=1")[0], read("seed=2")[0]
    dataset = first.source.load()
    np.testing.assert_array_equal(dataset.X, second.source.load().X)
    assert first.record(dataset)[0].centers.tolist() != second.record(dataset)[0].centers.tolist()


@pytest.mark.parametrize("link", ["data=grid", "clusters=30", "data=gaussians-3d&then=transfer"])
def test_defaults_and_presets_keep_within_limits_that_a_host_has_lowered(link, monkeypatch):
    monkeypatch.setenv("CMEANS_MAX_K", "10")
    monkeypatch.setenv("CMEANS_MAX_ITER", "15")
    experiment, problems = read(link)
    assert (problems, experiment.k <= 10) == ([], True)
    assert {stage.settings["max_iter"] for stage in experiment.stages} == {15}
    assert read(urlencode(to_query(experiment))) == (experiment, [])


@pytest.mark.parametrize("stays", ["algorithm=transfer&", "then=sequential&2."])
def test_a_step_for_every_visit_is_refused_on_large_data(stays):
    experiment = read(f"n=2001&{stays}record_stays=yes")[0]
    with pytest.raises(InputError, match="at most 2,000 samples"):
        experiment.record(experiment.source.load())


def test_k_and_the_start_outlast_an_algorithm_that_has_neither():
    first = read("data=iris&k=4&init=rows&rows=1_2_3_4&seed=5&run=2")[0]
    visit = read(urlencode(to_query(first.using("dbscan"))))[0]
    assert visit.using("batch") == first
    assert visit.essence == read("algorithm=dbscan")[0].essence


def test_nothing_goes_on_from_an_algorithm_without_centers():
    experiment, [problem] = read("algorithm=dbscan&then=batch")
    assert (len(experiment.stages), problem.values["name"]) == (1, "then")


def test_a_typed_length_goes_with_its_data_and_scale():
    typed = read("data=moons&algorithm=dbscan&eps=0.4&min_samples=7")[0]

    def after(**knobs):
        return typed.restarted_with(source=replace(typed.source, **knobs)).settings

    assert with_example(typed, "rings").settings == {"eps": None, "min_samples": 7}
    assert after(scale="zscore") == {"eps": None, "min_samples": 7}
    assert after(data_seed=1, n=500) == typed.settings


@pytest.mark.parametrize("data", ["rings", "moons"])
def test_dbscan_as_it_comes_finds_the_built_in_shapes(data):
    experiment = read(f"data={data}")[0].using("dbscan")
    dataset = experiment.source.load()
    assert experiment.record(dataset).labels.tolist() == dataset.classes.tolist()


def test_past_the_hosts_limit_a_sample_is_merged(monkeypatch):
    monkeypatch.setenv("CMEANS_MAX_MERGED", "100")
    whole = read("data=wine&scale=zscore&algorithm=hierarchical")[0]
    with pytest.raises(InputError, match="at most 100 here, and this data has 178"):
        whole.record(whole.source.load())
    part = read(urlencode(to_query(whole)) + "&sample=100")[0]
    dataset = part.source.load()
    assert (len(set(dataset.rows)), dataset.sampled_from) == (100, 178)
    assert dataset.X.tolist() == whole.source.load().X[dataset.rows].tolist()
    assert len(part.record(dataset)) == 100 - 3 + 1
