"""Exercises against the textbooks' answers, and against a student who works in fractions."""

import hashlib
import html
import json
import math
import random
import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pytest

from cmeans.analysis.exercises import TEXTBOOK, Answer, Assignment, from_run, from_table, mark
from cmeans.analysis.exercises.marking import NOBODY
from cmeans.analysis.exercises.typed import judge, readings
from cmeans.data.dataset import Dataset
from cmeans.data.reading import read
from cmeans.data.selection import select
from cmeans.experiment import Query, from_query
from cmeans.experiment.params import spell
from cmeans.text import LANGUAGES, InputError, words
from cmeans.view.exercises import form, hand_in, picture, statement

BOOKS = json.loads((Path(__file__).parents[1] / "answers/exercises.json").read_text("utf-8"))
BOOKS = {book["name"]: book for book in BOOKS}
t = words("en")
SWEPT = 40  # fresh exercises


def linked(link):
    query = Query(dict(parse_qsl(link)))
    assignment = Assignment.read(query)
    assert not query.problems
    return assignment


def fractions(X):
    return np.array([[Fraction(str(value)) for value in row] for row in np.asarray(X).tolist()])


def least(values):
    """The index of the least value, which must be the only one."""
    assert values.count(min(values)) == 1
    return values.index(min(values))


def nearest(X, centers):
    return np.array([least([sum((x - z) ** 2) for z in centers]) for x in X])


def means(X, labels, k):
    return [X[labels == j].sum(axis=0) / int((labels == j).sum()) for j in range(k)]


def rounds_by_hand(X, centers, write=str):
    labels = None
    while not np.array_equal(labels, labels := nearest(X, centers)):
        centers = means(X, labels, len(centers))
        yield Answer(tuple(labels.tolist()), tuple(write(value) for z in centers for value in z))
    yield Answer(tuple(labels.tolist()), ("",) * X.shape[1] * len(centers))


def weights(X, labels, k, i):
    """The factor and the mean of each cluster, for sample i."""
    sizes = np.bincount(labels).tolist()
    factors = [Fraction(n, n - 1 if j == labels[i] else n + 1) for j, n in enumerate(sizes)]
    return list(zip(factors, means(X, labels, k), strict=True))


def rho(x, factor, z):
    return factor * sum((x - z) ** 2)


def moves_by_hand(X, labels, k, write=str, work=rho):
    labels, quiet, i, start = np.array(labels), 0, 0, list(labels)

    def costs(i, work=rho):
        return [work(X[i], *pair) for pair in weights(X, labels, k, i)]

    while quiet < len(X):
        quiet += 1
        if (labels == labels[i]).sum() > 1 and (target := least(costs(i))) != labels[i]:
            yield Answer((), tuple(map(write, costs(i, work))), i, target)
            labels[i], quiet = target, 0
        i = (i + 1) % len(X)
    yield Answer((), ("",) * k, NOBODY)
    for j in np.flatnonzero(np.bincount(labels) > 1) if labels.tolist() == start else ():
        members = np.flatnonzero(labels == j)
        closest = min(members, key=lambda i: sorted(costs(i))[1] - costs(i)[j])
        yield Answer((), tuple(map(write, costs(closest, work))))


def shorten(value, places, cut):
    """As at school, in exact arithmetic. `places` of None leaves the value whole."""
    if places is None:
        return value
    size = math.floor(abs(value) * 10**places + (0 if cut else Fraction(1, 2)))
    return Fraction(size if value > 0 else -size, 10**places)


def pencil(rng, places=2):
    """A student's habits: how results are written, and how ρ is worked. Squares keep `places`."""
    center, factor, square = (rng.choice([None, p, p, p + 1]) for p in (2, 2, places))
    cuts, places = [rng.random() < 0.5 for _ in range(4)], rng.choice([places, places + 1])

    def work(x, f, z):
        gaps = (a - shorten(b, center, cuts[0]) for a, b in zip(x, z, strict=True))
        return shorten(f, factor, cuts[1]) * sum(shorten(gap**2, square, cuts[2]) for gap in gaps)

    return lambda value: f"{float(shorten(value, places, cuts[3])):g}", work


