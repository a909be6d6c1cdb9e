"""The manual's examples run, and the files that it names exist."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path
from textwrap import indent

import pytest

import cmeans
from cmeans import fit
from cmeans.engine import ALGORITHMS
from cmeans.text.catalog import _flatten, catalog
from tests.test_tables import faults_of_row, faults_of_words

ROOT = Path(__file__).parents[1]
PAGES = {
    path.name: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
# These two are guides to the source, and quote pieces of it that do not run alone.
QUOTING = ("architecture.md", "engine.md")


def examples(page, language="python"):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGES[page])


@pytest.mark.parametrize("page", sorted(p for p in PAGES if examples(p) and p not in QUOTING))
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copy(ROOT / "tests/data/files/grades_gbk.csv", tmp_path / "grades.csv")
    monkeypatch.chdir(tmp_path)
    scope = {}
    exec("\n".join(examples(page)), scope)
    assert len(scope) > 2


def names_in(text):
    """What follows "cmeans." anywhere, and what is imported from it."""
    imported = re.findall(r"from cmeans import ([\w, ]+)", text)
    return {*re.findall(r"(?<![\w/])cmeans\.(\w+)", text), *re.findall(r"\w+", " ".join(imported))}


def test_the_user_s_pages_name_only_the_public_api():
    assert names_in("from cmeans.data import x; from cmeans import a, b") == {"data", "a", "b"}
    for page in PAGES.keys() - QUOTING:
        assert names_in(PAGES[page]) - {*cmeans.__all__} == set(), page
        nodes = ast.walk(ast.parse("\n".join(examples(page))))
        assert [n.attr for n in nodes if getattr(n, "attr", "").startswith("_")] == [], page


def test_every_public_name_is_described():
    described = re.findall(r"`(?:cmeans\.)?(\w+)|## (\w+)", PAGES["api.md"])
    assert {*cmeans.__all__} - {a or b for a, b in described} == set()


def test_the_upgrade_steps_lead_to_the_public_api():
    changes = (ROOT / "CHANGELOG.md").read_text("utf-8")
    steps = re.findall(r"(?m)^\| `.* \| (.*) \|$", changes)
    assert len(steps) > 5 and names_in(" ".join(steps)) <= {*cmeans.__all__}


def test_the_quoted_rule_is_the_one_that_runs():
    quoted = examples("engine.md")[0]
    source = (ROOT / "cmeans/engine/algorithms/transfer.py").read_text("utf-8")
    assert indent(quoted, "    ") in source


@pytest.mark.skipif(not shutil.which("sh"), reason="the example is for a Unix shell")
def test_the_debugger_stops_in_the_rule(tmp_path):
    [script] = examples("engine.md", "sh")
    session = subprocess.run(
        ["sh", "-c", script.replace(".venv/bin/python", f'"{sys.executable}"')],
        input="c\np i, others, d2\nup\np run.clusters\nq\n",
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        encoding="utf-8",
        timeout=60,
    )
    # The first sample, (0, 2), against the means (2.5, 2) and (2, 0).
    assert "(0, [1], array([6.25, 8.  ]))" in session.stdout
    assert "labels=[0, 1, 1, 1, 0]," in session.stdout


def test_the_example_of_a_new_algorithm_runs_and_has_its_words(monkeypatch):
    scope = {}
    exec(examples("engine.md")[1], scope)
    row = replace(ALGORITHMS["batch"], name="medoids", rule=scope["medoids"])
    monkeypatch.setitem(ALGORITHMS, row.name, replace(row, settings={"max_iter": 300}))
    far = 1e9  # so that the origin is not 0
    X = [[far + x] for x in (0, 1, 5, 20, 22, 23)]
    history = fit(X, algorithm="medoids", init=[X[0], X[2]])
    assert (history.centers.ravel() - far).tolist() == [1, 22]
    assert (history.jc, history.stop_reason) == (1 + 16 + 4 + 1, "converged")
    assert list(faults_of_row(ALGORITHMS["medoids"])) == []

    [words] = examples("engine.md", "toml")
    given = dict(_flatten("", tomllib.loads(words))).keys()
    wanted = {fault.split()[-1] for fault in faults_of_words(row, "en")}
    replacing = {key for key in given if key.removeprefix("medoids.") in catalog("en")}
    assert given - replacing == wanted


def test_the_files_that_the_manual_names_exist():
    folders = ("cmeans", "tests", "benchmarks", "deploy")
    files = [*ROOT.glob("*.*"), *(path for name in folders for path in (ROOT / name).rglob("*.*"))]
    paths = [path.as_posix() for path in files]
    named = set(re.findall(r"`([\w/]+\.(?:py|js|css|d\.ts))`", "\n".join(PAGES.values())))
    assert len(named) > 30
    assert [name for name in named if not any(path.endswith(f"/{name}") for path in paths)] == []
