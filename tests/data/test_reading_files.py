"""The project's own files, which all hold the same made-up grades; workbooks; and the limits."""

import datetime
import io
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from cmeans import InputError, read_table
from cmeans.data.selection import select

FILES = Path(__file__).parent / "files"
GRADES = [[88, 92.5, 79], [61, 55, 70], [90, 95, 85], [58, 62.5, 66], [85, 89, 91], [65, 60, 59]]


@pytest.mark.parametrize("path", sorted(FILES.glob("grades*")), ids=lambda path: path.name)
def test_each_kind_of_file(path):
    table = read_table(path)
    dataset = select(table)
    assert dataset.raw.tolist() == GRADES
    assert dataset.classes.tolist() == [0, 1] * 3
    assert len(table.frame) == 6
    assert not table.questions


def test_short_texts_are_decoded_rightly():
    assert read_table(FILES / "grades_cp1252.csv").frame["Élève"][0] == "Zoé"
    assert read_table(FILES / "grades_gbk.csv").frame["姓名"][0] == "王芳"


def test_a_merged_header_is_joined_and_another_sheet_can_be_chosen():
    table = read_table(FILES / "grades.xlsx")
    assert table.features == ["成绩 语文", "成绩 数学", "成绩 英语"]
    assert table.decisions["sheet"].options == ("说明", "成绩", "体测")
    assert "“合计” on line 11" in table.decisions["totals"].message
    other = read_table(FILES / "grades.xlsx", sheet="体测")
    assert other.frame["身高"].tolist() == [1.625, 1.755, 1.705]
    with pytest.raises(InputError, match="体测"):
        read_table(FILES / "grades.xlsx", sheet="Sheet9")


def workbook(rows, change=lambda sheet: None):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        for i, row in enumerate(rows):
            sheet.write_row(i, 0, row)
        change(sheet)
    return file.getvalue()


def test_stored_numbers_are_certain_beside_text_with_decimal_commas():
    day = datetime.date(2024, 3, 1)
    table = read_table(workbook([["on", "a", "b"], [day, 1.234, "2,5"], [day, 5.678, "1.000"]]))
    assert table.frame.to_dict("list") == {
        "on": ["2024-03-01"] * 2,
        "a": [1.234, 5.678],
        "b": [2.5, 1000],
    }


SHOWN = b"no,rate,share,score\n00123,58%,12.5%,7\n04500,13%,100.0%,9\n00007,-3%,0.1%,4\n"


def test_formatted_numbers_read_as_the_csv_export_has_them():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        book.add_worksheet("notes").write("A1", "made up")
        sheet = book.add_worksheet("data")
        sheet.write_row("C2", ["no", "rate", "share", "score"])
        for top, form, cells in [
            ("C3", "00000", [123, 4500, 7]),
            ("D3", 9, [0.58, 0.125, -0.03]),
            ("E3", "0.0%", [0.125, 1, 0.001]),
            ("F3", "0.00", [7, 9, 4]),
        ]:
            sheet.write_column(top, [*cells, None], book.add_format({"num_format": form}))
    export = read_table(SHOWN)
    for table in read_table(file.getvalue()), read_table(FILES / "formats.xls"):
        assert table.cells.to_dict("list") == export.cells.to_dict("list")
        assert table.frame["rate"].tolist() == [58, 13, -3]


@pytest.mark.parametrize(
    "page",
    [
        '<html xmlns:x="urn:x"><style>td {}</style><table><tr><td>1</table><TABLE border=1>'
        "<tr><td colspan=3>成绩<tr><th rowspan='2'>班<th colspan=2>期末<tr><th>甲<th>乙"
        '<tr><td rowspan="2">A&amp;B<td x:num><b>1.5</b><td>2&nbsp;<!-- <td>7 -->'
        "<tr><td>3<td>4</td></tr></TABLE></html>",
        '<?xml version="1.0"?><Workbook><Table><Row><Cell ss:MergeDown="1">班</Cell>'
        '<Cell ss:MergeAcross="1"><Data>期末</Data></Cell></Row>'
        '<Row><Cell ss:Index="2">甲</Cell><Cell>乙</Cell></Row>'
        "<Row><Cell>A&amp;B</Cell><Cell><Data>1.5</Data></Cell><Cell><Data>2</Data></Cell></Row>"
        "<Row><Cell>A&amp;B</Cell><Cell><Data>3</Data></Cell><Cell>4</Cell></Row></Table>",
    ],
    ids=["web page", "XML"],
)
def test_a_page_that_is_called_xls(page):
    assert read_table(page.encode("gbk")).frame.to_dict("list") == {
        "班": ["A&B", "A&B"],
        "期末 甲": [1.5, 3],
        "期末 乙": [2, 4],
    }