def pasted(text, start, method="batch"):
    table = read(text.encode())
    return from_table(select(table), start, method, table)


def through_link(assignment):
    options = {name: spell(value) for name, value in assignment.options.items() if value}
    return linked(urlencode(options))


def last_mark(link, *answers):
    result = mark(linked(link).make(), answers).tries[-1][2]
    return result.status, result.place, " ".join(result.lines)


@pytest.mark.parametrize("name", BOOKS)
@pytest.mark.parametrize("write", [str, lambda value: f"{float(value):.3f}"])
def test_the_books_answers_solve_their_exercises(name, write):
    book, exercise = BOOKS[name], Assignment(name).make()
    X = fractions(book["X"])
    assert exercise.dataset.X.tolist() == book["X"]
    assert book["credit"].lower() in statement(Assignment(name), exercise, t).lower()
    answers = list(rounds_by_hand(X, X[book["start_rows"]], write))
    assert [list(a.labels) for a in answers] == [step["labels"] for step in book["batch"][::2]]
    marked = mark(exercise, answers)
    assert (marked.solved, marked.mistakes) == (True, 0)

    moves = list(moves_by_hand(X, answers[-1].labels, exercise.k, write))
    expected = [(move["sample"], move["target"]) for move in book["then_transfer"]]
    assert [(move.sample, move.target) for move in moves if move.target is not None] == expected
    marked = mark(Assignment(name, "transfer").make(), moves)
    assert (marked.solved, marked.mistakes) == (True, 0)


def test_the_notes_tell_the_truth():
    assert TEXTBOOK.keys() == BOOKS.keys()
    assert [len(Assignment(f"watermelon-{n}").make().questions) for n in (27, 24)] == [2, 5]
    for note, method in (("batch", "transfer"), ("transfer", "batch")):
        jc = Assignment("five-points", method).make().history.jc
        assert t.show(jc) in t(f"exercises.after.five-points.{note}")
    line = Assignment("one-dimension").make().dataset
    assert "ties, at x5" in from_table(line, "x1 x2", "batch").make().notes[0]
    assert line.X[[0, 1, 4], 0].tolist() == [2, 4, 3]


@pytest.mark.parametrize("seed", range(40))
def test_fresh_exercises_are_small_and_free_of_ties(seed):
    for method in ("batch", "transfer"):
        exercise = Assignment("fresh", method, seed).make()
        X, k = fractions(exercise.dataset.X), exercise.k
        assert set(X.ravel()) <= set(range(10))
        answers = rounds_by_hand(X, X[:k])
        if method == "transfer":
            answers = moves_by_hand(X, nearest(X, X[:k]), k)
        marked = mark(exercise, list(answers))
        assert (marked.solved, marked.mistakes, marked.position in (3, 4)) == (True, 0, True)


@pytest.mark.parametrize(
    ("link", "X", "jc"),
    [
        ("v=1&exercise=fresh&ex_method=batch&ex_seed=1",
         [[1, 2], [3, 2], [5, 8], [7, 6], [4, 6], [8, 8], [9, 5]], 26.4),
        ("v=1&exercise=fresh&ex_method=batch&ex_seed=3",
         [[2, 7], [7, 3], [9, 1], [8, 9], [9, 6], [3, 7], [1, 4], [6, 5], [7, 0]], 86 / 3),
        ("v=1&exercise=fresh&ex_method=transfer&ex_seed=2026",
         [[5, 7], [4, 9], [3, 4], [1, 0], [1, 7], [9, 4]], 54),
        ("v=1&exercise=own&ex_method=batch&ex_points=1_1~2_1~4_3~5_4&ex_names=A_B_C_D&ex_rows=1_2",
         [[1, 1], [2, 1], [4, 3], [5, 4]], 1.5),
        ("v=1&exercise=own&ex_method=transfer&ex_points=0~2~3~10&ex_centers=0~2.5",
         [[0], [2], [3], [10]], 14 / 3),
    ],
)  # fmt: skip
def test_published_links_keep_their_exercises(link, X, jc):
    assignment = linked(link)
    assert assignment.make().dataset.X.tolist() == X
    assert assignment.make().history.jc == pytest.approx(jc)
    written = {name: spell(value) for name, value in assignment.options.items() if value}
    assert {"v": "1", **written} == dict(parse_qsl(link))


