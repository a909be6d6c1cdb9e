"""The worksheet's arithmetic is read back from its TeX, and worked out again."""

import math
import re
from urllib.parse import parse_qsl

import numpy as np
import pytest

from cmeans.engine import ALGORITHMS, PHASES, transfer_costs
from cmeans.experiment import Query, from_query
from cmeans.text import words
from cmeans.view.worksheet import Formulas, Sheet, arithmetic, pseudocode, state
from cmeans.view.worksheet.visits import weigh

RUNS = [
    *(f"data=eight-points&algorithm={algorithm}" for algorithm in ALGORITHMS),
    "data=eight-points&algorithm=medians&center=mean",
    "data=eight-points&algorithm=mixture&covariance=diag&k=2&init=first",
    "data=eight-points&algorithm=mixture&covariance=spherical",
    "data=iris&then=mixture",
    "data=five-points&algorithm=transfer&record_stays=yes",
    "data=five-points&then=transfer_fuzzy_medians",
    "data=eight-points&algorithm=sequential&first_pass=online&record_stays=yes",
    "data=one-dimension&algorithm=transfer&k=1&record_stays=yes",
    "data=points&points=-3_1~-2_-4~0_0~5_-1~6_2~-1_3&algorithm=transfer&init=first",
    "data=points&points=0~14~16~30~31~33&init=centers&centers=0~30~33",
    "data=points&points=0~14~16~30~31~33&init=centers&centers=0~30~33&empty=farthest",
    "data=points&points=0~1~8~9&init=centers&centers=0~50~9&algorithm=transfer",
    "data=twenty-points&algorithm=isodata&k=2&init=random&start_k=1&max_std=1",
    "data=twenty-points&algorithm=isodata&k=3&init=first&start_k=9&min_size=2&min_distance=4",
    "data=watermelon&algorithm=swap&k=5",
    "data=wine&algorithm=transfer&scale=zscore",
    "data=iris&algorithm=fuzzy&m=1.5&max_iter=3",
    "data=grid&algorithm=sequential&max_iter=1",
    "data=grid&algorithm=medians&max_iter=2",
]


def sheets(link, lang="en", picked=None):
    query = Query(dict(parse_qsl(link)))
    experiment = from_query(query)
    assert not query.problems
    dataset = experiment.source.load()
    history = experiment.record(dataset)
    steps = [i for phase in PHASES for i in np.flatnonzero(history.phases == phase)[:4].tolist()]
    return [Sheet.at(dataset, history, step, words(lang), picked) for step in sorted(steps)]


def formulas(sheet):
    return [line for block in arithmetic(sheet) if isinstance(block, Formulas) for line in block]


def tables(sheet):
    return "".join(block for block in arithmetic(sheet) if isinstance(block, str))


def value_of(tex):
    """A side of an equation as a number or a vector, or None if it has symbols or dots."""
    for pattern, python in (
        (r"\\ln (\S+?)(?= |\\big)", r"log(\1)"),
        (r"e\^\{(.*?)\}", r"exp(\1)"),
        (r"\{\\times\}10\^\{(.*?)\}", r"e\1"),
        (r"\(2\\pi\)\^\{(\d+)\}", r"(2*pi)^\1"),
        (r"\\sqrt\{(.*?)\}(?=\}|$)", r"sqrt(\1)"),
        (r"\)\(", ")*("),
        (r"\\lvert(.*?)\\rvert", r"abs(\1)"),
        (
            r"\\frac\{(.*?)\}\{(.*?)\}( \\big\[)?",
            lambda m: f"(({m[1]})/({m[2]}))" + "*[" * bool(m[3]),
        ),
        (r"\\(boxed|[bB]ig|left|right)", ""),
        (r"\{\\times\}|\\times|\\cdot", "*"),
        (r"\(([^()]*,\\,[^()]*)\)", r"V(\1)"),
        (r"\\,", ""),
        (r"\^", "**"),
        (r"[\[{]", "("),
        (r"[]}]", ")"),
    ):
        tex = re.sub(pattern, python, tex)
    if re.fullmatch(r"([-+*/(),.\d V]|abs|log|exp|sqrt|pi|\de)+", tex):
        return eval(tex, {"V": lambda *values: np.array(values), **vars(math)})
    return None


