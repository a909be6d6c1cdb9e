"""The manual's examples run, and the files that it names exist."""

import re
import shutil
from pathlib import Path
from textwrap import indent

import pytest

ROOT = Path(__file__).parents[1]
PAGES = {
    path.name: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
# These two quote pieces of the source, which do not run alone.
QUOTING = ("architecture.md", "engine.md")


def examples(page):
    return re.findall(r"(?ms)^```python\n(.*?)^```", PAGES[page])


@pytest.mark.parametrize("page", sorted(p for p in PAGES if examples(p) and p not in QUOTING))
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copy(ROOT / "tests/data/files/grades_gbk.csv", tmp_path / "grades.csv")
    monkeypatch.chdir(tmp_path)
    scope = {}
    exec("\n".join(examples(page)), scope)
    assert len(scope) > 2


def test_the_quoted_rule_is_the_one_that_runs():
    [quoted] = examples("engine.md")
    source = (ROOT / "cmeans/engine/algorithms/transfer.py").read_text("utf-8")
    assert indent(quoted, "    ") in source


def test_the_files_that_the_manual_names_exist():
    folders = ("cmeans", "tests", "benchmarks", "deploy")
    files = [*ROOT.glob("*.*"), *(path for name in folders for path in (ROOT / name).rglob("*.*"))]
    paths = [path.as_posix() for path in files]
    named = set(re.findall(r"`([\w/]+\.(?:py|js|css|d\.ts))`", "\n".join(PAGES.values())))
    assert len(named) > 30
    assert [name for name in named if not any(path.endswith(f"/{name}") for path in paths)] == []