def test_the_first_hundred_fresh_exercises_never_change():
    made = (Assignment("fresh", m, s).make() for m in ("batch", "transfer") for s in range(100))
    text = repr([(exercise.k, exercise.dataset.X.tolist()) for exercise in made])
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "4c2b450a586d9950"


def test_each_round_may_number_the_clusters_its_own_way():
    X = fractions(BOOKS["eight-points"]["X"])
    orders, answers = list(permutations(range(3)))[2:], []
    for order, answer in zip(orders, rounds_by_hand(X, X[[0, 3, 6]]), strict=True):
        values = np.reshape(answer.values, (3, 2))[np.argsort(order)].ravel().tolist()
        answers.append(Answer(tuple(order[j] for j in answer.labels), tuple(values)))
    marked = mark(Assignment("eight-points").make(), answers)
    assert marked.solved
    assert [answer for _, answer, _ in marked.tries] == list(rounds_by_hand(X, X[[0, 3, 6]]))


@pytest.mark.parametrize(
    ("labels", "values", "in_form"),
    [
        ((1, 0, 0, 0, 0), "1 1 1 1", (1, 0, 0, 0, 0)),
        ((1, 0, 0, 0, 1), "9 0 2.5 2", (0, 1, 1, 1, 0)),
    ],
)
def test_the_feedback_and_the_box_of_centers_share_their_numbers(labels, values, in_form):
    marked = mark(Assignment().make(), [Answer(labels, tuple(values.split()))])
    spec = form(Assignment(), marked, t)
    assert spec["question"]["given"] == ["Center 1: (0, 2)", "Center 2: (0, 0)"]
    assert spec["mark"]["answer"]["labels"] == list(in_form)
    said = " ".join(spec["mark"]["lines"])
    if labels == in_form:
        assert "center 1 at (0, 2)" in said
    else:
        assert "center 2 is not" in said
        assert "numbered the clusters another way" in said
        assert spec["mark"]["answer"]["values"] == ["2.5", "2", "9", "0"]


def test_the_picture_the_solution_and_the_record_share_their_numbers():
    exercise = Assignment().make()
    marked = mark(exercise, [Answer((1, 0, 0, 0, 1), ("2", "0", "2.5", "2"))])
    assert exercise.history[2].centers.tolist() == [[2.5, 2], [2, 0]]
    assert form(Assignment(), marked, t)["question"]["given"][0] == "Center 1: (2.5, 2)"
    rings = picture(marked, t)["data"][1]
    assert (rings["x"], rings["marker"]["color"]) == ([2.5, 2], ["@cluster0", "@cluster1"])
    assert "Cluster 1: x1, x5; center (2.5, 2)" in hand_in(Assignment(), marked, None, "", t)


@pytest.mark.parametrize(
    ("points", "values", "status"),
    [
        ("120_0.35~150_0.45~900_0.8~1000_0.9", "135 0 950 0", "wrong"),
        ("120_0.35~150_0.45~900_0.8~1000_0.9", "135 0.4 950 1", "wrong"),
        ("120_0.35~150_0.45~900_0.8~1000_0.9", "135 0.35 950 0.85", "wrong"),
        ("120_0.35~150_0.45~900_0.8~1000_0.9", "135 0.4 950 0.9", "unfinished"),
        ("120_0.35~150_0.45~900_0.8~1000_0.9", "135 0.4 950 0.85", "right"),
        ("120_0.35~151_0.45~900_0.8~1000_0.9", "136 0.40 950 17/20", "right"),
        ("120_0.35~150_0.35~900_0.35~1000_0.35", "135 0 950 0", "wrong"),  # a constant column
        ("0.35~0.45~900~1000", "0 950", "wrong"),  # small and large in one column
        ("0.35~0.45~900~1000", "0.4 950", "right"),
        ("0.001_5~0.003_6~0.007_50~0.009_60", "0 5.5 0.008 55", "wrong"),
    ],
)
def test_each_column_has_its_own_tolerance(points, values, status):
    answer = Answer((0, 0, 1, 1), tuple(values.split()))
    assert last_mark(f"exercise=own&ex_rows=1_3&ex_points={points}", answer)[0] == status