@pytest.mark.parametrize(
    ("names", "written", "named"),
    [
        (["國文", "數學"], "big5", "Big5"),
        (["國文", "數學"], "big5", "cp950"),
        (["身長", "たいじゅう"], "shift_jis", "Shift-JIS"),
        (["Рост", "Вес"], "cp1251", "windows-1251"),
    ],
)
def test_an_encoding_can_be_named(names, written, named):
    table = read_table(f"{','.join(names)}\n1,2\n3,5\n".encode(written), encoding=named)
    assert table.features == names
    assert table.decisions["encoding"].value in table.decisions["encoding"].options
    assert not read_table(f"{','.join(names)},α,Größe\n1,2,3,4\n3,5,1,9\n".encode()).questions


@pytest.mark.parametrize("name", ["klingon", "zlib", 5])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(InputError, match="no encoding"):
        read_table(b"1,2\n3,4\n", encoding=name)


def test_a_class_merged_down_its_rows_belongs_to_all_of_them():
    def merge(sheet):
        sheet.merge_range(1, 0, 2, 0, "A")
        sheet.merge_range(3, 0, 4, 0, "B")

    rows = [["group", "x"], *([None, value] for value in (1.5, 2, 8, 9))]
    assert read_table(workbook(rows, merge)).frame["group"].tolist() == ["A", "A", "B", "B"]


@pytest.mark.parametrize("cell", ["XFD1048576", "B1048576", "XFD2", "ALL20000"])
def test_one_far_away_cell_is_refused_with_the_limit(cell):
    raw = workbook([["a", "b"], [1, 2], [3, 4]], lambda sheet: sheet.write(cell, "x"))
    with pytest.raises(InputError, match=r"limit (is|of) (10,000,000|500,000|1,000)\b"):
        read_table(raw)


def test_a_small_workbook_that_unpacks_to_a_huge_one_is_refused(monkeypatch):
    monkeypatch.setenv("CMEANS_MAX_CELLS", "1000")
    file = io.BytesIO(workbook([["a"], [1]]))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * 5_000_000)
    with pytest.raises(InputError, match="unpacks to 4 MB"):
        read_table(file.getvalue())


def test_one_long_text_shared_by_many_cells_is_refused(monkeypatch):
    monkeypatch.setenv("CMEANS_MAX_FILE_MB", "1")
    with pytest.raises(InputError, match="limit"):
        read_table(workbook([["n", "x"], *(["a" * 30_000, i] for i in range(500))]))


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [("ROWS", 5, "6 rows"), ("COLUMNS", 5, "6 columns"), ("CELLS", 35, "36 cells")],
)
@pytest.mark.parametrize("name", ["grades.tsv", "grades.xls"])
def test_a_host_sets_the_limits_and_they_are_exact(monkeypatch, name, limit, value, words):
    monkeypatch.setenv(f"CMEANS_MAX_{limit}", str(value))
    with pytest.raises(InputError, match=f"{words} and the limit is {value};"):
        read_table(FILES / name)
    monkeypatch.setenv(f"CMEANS_MAX_{limit}", str(value + 1))
    assert len(read_table(FILES / name).frame) == 6


def test_files_past_the_default_limits_are_refused(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(51 << 20)
    for source, words in [
        (tmp_path / "big.csv", "limit is 50 MB"),
        (b"1,2\n" * 2_000_000, "limit is 500,000"),
        (b"1," * 2_000_000, "limit is 1,000"),
        (tmp_path / "none.csv", "cannot be opened"),
    ]:
        with pytest.raises(InputError, match=words):
            read_table(source)


def test_a_million_empty_rows_below_the_data_do_not_count():
    assert len(read_table(b"a,b\r\n1,2\r\n3,4\r\n" + b",\r\n" * 1_048_000).frame) == 2
