"""A class set's key, against a student who reads the printed sheets and works in fractions."""

import hashlib
import re
from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree as ET

import numpy as np
import pytest

from cmeans.analysis.exercises import Answer, Assignment, mark
from cmeans.analysis.exercises.class_set import WORKLOADS, ClassSet
from cmeans.analysis.exercises.marking import NOBODY
from cmeans.text import words
from cmeans.view.exercises.sheets import key_file, sheets_file
from tests.analysis.test_exercises import (
    fractions,
    means,
    moves_by_hand,
    nearest,
    rounds_by_hand,
)

SETS = [ClassSet(method, level, 4) for method in WORKLOADS for level in range(4)]
NUMBER = r"\d+(?:[./]\d+)?"
t = words("en")


def sections(make, chosen):
    page = make(chosen, lambda one: f"https://lab.example/?a&n={one.seed}", t, bool).decode()
    page = re.sub("<br>|</img>|<img[^>]*>", "", page)
    return list(map(ET.fromstring, re.findall("<section.*?</section>", page)))


def text(node):
    return " ".join(node.itertext())


def samples_and_start(sheet):
    rows = sheet.find(".//tbody")
    start = re.findall(r"x\d = \((\d), (\d)\)", text(sheet))
    return fractions([[cell.text for cell in row[1:]] for row in rows]), fractions(start)


def check_rounds(X, start, lines):
    """Returns the last clusters, how many steps there were, and how many distances."""
    *rounds, _ = rounds_by_hand(X, start)
    for line, answer in zip(lines, [*rounds, rounds[-1]], strict=True):
        for cluster, part in enumerate(line):
            members = np.flatnonzero(np.array(answer.labels) == cluster) + 1
            assert list(map(int, re.findall(r"x(\d)", part.text))) == members.tolist()
            center = re.search(rf"\(({NUMBER}), ({NUMBER})\)", part.text).groups()
            exact = answer.values[2 * cluster : 2 * cluster + 2]
            assert list(map(Fraction, center)) == list(map(Fraction, exact))
        assert len(line) == len(start)
    return np.array(rounds[-1].labels), len(lines), len(lines) * len(X) * len(start)


def check_moves(X, start, lines):
    labels, k = nearest(X, start), len(start)
    *moves, _ = moves_by_hand(X, labels, k)
    assert text(lines[-1]) == "No sample moves"
    visits, turn = 0, 0
    for line, move in zip(lines[:-1], moves, strict=True):
        sample, *costs, target = map(Fraction, re.findall(NUMBER, text(line)))
        assert (sample - 1, target - 1) == (move.sample, move.target)
        exact = list(map(Fraction, move.values))
        assert costs == pytest.approx(exact, abs=0.00051)
        while turn % len(X) != move.sample:
            visits, turn = visits + ((labels == labels[turn % len(X)]).sum() > 1), turn + 1
        labels[move.sample], visits, turn = move.target, visits + 1, turn + 1
    visits += (np.bincount(labels)[labels] > 1).sum()
    return labels, len(moves), visits * k


@pytest.mark.parametrize("chosen", SETS, ids=lambda one: f"{one.method}-{one.workload.values}")
def test_the_key_answers_the_sheets_and_all_take_the_same_work(chosen):
    problems, check = set(), check_rounds if chosen.method == "batch" else check_moves
    for sheet, entry in zip(sections(sheets_file, chosen), sections(key_file, chosen), strict=True):
        assert sheet.find(".//a").get("href") == entry.find(".//a").get("href")
        X, start = samples_and_start(sheet)
        labels, steps, values = check(X, start, entry.find("ol"))
        assert (len(X), len(start), steps, values) == chosen.workload
        jc = ((X - np.array(means(X, labels, len(start)))[labels]) ** 2).sum()
        assert float(text(entry.find("h2")).split("=")[1]) == pytest.approx(jc, abs=0.00051)
        assert not any(cell.text for cell in sheet.findall(".//tbody")[1].iter("td"))
        problems.add(frozenset(map(tuple, X)))
    assert len(problems) == chosen.count


def numbers(chosen):
    return [assignment.seed for assignment, _ in chosen.exercises()]


def test_a_set_never_changes_and_grows_only_at_its_end():
    found = list(map(numbers, SETS))
    assert hashlib.sha256(repr(found).encode()).hexdigest()[:16] == "169803b79b967e5c"
    assert numbers(replace(SETS[0], count=9))[:4] == found[0]
    assert set(numbers(replace(SETS[0], number=2))).isdisjoint(found[0])


def test_a_problem_that_comes_up_again_in_another_order_is_passed_over(monkeypatch):
    first, second = (one for _, one in ClassSet(count=2).exercises())
    source = replace(first.experiment.source, points=first.experiment.source.points[::-1])
    again, make = (
        replace(second, experiment=replace(first.experiment, source=source)),
        Assignment.make,
    )
    seeds = numbers(ClassSet(count=3))
    monkeypatch.setattr(
        Assignment, "make", lambda one: again if one.seed == seeds[1] else make(one)
    )
    assert numbers(ClassSet(count=2)) == [seeds[0], seeds[2]]


def test_the_large_numbers_that_sets_use_keep_their_problems():
    seeds = [*range(100_000, 100_020), 2026, 99_900_000, 2**53 - 1]
    made = (Assignment("fresh", m, s).make() for m in ("batch", "transfer") for s in seeds)
    spelled = repr([(exercise.k, exercise.dataset.X.tolist()) for exercise in made])
    assert hashlib.sha256(spelled.encode()).hexdigest()[:16] == "914e38ba09915546"


@pytest.mark.parametrize(
    ("method", "wrong"),
    [
        ("batch", Answer((1, 1, 1, 1, 0), ("",) * 4)),
        ("batch", Answer((0, 1, 1, 1, 0), ("5", "2", "2", "0"))),
        ("transfer", Answer((), ("", ""), NOBODY)),
        ("transfer", Answer((), ("", ""), 4)),
        ("transfer", Answer((), ("99", "99"), 0)),
    ],
)
def test_a_withheld_solution_gives_no_number_away(method, wrong):
    exercise = Assignment("five-points", method).make()
    told, kept = (mark(exercise, [wrong], withheld=one).tries[0][2] for one in (False, True))
    assert (kept.status, kept.place) == ("wrong", told.place)
    assert re.search(r"\d", " ".join(map(t.show, told.lines)))
    assert not re.search(r"\d\d|\d\.|x\d|=", " ".join(map(t.show, kept.lines)))