def test_each_rho_has_its_own_tolerance():
    link = "exercise=own&ex_method=transfer&ex_points=0~100~100.5~101.5&ex_centers=99.9~100.2"
    # Leaving saves 2 × 50², and joining costs 2/3 × 1².
    marks = [last_mark(link, Answer((), ("5000", go), 1, 1))[0] for go in ("0.67", "0", "1")]
    assert marks == ["right", "wrong", "wrong"]


@pytest.mark.parametrize(("seed", "typed"), [(27, "0.84"), (24, "6.79")])
def test_a_rho_from_a_rounded_factor_or_a_cut_center_is_right(seed, typed):
    exercise = Assignment("fresh", "transfer", seed).make()
    X, k = fractions(exercise.dataset.X), exercise.k

    def write(value):
        return typed if abs(value - Fraction(typed)) < 0.01 * value else str(value)

    answers = list(moves_by_hand(X, nearest(X, X[:k]), k, write))
    assert any(typed in answer.values for answer in answers)
    assert mark(exercise, answers).solved


@pytest.mark.parametrize("method", ["batch", "transfer"])
def test_honest_rounding_is_always_right(method):
    rng = random.Random(0)
    for assignment in [
        *(Assignment("fresh", method, seed) for seed in range(SWEPT)),
        *(Assignment(name, method) for name in BOOKS),
    ]:
        exercise = assignment.make()
        X, first = fractions(exercise.dataset.X), exercise.questions[0].before
        for _ in range(3):
            write, work = pencil(rng, 4 if method == "transfer" and X.max() < 1 else 2)
            if method == "batch":
                answers = rounds_by_hand(X, fractions(first.centers), write)
            else:
                answers = moves_by_hand(X, first.labels, exercise.k, write, work)
            marked = mark(exercise, list(answers))
            assert marked.solved, (assignment, marked.tries[marked.position])


def slipped_costs(seed):
    """Each ρ of a fresh exercise with each slip in turn: its name, the numbers, and the mark."""
    exercise = Assignment("fresh", "transfer", seed).make()
    X, k = fractions(exercise.dataset.X), exercise.k
    labels, old = nearest(X, X[:k]), X[:k]
    answers = list(moves_by_hand(X, labels, k))
    for position, answer in enumerate(answers[:-1]):
        x = X[answer.sample]
        for j, (f, z) in enumerate(weights(X, labels, k, answer.sample)):
            n = f.numerator
            slips = {
                "no factor": rho(x, 1, z),
                "other factor": rho(x, Fraction(n, n + 1) if f > 1 else Fraction(n, n - 1 or 1), z),
                "factor upside down": rho(x, 1 / f, z),
                "no square": f * math.sqrt(rho(x, 1, z)),
                "no squares": f * sum(abs(x - z)),
                "stale center": rho(x, f, old[j]),
                "one column": rho(x[:1], f, z[:1]),
            }
            for name, value in slips.items():
                values = (*answer.values[:j], f"{float(value):.2f}", *answer.values[j + 1 :])
                tries = [*answers[:position], replace(answer, values=values)]
                yield name, value, rho(x, f, z), mark(exercise, tries).tries[-1][2]
        old, labels[answer.sample] = means(X, labels, k), answer.target


def test_a_real_slip_in_rho_is_wrong():
    tried = Counter()
    for seed in range(SWEPT):
        for name, value, true, result in slipped_costs(seed):
            # A slip that lands this near the truth cannot be told from rounding.
            if abs(value - true) > 0.02 + 0.01 * true:
                tried[name] += 1
                assert result.status == "wrong", (seed, name, float(value), float(true))
    assert len(tried) == 7
    assert min(tried.values()) > 2 * SWEPT


