import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from cmeans import fit, read_table
from cmeans.data.dataset import Dataset
from cmeans.data.scaling import rescale
from cmeans.data.selection import select
from cmeans.text import words
from cmeans.view.export.spreadsheets import csv_bytes, fits_workbook, xlsx_bytes
from cmeans.view.export.tables import (
    centers_frame,
    labeled_frame,
    sample_cells,
    steps_frame,
    with_amounts,
)

EN = words("en")
GRADES = """学号;Cluster;分数;rate;card
007;=1+1;-1,5;-10%;110101199003070011
008;@x;缺考;20%;110101199003070012
009;<r>a</r>;2;30%;110101199003070013
010;http://a.b;9;40%;110101199003070014
合计;;9,5;;
""".encode()


def csv_rows(frame):
    raw = csv_bytes(frame)
    assert raw.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(raw.decode("utf-8-sig"), newline="")))


def sheet_cells(frame):
    return list(openpyxl.load_workbook(io.BytesIO(xlsx_bytes({"表": frame})))["表"].iter_rows())


@pytest.fixture
def labeled():
    table = read_table(GRADES)
    return labeled_frame(EN, select(table), np.array([0, 0, 1]), table)


def test_the_csv_holds_the_whole_table_with_nothing_that_runs(labeled):
    assert csv_rows(labeled) == [
        ["学号", "Cluster", "分数", "rate", "card", "Cluster (2)"],
        ["007\t", "'=1+1", "-1.5", "-10%", "110101199003070011\t", "1"],
        ["008\t", "'@x", "缺考", "20%", "110101199003070012\t", ""],
        ["009\t", "<r>a</r>", "2.0", "30%", "110101199003070013\t", "1"],
        ["010\t", "http://a.b", "9.0", "40%", "110101199003070014\t", "2"],
        ["合计", "", "9,5", "", "", ""],
    ]


def test_the_workbook_holds_text_as_text_and_numbers_as_numbers(labeled):
    rows = sheet_cells(labeled)
    assert [cell.value for cell in rows[1]] == [
        "007",
        "=1+1",
        -1.5,
        "-10%",
        "110101199003070011",
        1,
    ]
    assert [row[5].value for row in rows[1:]] == [1, None, 1, 2, None]
    assert rows[3][1].value.strip() == "<r>a</r>"
    assert not [cell for row in rows for cell in row if cell.data_type == "f" or cell.hyperlink]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "＝1", "{=1}"])
def test_no_header_or_cell_is_a_formula(text):
    frame = pd.DataFrame({text: [text], "mixed": pd.Series([text], dtype=object)})
    frame["category"] = pd.Categorical([text])
    written = text if text == "{=1}" else f"'{text}"
    assert csv_rows(frame) == [[written, "mixed", "category"], [written] * 3]
    assert {cell.data_type for row in sheet_cells(frame) for cell in row} == {"s"}


def test_a_download_reads_back(labeled):
    again = read_table(csv_bytes(labeled))
    assert again.text("学号").tolist() == ["007", "008", "009", "010"]
    assert again.label == "Cluster (2)"


LINE = Dataset(np.array([[0.0], [2], [3], [10]]), ("x",), None, np.array([0, 0, 1, -1]), ("a", "b"))


def test_built_in_data_is_listed_with_its_classes():
    frame = labeled_frame(words("zh"), LINE, np.array([0, 0, 0, 1]))
    assert frame.to_dict("list") == {
        "样本": [1, 2, 3, 4],
        "x": [0, 2, 3, 10],
        "真实类别": ["a", "a", "b", ""],
        "所属类": [1, 1, 1, 2],
    }


def test_centers_come_in_both_units():
    frame = centers_frame(
        EN, rescale(LINE, "minmax"), np.array([[0.25], [1]]), np.array([0, 0, 0, 1])
    )
    assert frame.to_dict("list") == {
        "Cluster": [1, 2],
        "Samples": [3, 1],
        "x": [2.5, 10],
        "x (Min-max)": [0.25, 1],
    }


def test_steps_follow_the_run_worked_by_hand():
    start = np.array([[0.0], [2]])
    frame = steps_frame(EN, fit(LINE.X, k=2, algorithm="batch", init=start), LINE)
    np.testing.assert_allclose(frame["J_c"][1:6], [65, 38, 33, 26.5, 18.25])
    assert frame["Center 2: x"][:3].tolist() == [2, 2, 5]
    moves = steps_frame(EN, fit(LINE.X, k=2, algorithm="transfer", init=start), LINE).dropna()
    assert moves[["Sample", "From cluster", "To cluster"]].to_numpy().tolist() == [
        ["#2", 2, 1],
        ["#3", 2, 1],
    ]


@pytest.mark.parametrize(("d", "fits"), [(9, True), (10, False)])
def test_a_workbook_holds_at_most_a_million_cells_of_samples(d, fits):
    dataset = Dataset(np.zeros((100_000, d)), tuple(map(str, range(d))))
    assert fits_workbook(sample_cells(dataset), fit([0, 1], k=1)) is fits


@pytest.mark.parametrize("write", [csv_bytes, lambda frame, told: xlsx_bytes({"a": frame}, told)])
def test_a_large_file_tells_its_progress_all_the_way(write):
    frame, shares = pd.DataFrame(np.arange(60_000).reshape(-1, 3) / 4, columns=[*"abc"]), []
    file = io.BytesIO(write(frame, shares.append))
    assert 0 < np.diff([*shares, 1.01]).min() < np.diff([0, *shares, 1]).max() < 0.2
    read = pd.read_csv if write is csv_bytes else lambda f: pd.read_excel(f, engine="openpyxl")
    assert read(file).equals(frame)


def test_names_stand_beside_the_numbers_and_never_run():
    table, names = read_table(GRADES), ("", "", "=1+1")
    frame = labeled_frame(EN, select(table), np.array([0, -1, 2]), table, names)
    assert [row[-2:] for row in csv_rows(frame)[:5]] == [
        ["Cluster (2)", "Cluster name"],
        ["1", "Cluster 1"],
        ["", ""],
        ["", ""],
        ["3", "'=1+1"],
    ]
    centers = centers_frame(EN, LINE, LINE.X[:2], np.array([0, 0, 1, 1]), np.array([0, 2]), names)
    assert [(c.value, c.data_type) for c in sheet_cells(centers)[2][:2]] == [
        (3, "n"),
        ("=1+1", "s"),
    ]


def test_amounts_are_numbers_in_the_workbook_and_keep_their_units():
    table = read_table(b"who,spend,rate\na,$592.19,14.1%\nb,$8,2%\nc,$70,30%\n")
    frame, units = with_amounts(labeled_frame(EN, select(table), np.arange(3), table), table)
    sheet = openpyxl.load_workbook(io.BytesIO(xlsx_bytes({"t": frame}, units=units)))["t"]
    cells = [(cell.value, cell.number_format) for cell in sheet[2][1:3]]
    assert cells == [(592.19, '"$"General'), (14.1, 'General"%"')]
