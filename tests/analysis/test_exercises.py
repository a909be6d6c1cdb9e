"""Exercises against the textbooks' answers, and against a student who works in fractions."""

import hashlib
import json
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest

from cmeans.analysis.exercises import TEXTBOOK, Answer, Assignment, from_run, from_table, mark
from cmeans.analysis.exercises.marking import NOBODY
from cmeans.analysis.exercises.typed import judge, readings
from cmeans.data.dataset import Dataset
from cmeans.experiment import Query, from_query
from cmeans.experiment.params import spell
from cmeans.text import LANGUAGES, InputError, words
from cmeans.view.exercises import form, hand_in, picture, statement

BOOKS = json.loads((Path(__file__).parents[1] / "answers/exercises.json").read_text("utf-8"))
BOOKS = {book["name"]: book for book in BOOKS}
t = words("en")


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


def moves_by_hand(X, labels, k, write=str, rounded=lambda z: z):
    labels, quiet, i = np.array(labels), 0, 0
    while quiet < len(X):
        own, sizes = labels[i], np.bincount(labels).tolist()
        quiet += 1
        if sizes[own] > 1:
            factors = [Fraction(n, n - 1 if j == own else n + 1) for j, n in enumerate(sizes)]
            pairs = list(zip(factors, means(X, labels, k), strict=True))
            if (target := least([f * sum((X[i] - z) ** 2) for f, z in pairs])) != own:
                values = tuple(write(f * sum((X[i] - rounded(z)) ** 2)) for f, z in pairs)
                yield Answer((), values, i, target)
                labels[i], quiet = target, 0
        i = (i + 1) % len(X)
    yield Answer((), ("",) * k, NOBODY)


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
    assert [(move.sample, move.target) for move in moves[:-1]] == expected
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
            # As a student would: from centers rounded to two decimals, and to two decimals.
            def rounded(z):
                return z.astype(float).round(2)

            answers = moves_by_hand(X, nearest(X, X[:k]), k, "{:.2f}".format, rounded)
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
    assert mark(Assignment("eight-points").make(), answers).solved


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
        ((1, 0, 0, 1, 1), "1 1 1 1", "wrong", "sample-3", "x4 belongs in cluster 1, not 2"),
        ((0, 1, 0, 0, 1), "1 1 1 1", "wrong", "sample-2", "2 later samples"),
        ((0, 1, 1, 1, 0), "2.5 2 3 1", "wrong", "value-2", "(0 + 1 + 5) / 3 = 6 / 3 = 2"),
        ((0, 1, 1, 1, 0), "5 2 2 0", "wrong", "value-0", "is the sum"),
        ((1, 0, 0, 0, 1), "2.5 2 2 0", "wrong", "value-0", "x2, x3, x4"),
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
        (NOBODY, "12.5 6", 1, "sample", "x1 moves, because 6 < 12.5"),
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