def test_a_stale_center_in_a_round_is_wrong():
    tried = 0
    for seed in range(SWEPT):
        exercise = Assignment("fresh", "batch", seed).make()
        X = fractions(exercise.dataset.X)
        first, second, *_ = rounds_by_hand(X, X[: exercise.k], lambda v: f"{float(v):.2f}")
        for index, (old, new) in enumerate(zip(first.values, second.values, strict=True)):
            if old != new:
                values = (*second.values[:index], old, *second.values[index + 1 :])
                result = mark(exercise, [first, replace(second, values=values)]).tries[-1][2]
                assert (result.status, result.place) == ("wrong", f"value-{index}")
                tried += 1
    assert tried > 2 * SWEPT


@pytest.mark.parametrize("method", ["batch", "transfer"])
def test_no_exercise_is_solved_without_a_number(method):
    rng = np.random.default_rng(0)
    offered = [Assignment(name, method) for name in TEXTBOOK]
    offered += [Assignment("fresh", method, seed) for seed in range(20)]
    for n in [3, 4, 5, 6, 8] * 12:
        X = np.column_stack([rng.permutation(12)[:n], rng.integers(0, 3, n)]).astype(float)
        start = rng.choice(["1, 2", "(0, 0), (50, 50)", "1, 2, 3" if n > 3 else "2, 3"])
        offered.append(from_table(Dataset(X, ("x", "y")), start, method))
    offered.append(pasted("x,y\n0,0\n0,0\n5,5", "1, 3", method))  # it starts at its end
    for assignment in offered:
        exercise = assignment.make()
        blank = ("",) * exercise.k * (exercise.dataset.d if method == "batch" else 1)
        taps = [
            Answer(tuple(q.after.labels.tolist()), blank, NOBODY if q.mover is None else q.mover)
            for q in exercise.questions
        ]
        assert not mark(exercise, taps).solved, assignment
    with pytest.raises(InputError, match="nothing to work out"):
        pasted("x,y\n0,0\n5,5\n7,1", "1, 2, 3", method)


def test_where_nothing_moves_the_reasons_are_asked_for():
    assignment = linked("v=1&exercise=one-dimension&ex_method=transfer")
    exercise, answers = assignment.make(), [Answer((), ("", ""), NOBODY)]
    assert not form(assignment, mark(exercise, []), t)["question"]["stays"]
    assert (
        "In cluster 1, x4 = 12" in form(assignment, mark(exercise, answers), t)["question"]["ask"]
    )
    # 12 leaves {2, 3, 4, 10, 11, 12} for {20, 25, 30}, and 20 goes the other way.
    answers += [
        Answer((), values) for values in (("25", "126.75"), ("30", "126.75"), ("144.86", "37.5"))
    ]
    marked = mark(exercise, answers)
    assert (marked.solved, marked.mistakes) == (True, 1)
    assert "No transfer improves" in form(assignment, marked, t)["mark"]["lines"][0]
    assert "x4 has ρ = 30, 126.75, and stays." in hand_in(assignment, marked, None, "", t)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [("17/3", "right"), (" 34 / 6 ", "right"), ("５．６７", "right"), ("１７／３", "right"),
     ("5 2/3", "right"), ("5⅔", "right"), ("5,67", "right"), ("5。67", "right"), ("5.7", "right"),
     ("5.66", "right"), ("≈5.667", "right"), ("5,667", "right"), ("5.666666666666667", "right"),
     ("6", "coarse"), ("5.68", "wrong"), ("5.5", "wrong"), ("16/3", "wrong"), ("-5.67", "wrong")],
)  # fmt: skip
def test_numbers_as_students_type_them(text, verdict):
    assert judge(text, [17 / 3], 1) == verdict


def test_signs_and_things_that_are_no_number():
    assert [judge(text, [-7 / 3], 1) for text in ("−2.33", "-2 1/3", "－7/3")] == ["right"] * 3
    assert judge("2.4", [2.5], 1) == "wrong"
    assert not any(map(readings, ["", "1/0", "nan", "1e999", "(1, 2)", "1 2", "1/2/3", "-"]))


