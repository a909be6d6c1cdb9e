"""No code guesses a trait from the name of an algorithm or a start: the tables have the traits.

Naming one in order to run it is fine.
"""

import ast
import re
from pathlib import Path

import pytest

from cmeans.engine import ALGORITHMS, PHASES, SETTINGS, START_METHODS

ROOT = Path(__file__).parents[1]
NAMES = {*ALGORITHMS, *START_METHODS}
# A few names also mean something else. That is what is meant where the code has the word beside it.
OTHER_MEANINGS = {"phase": PHASES} | {name: one.choices for name, one in SETTINGS.items()}
EXCEPTIONS = {
    r"cmeans/.*(/exercises/|/answers\.js)": "Its two kinds of question are named for methods.",
    r"cmeans/view/lessons/many_starts\.py": "It lists the methods that its slides run.",
}


def names_in(nodes):
    return {node.value for node in nodes if isinstance(node, ast.Constant)} & NAMES


def checks_in_python(code):
    """The lines that compare with a name, or that list several names as a table of their own."""
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Compare(left=left, comparators=others):
                sides = [part for side in (left, *others) for part in getattr(side, "elts", [side])]
                found, spelled = names_in(sides), ast.unparse(node)
                for word, values in OTHER_MEANINGS.items():
                    found -= set(values) if word in spelled else set()
            case ast.MatchValue(value=value):
                found = names_in([value])
            case ast.Dict(keys=items) | ast.Tuple(items) | ast.List(items) | ast.Set(items):
                found = names_in(items) if len(names_in(items)) > 1 else set()
            case _:
                continue
        if found:
            yield node.lineno


def checks_in_javascript(code):
    name = "[\"'`](?:{})[\"'`]".format("|".join(map(re.escape, NAMES)))
    check = re.compile(rf"(?:[=!]==?|\bcase)\s*{name}|{name}\s*[=!]==?")
    return [number for number, line in enumerate(code.splitlines(), 1) if check.search(line)]


@pytest.fixture(scope="module")
def checks():
    found = []
    for pattern in ("app.py", "pages/*.py", "cmeans/**/*.py", "cmeans/**/*.js"):
        search = checks_in_python if pattern.endswith(".py") else checks_in_javascript
        for path in ROOT.glob(pattern):
            lines = search(path.read_text("utf-8"))
            found += [f"{path.relative_to(ROOT).as_posix()}:{line}" for line in lines]
    return found


def test_no_source_checks_a_name(checks):
    assert [place for place in checks if not re.match("|".join(EXCEPTIONS), place)] == []


def test_no_exception_is_left_over(checks):
    assert [path for path in EXCEPTIONS if not any(re.match(path, at) for at in checks)] == []


def test_each_way_to_check_a_name_is_found():
    python = """\
weighs = step.algorithm != "sequential"
slow = init in ("ward", other)
EFFORT = {"fuzzy": 20, "swap": 100}
match name:
    case "medians": pass
jumps = step.phase == "swap"
cure = PlannedStage.of("transfer")
"""
    assert sorted(checks_in_python(python)) == [1, 2, 3, 5]
    javascript = 'button("first");\nif (run.init === "k-means++") {}\ncase "fuzzy":'
    assert checks_in_javascript(javascript) == [2, 3]
