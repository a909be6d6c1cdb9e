"""The memory that opening a workbook may take, also where the system sets no limit."""

import io

import pytest
import xlsxwriter

from cmeans import InputError, read_table
from cmeans.data.reading.decisions import Decisions
from cmeans.data.reading.sizes import MB
from cmeans.data.reading.workbook import read_workbook

# Python runs this first. It makes the process that opens a workbook meet another system's rules.
PRETEND = """
import psutil, resource, sys
resource.setrlimit = lambda *ignored: None
sys.platform = {system!r}
if sys.platform == "win32":
    sys.modules["resource"] = None
"""


@pytest.fixture(params=["this", "darwin", "win32"], autouse=True)
def system(request, tmp_path, monkeypatch):
    if request.param != "this":
        pytest.importorskip("resource")
        (tmp_path / "sitecustomize.py").write_text(PRETEND.format(system=request.param), "utf-8")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))


def with_a_cell_at(row, column):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_column("B3", ["x", 1, 2, 4])
        sheet.write(row - 1, column - 1, "note")
    return file.getvalue()


def test_a_stray_cell_is_refused_before_its_rectangle_is_filled(monkeypatch):
    """After 2.4 GB had been filled, the refusal would be about the 2,001 columns."""
    monkeypatch.setenv("CMEANS_MAX_CELLS", "10000")
    with pytest.raises(InputError, match="more than 128 MB of memory"):
        read_table(with_a_cell_at(40_001, 2_001))


def test_a_workbook_within_the_limits_gets_only_the_memory_that_is_spare():
    with pytest.raises(InputError, match="more than 100 MB of memory"):
        read_workbook(with_a_cell_at(10_000, 1_000), Decisions({}), spare=100 * MB)
    grid = read_workbook(with_a_cell_at(6, 3), Decisions({}), spare=100 * MB)
    assert [column.to_pylist() for column in grid.columns] == [
        ["", "", "x", "1", "2", "4"],
        ["", "", "", "", "", "note"],
    ]