@pytest.mark.parametrize(
    ("labels", "values", "status", "place", "says"),
    [
        ((0, 1, 1, 0, 0), "1 1 1 1", "wrong", "sample-3", "x4 belongs in cluster 2, not 1"),
        ((0, 1, 1, 0, 0), "1 1 1 1", "wrong", "sample-3", "(5 − 0)² + (0 − 2)² = 29"),
        ((1, 0, 0, 0, 0), "1 1 1 1", "wrong", "sample-0", "x1 belongs in cluster 1, not 2"),
        ((0, 1, 0, 0, 1), "1 1 1 1", "wrong", "sample-2", "2 later samples"),
        ((0, 1, 1, 1, 0), "2.5 2 3 1", "wrong", "value-2", "(0 + 1 + 5) / 3 = 6 / 3 = 2"),
        ((0, 1, 1, 1, 0), "5 2 2 0", "wrong", "value-0", "is the sum"),
        ((1, 0, 0, 0, 1), "3 0 2.5 2", "wrong", "value-2", "center 2 is not: its x is not 3"),
        ((0, 1, None, 1, 0), "1 1 1 1", "unfinished", "sample-2", "x3 has no cluster"),
        ((0, 1, 1, 1, 0), "2.5 two 2 0", "unfinished", "value-1", "“two” is not a number"),
        ((0, 1, 1, 1, 0), "3 2 2 0", "unfinished", "value-0", "too rough"),
        ((0, 1, 1, 1, 0), "2.5 2 2 ", "unfinished", "value-3", "fill in"),
    ],
)
def test_the_first_fault_of_a_round_is_explained(labels, values, status, place, says):
    found = last_mark("exercise=five-points", Answer(labels, tuple(values.split(" "))))
    assert found[:2] == (status, place)
    assert says in found[2]


@pytest.mark.parametrize(
    ("sample", "values", "target", "place", "says"),
    [
        (NOBODY, "12.5 6", 1, "sample", "ρ_il = 6, is below ρ_ii = 12.5"),
        (3, "6.83 13.5", 0, "sample", "x1 has its turn before"),
        (0, "6.25 6", 1, "value-0", "without the factor"),
        (0, "12.5 12", 1, "value-1", "3/4 × [(0 − 2)² + (2 − 0)²] = 6 You took the other factor"),
        (0, "5 6", 1, "value-0", "takes its square"),
        (0, "12.5 6", 0, "target", "moves to cluster 2"),
    ],
)
def test_the_first_fault_of_a_move_is_explained(sample, values, target, place, says):
    found = last_mark("ex_method=transfer", Answer((), tuple(values.split()), sample, target))
    assert found[:2] == ("wrong", place)
    assert says in found[2]


def test_a_sample_that_stays_is_told_why():
    first = Answer((), ("12.5", "6"), 0, 1)
    assert "x2 stays" in last_mark("ex_method=transfer", first, replace(first, sample=1))[2]


def test_ties_and_empty_clusters_are_announced_and_marked_by_the_rule():
    link = "exercise=own&ex_points=0~1~2~9&ex_rows=1_3"
    assert "ties, at x2" in linked(link).make().notes[0]
    assert "In a tie" in last_mark(link, Answer((0, 1, 1, 1), ("0", "4")))[2]
    link = "exercise=own&ex_points=0~1~8~9&ex_centers=0~50~9"
    assert "empty" in linked(link).make().notes[0]
    assert last_mark(link, Answer((0, 0, 2, 2), ("0.5", "", "8.5")))[0] == "right"


@pytest.mark.parametrize(
    ("link", "key"),
    [
        ("ex_rows=1_2", "exercises.refuse.no_table"),
        (f"ex_rows=1_2&ex_points={'~'.join(map(str, range(41)))}", "exercises.refuse.samples"),
        ("ex_rows=1_2&ex_points=1_2_3_4_5~0_0_0_0_0", "exercises.refuse.features"),
        ("ex_rows=1&ex_points=1~2", "exercises.refuse.clusters"),
        ("ex_rows=1_2&ex_points=1~2.12345678", "exercises.refuse.digits"),
        ("ex_rows=1_3&ex_points=1~2", "engine.no_such_row"),
        ("ex_rows=1_2&ex_points=1~1~1", "engine.few_distinct"),
        ("ex_centers=1_1~2_2&ex_points=1~2", "engine.points_shape"),
    ],
)
def test_what_cannot_be_an_exercise_is_refused(link, key):
    with pytest.raises(InputError) as refusal:
        linked(f"exercise=own&{link}").make()
    assert refusal.value.key == key