# A neighborhood is counted, with no equation to hold. test_worksheet_aims.py checks the counts.
@pytest.mark.parametrize("link", [link for link in RUNS if "dbscan" not in link])
def test_every_written_equation_holds(link):
    checked = 0
    for sheet in sheets(link, picked=1):
        for line in formulas(sheet):
            values = [value_of(side) for side in re.split(r" = |\\leftarrow", line)]
            known = [value for value in values if value is not None]
            for value in known[1:]:
                assert value == pytest.approx(known[0], rel=5e-3, abs=2e-3), line
                checked += 1
    assert checked


def test_every_phase_lights_a_line_and_has_words_in_both_languages():
    every = [sheet for link in RUNS for lang in ("en", "zh") for sheet in sheets(link, lang)]
    assert {sheet.step.phase for sheet in every} == set(PHASES)
    for sheet in every:
        assert "<mark>" in pseudocode(sheet)
        assert not re.search(r"\b(nan|inf)\b", tables(sheet) + state(sheet) + str(formulas(sheet)))


def test_the_five_points_first_move_as_by_hand():
    sheet = sheets("data=five-points&algorithm=transfer")[3]
    lines = formulas(sheet)
    assert [value_of(line.split(" = ")[-1]) for line in lines[:2]] == [12.5, 6]
    assert lines[-1] == r"J_c \leftarrow 26.5 - (12.5 - 6) = 20"
    assert tables(sheet).count("stays") == 2
    assert re.findall(r"(?<![#\w])[01](?=</)", state(sheet).split("<tbody>")[1]) == list(
        "1" + "00001" + "11110"
    )


@pytest.mark.parametrize("link", [link for link in RUNS if "algorithm=transfer" in link])
def test_rho_agrees_with_the_engine(link):
    for sheet in sheets(link)[3:]:
        X, labels, k = sheet.dataset.X, sheet.before.labels, sheet.history.k
        costs = np.array([weigh(sheet, sample)[0] for sample in sheet.rows])
        assert costs == pytest.approx(transfer_costs(X, labels, k)[sheet.rows])


def test_large_data_shows_the_picked_sample_and_those_that_changed():
    sheet = sheets("n=20000&k=5", picked=12345)[3]
    changed = np.flatnonzero(sheet.before.labels != sheet.step.labels)
    assert sheet.rows[:4] == [12345, *changed[:3]]
    assert len(sheet.rows) == 10
    assert '<tr class="cm-picked"><th scope="row">#12346' in tables(sheet)


def test_timestamps_keep_the_digits_that_tell_them_apart():
    points = "~".join(str(1_700_000_000 + x) for x in (0, 1, 10, 11))
    update = sheets(f"data=points&points={points}&init=rows&rows=1_3")[2]
    assert formulas(update)[0].endswith("= 1700000000.5")


def test_names_stay_text():
    for sheet in sheets("data=points&points=0~1~5&names=<i>$x$_b_c&algorithm=transfer", picked=0):
        assert "&lt;i&gt;$x$" in tables(sheet)
        assert "<i>$" not in tables(sheet) + state(sheet) + str(formulas(sheet))


def test_a_large_fuzzy_run_is_written_out_without_all_its_memberships_at_once():
    for sheet in sheets("n=25000&algorithm=fuzzy&m=3&max_iter=1")[1:3]:
        assert formulas(sheet)
        assert "cm-matrix-U" in state(sheet)
        assert "memberships" not in vars(sheet.step)
        assert sheet.total_weights(3) == pytest.approx((sheet.step.memberships**3).sum(axis=0))