@pytest.mark.parametrize("start", ["a, New York", "Ａ，３", "1 3", "A、new york"])
def test_a_start_is_given_by_names_or_rows(start):
    dataset = Dataset(np.array([[0.0], [1], [5]]), ("x",), names=["A", "B", "New York"])
    assert from_table(dataset, start, "batch").rows == (1, 3)
    with pytest.raises(InputError, match="“q”"):
        from_table(dataset, "A, q", "batch")


PEOPLE = "name,Height,Weight\nAnn,160,50\nBo,,60\nCy,170,65\nDi,180,80\nEd,185,90\nFay,190,"


@pytest.mark.parametrize(
    ("start", "centers"),
    [(start, ((1, 1), (2, 1))) for start in
     ["(1,1), (2,1)", "(1, 1) (2, 1)", "（1，1）、（2，1）", "[[1, 1], [2, 1]]", "[1 1]; [2 1]",
      "{(1,1),(2,1)}", "((1, 1), (2, 1))", "z1 = (1, 1), z2 = (2, 1)", "A(1,1) B(2,1)", "1,1; 2,1"]]
    + [("(−1.5, 1/2), (2,5; 1)", ((-1.5, 0.5), (2.5, 1))), ("Cy, (0, 0)", ((170, 65), (0, 0)))],
)  # fmt: skip
def test_a_start_is_given_by_centers(start, centers):
    assignment = through_link(pasted(PEOPLE, start))
    assert assignment.make().history[0].centers.tolist() == [list(z) for z in centers]


def test_on_a_line_whole_numbers_are_rows_and_others_are_centers():
    table = "x\n2\n4\n10\n12"
    assert pasted(table, "2, 4").rows == pasted(table, "[2, 4]").rows == (2, 4)
    assert pasted(table, "(2), (4)").centers == ((2,), (4,))
    assert pasted(table, "2, 4.5").centers == ((2,), (4.5,))


@pytest.mark.parametrize(
    ("start", "says"),
    [("0, 1", "Rows count from 1"), ("-1, 1", "Rows count from 1"), ("1, 7", "rows from 1 to 6"),
     ("1, 2", "Row 2 was left out"), ("Ann, bo", "Row 2 was left"), ("1 6", "Row 6 was left"),
     ("3, Cy", "Starts 1 and 2 are the same"), ("(1,1), (1,1)", "are the same"),
     ("(1,1), (2)", "give 2 numbers in brackets, such as (160, 50)"),
     ("(1,1), (a,b)", "“a,b” is not"),
     ("(1,1), (2,1", "centers such as (160, 50)"), ("(1,1)", "this one has 1"), ("", "has 0")],
)  # fmt: skip
def test_a_bad_start_is_told_its_cause(start, says):
    with pytest.raises(InputError, match=re.escape(says)):
        pasted(PEOPLE, start).make()


def test_rows_that_were_left_out_still_count():
    assert pasted(PEOPLE, "1, 3").make().starts == ["Ann = (160, 50)", "Cy = (170, 65)"]
    unnamed = "a,b\n1,7\n2,\n4,3\n9,4\n6,6"
    for start in ("1, 3", "x1 x3"):
        assert through_link(pasted(unnamed, start)).make().starts == ["x1 = (1, 7)", "x3 = (4, 3)"]


def test_names_that_could_mean_two_things():
    def rows(names, start):
        dataset = Dataset(np.array([[0.0], [1], [5]]), ("x",), names=names)
        return from_table(dataset, start, "batch").rows

    assert rows(["a", "A", "b"], "A, B") == (2, 3)
    assert rows(["Li, J", "Ely (UK)", "c"], "Ely (UK); Li, J") == (2, 1)
    assert rows(["2", "3", "4"], "1, 3") == rows(["0", "1", "2"], "0, 2") == (1, 3)
    with pytest.raises(InputError, match="Rows 1, 3 are all called “a”"):
        rows(["a", "b", "a"], "a, b")


@pytest.mark.parametrize("columns", [("Height", "Weight"), ("身高_cm", "<b>a~b & 5%")])
def test_the_columns_names_reach_the_student(columns):
    assignment = through_link(pasted(PEOPLE.replace("Height,Weight", ",".join(columns)), "1, 4"))
    exercise = assignment.make()
    marked = mark(exercise, [Answer((0, 0, 1, 1), ("165", "1", "", ""))])
    assert form(assignment, marked, t)["features"] == list(columns)
    assert columns[0] == picture(marked, t)["layout"]["xaxis"]["title"]["text"]
    assert f"its {columns[1]} is not 1" in marked.tries[0][2].lines[0]
    assert html.escape(", ".join(columns)) in statement(assignment, exercise, t)


def test_a_table_without_a_header_keeps_its_link_short():
    assert pasted("1,7\n2,2\n4,3\n9,4", "1, 3").options["ex_features"] is None


def test_a_run_on_watch_keeps_the_digits_of_a_small_column():
    X = np.array([[1200, 1], [1500, 2], [9000, 4], [9900, 5]]) / 7
    experiment = from_query(Query({"k": "2", "init": "first"}))
    points = from_run(Dataset(X, ("x", "y")), experiment, "batch").points
    assert points[:2] == ((171, 0.143), (214, 0.286))


@pytest.mark.parametrize(
    "link", ["data=eight-points", "n=10&seed=3", "n=10&init=uniform&scale=zscore"]
)
def test_a_run_on_watch_becomes_the_same_run_in_short_numbers(link):
    experiment = from_query(Query(dict(parse_qsl(link))))
    dataset = experiment.source.load()
    exercise = from_run(dataset, experiment, "batch").make()
    assert np.array_equal(exercise.dataset.X, exercise.dataset.X.round(3))
    assert np.array_equal(exercise.history.labels, experiment.record(dataset).labels)


def test_nothing_that_is_sent_at_first_gives_the_answer_away():
    assignment = Assignment("eight-points")
    marked = mark(assignment.make(), [])
    assert picture(marked, t)["data"][0]["marker"]["color"] == ["@cluster-1"] * 8
    assert picture(marked, t)["data"][1]["x"] == [2, 5, 1]
    assert form(assignment, marked, t)["question"]["blank"]["labels"] == [None] * 8


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_page_to_hand_in_keeps_text_as_text(lang):
    assignment = Assignment("own", points=((0,), (1,), (5,)), names=("<u>", "b", "c"), rows=(1, 3))
    answers = [Answer((0, 1, 1), ("<script>", "3")), Answer((0, 0, 1), ("1/2", "5"))]
    page = hand_in(assignment, mark(assignment.make(), answers), 1, "?a&b", words(lang))
    assert ("<u>" in page, "<script>" in page, "&lt;script&gt;" in page) == (False, False, True)
    assert (page.count('class="wrong"'), page.count('class="right"')) == (1, 1)
    assert words(lang)("exercises.record.unsolved", count=1) in page


def test_the_record_keeps_what_came_before_start_over():
    exercise = Assignment().make()
    right = [Answer((0, 1, 1, 1, 0), ("2.5", "2", "2", "0"))] * 2
    solved, idle = mark(exercise, right), mark(exercise, [])
    erring = mark(exercise, [Answer((0, 0, 1, 1, 0), ("",) * 4), right[0]])

    def summary(*earlier):
        page = hand_in(Assignment(), solved, None, "", t, earlier)
        return re.search("<b>Solved.*?[(]2[)]. (.*?)</b>", page)[1], page.count('class="wrong"')

    assert summary((idle, None)) == ("Wrong tries: 0.", 0)
    assert summary((erring, None), (erring, None)) == ("Wrong tries: 2. Started over 2 times.", 2)
    assert "opened in attempt 1, at this step: Round 1" in summary((idle, 0))[0]
    assert "opened in attempt 2, at this step: Round 2" in summary((erring, None), (erring, 1))[0]
    assert "played after attempt 1" in summary((solved, None))[0]
