"""Each case is a kind of file that people really save, with its right reading."""

import numpy as np
import pytest

from cmeans import InputError, read_table
from cmeans.data.reading import read
from cmeans.data.selection import select

XY = [[1.5, 20], [2.25, 31], [-3.5, 47]]
NAN = float("nan")

SAME_TABLE = {
    "commas": "x,y\n1.5,20\n2.25,31\n-3.5,47",
    "old Mac line ends": "x,y\r1.5,20\r2.25,31\r-3.5,47\r",
    "doubled returns": "x,y\r\r\n1.5,20\r\r\n2.25,31\r\r\n-3.5,47\r\r\n",
    "spaces after commas": 'x, "y"\n1.5, 20\n2.25, 31\n-3.5, "47"\n',
    "decimal commas": "x;y\n1,5;20\n2,25;31\n-3,5;47\n",
    "quoted decimal commas": 'x,y\n"1,5",20\n"2,25",31\n"-3,5",47\n',
    "decimal commas and spaces": "x y\n1,5 20\n2,25 31\n-3,5 47\n",
    "sep line": "sep=;\nx;y\n1.5;20\n2.25;31\n-3.5;47\n",
    "full width": "x，y\n１．５，２０\n2.25,31\n−3.5，47\n",
    "ideographic spaces": "x\u3000y\n1.5\u300020\n2.25\u3000\u300031\n-3.5\u300047\n",
    "markdown": "Points\n\n| x | y |\n|--:|:-:|\n| 1.5 | 20 |\n| 2.25 | **31** |\n| -3.5 | 47 |\n",
    "code fence": "```csv\nx,y\n1.5,20\n2.25,31\n-3.5,47\n```\n",
    "numpy comments": "# made in 2020\n# x y\n1.5e+00 2e1\n2.25 31\n-3.5 47\n",
    "typed points": "x,y\n(1.5, 20)\n(2.25, 31),\n(-3.5, 47)\n",
    "title and notes": "Survey of 2020\n\nx,y\n1.5,20\n\n2.25,31\n-3.5,47\n\nSource: us, 2021\n",
    "padded title": "Survey,\nx,y\n1.5,20\n2.25,31\n-3.5,47\n,\nmeasured by us,\n,\n,\n",
    "details above": "Year,2020\nRooms,3\nx,y\n1.5,20\n2.25,31\n-3.5,47\n",
    "trailing separators": "x,y,\n1.5,20,\n2.25,31,\n-3.5,47,\n",
    "trailing separators on data": "x,y\n1.5,20,\n2.25,31,\n-3.5,47,\n",
    "empty column": ",x,,y\n,1.5,,20\n,2.25,,31\n,-3.5,,47\n",
    "R write.table": '"x" "y"\n"a b" 1.5 20\n"c" 2.25 31\n"d" -3.5 47\n',
    "R print": "     x  y\n1  1.5 20\n2 2.25 31\n3 -3.5 47\n",
    "pandas index": ",x,y\n0,1.5,20\n1,2.25,31\n2,-3.5,47\n",
    "pandas index twice": ",Unnamed: 0,x,y\n0,0,1.5,20\n1,4,2.25,31\n2,9,-3.5,47\n",
    "pandas index of a subset": ",x,y\n17,1.5,20\n3,2.25,31\n40,-3.5,47\n",
    "names with spaces": "city x y\nNew York 1.5 20\nParis 2.25 31\nSan Luis Obispo -3.5 47\n",
    "two-word names": "name x y\nLi Lei 1.5 20\nHan Mei 2.25 31\nJim Green -3.5 47\n",
    "numbers in names": "            x  y\nFiat 128  1.5 20\nKa       2.25 31\nA 4 GT   -3.5 47",
    "sideways": "x 1.5 2.25 -3.5\ny 20 31 47\n",
    "lines in quotes": '"x,y"\n"1.5,20"\n"2.25,31"\n"-3.5,47"\n',
    "pandas print": "      x   y\n0   1.5  20\n1  2.25  31\n2  -3.5  47\n\n[3 rows x 2 columns]",
    "counts above": '# file\n#\n"Two sizes"\n3 columns\n3 rows\n"Name" "x" "y"\n'
    '"Al b"  1.5  20\n"C"    2.25  31\n"D"    -3.5  47\n',
    "currency": "x,y\n$1.50,20%\n$2.25 ,31 %\n($3.50),47%\n",
    "units in cells": "x,y\n1.5 cm,20元\n2.25cm,31元\n-3.5 cm,47元\n",
    "total": "who,x,y\na,1.5,20\nb,2.25,31\nc,-3.5,47\nTotal:,0.25,98\n",
    "total under an id": "学号,x,y\n01,1.5,20\n02,2.25,31\n03,-3.5,47\n合 计,0.25,98\n",
    "total first": "地区,x,y\n全国,0.25,98\n甲,1.5,20\n乙,2.25,31\n丙,-3.5,47\n",
    "subtotals": "g,x,y\na,1.5,20\nb,2.25,31\nTotal,3.75,51\nc,-3.5,47\nGrand total,0.25,98\n",
    "statistics": "n,x,y\na,1.5,20\nb,2.25,31\nc,-3.5,47\n\nMean,0.08,32.7\nMax,2.25,47\n",
    "bare total": "n,x,y\na,1.5,20\nb,2.25,31\nc,-3.5,47\n,0.25,98\n",
    "dates": "d,t,x,y\n20240101,1/2/24,1.5,20\n20240105,2/2/24,2.25,31\n20240211,3/2/24,-3.5,47",
    "signature": "姓名,x,y\n甲,1.5,20\n乙,2.25,31\n丙,-3.5,47\n制表人：丁,日期：,2024\n",
    "arff": "% c\n@relation r\n@attribute x real\n@attribute 'y' numeric\n@attribute k {1,2}\n"
    "@attribute s string\n@data\n1.5,20,1,'a, b'\n% c\n2.25, 31,2, 'c'\n-3.5,47,1,?\n",
}


@pytest.mark.parametrize("kind", SAME_TABLE)
def test_one_table_in_many_forms(kind):
    table = read(SAME_TABLE[kind].encode())
    assert table.features == ["x", "y"]
    assert table.frame[["x", "y"]].to_numpy().tolist() == XY
    assert not table.questions


@pytest.mark.parametrize(
    "text",
    [
        "A1(1.5, 20), A2(2.25,31)\nA3 = （−3.5，47）",
        "[[1.5, 20], [2.25, 31], [-3.5, 47]]",
        "X = [1.5 20;\n2.25 31;\n-3.5 47];",
    ],
)
def test_points_typed_as_in_a_textbook(text):
    assert select(read(text.encode())).raw.tolist() == XY


def test_one_line_of_numbers_is_one_feature():
    assert select(read(b"2, 4, 10, 12, 3")).raw.tolist() == [[2], [4], [10], [12], [3]]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-le", "utf-16-be"]
)
def test_chinese_in_each_encoding(encoding):
    text = "姓名\t语文\t数学\r\n张三\t85\t90\r\n李四\t72\t66\r\n王五\t91\t78\r\n"
    table = read_table(text.encode(encoding))
    assert (table.name, table.features) == ("姓名", ["语文", "数学"])


def test_text_that_comes_late_in_a_long_file_sets_the_encoding():
    text = "city,x\n" + "Paris,1.5\n" * 40_000 + "乌鲁木齐市,2.5\n"
    assert read_table(text.encode("gbk")).frame["city"].iloc[-1] == "乌鲁木齐市"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a,1.5,2\nb,3,4.5\n", ["x1", "x2", "x3"]),
        ("Li,70,80,90\nWu,61,85,77\nHe,93,52,88\n", ["x1", "x2", "x3", "x4"]),
        ("1,2\n3,4\n5,7\n", ["x1", "x2"]),
        ("0 1\n1 0\n1 1\n", ["x1", "x2"]),
        ("?,1.5,2\n1,3,4.5\n2,3,4\n", ["x1", "x2", "x3"]),
        ("land,2019,2020\nA,1.5,2\nB,3,4.5\n", ["land", "2019", "2020"]),
        ("GDP\nid,land,2020,2015,2000\n1,A,1,2,3\n2,B,4,5,6\n",
         ["id", "land", "2020", "2015", "2000"]),
        (",0,1\n0,1.5,2.5\n1,3.5,4.5\n2,3.1,4.1\n", ["#1", "0", "1"]),
        ("0,1,2\n.5,.2,.1\n.3,.4,.9\n.1,.7,.2\n", ["0", "1", "2"]),
        ("a,a,,a (2)\n1.5,2,3,4\n5,6,7,8\n", ["a", "a (3)", "#3", "a (2)"]),
        ("#,of\n1,2.5\n2,4\n", ["#", "of"]),
        ("who,h,w\n,cm,kg\nA,170,60\nB,165,55\n", ["who", "h (cm)", "w (kg)"]),
        ("姓名,期中,,期末,\n,语文,数学,语文,数学\n甲,1,2,3,4\n乙,5,6,7,9\n",
         ["姓名", "期中 语文", "期中 数学", "期末 语文", "期末 数学"]),
        ("land,GDP,,People,\n,2019,2020,2019,2020\nA,1,2,3,4\nB,5,6,7,9\n",
         ["land", "GDP 2019", "GDP 2020", "People 2019", "People 2020"]),
        ("成绩表,,,\n班级：一班,,,2024年\n姓名,a,b,c\n甲,1,2,3\n乙,4,5,7\n",
         ["姓名", "a", "b", "c"]),
        ("Author,Li,,\nwho,a,b,c\nA,1,2,3\nB,4,5,7\n", ["who", "a", "b", "c"]),
        ("Two words\na b\n1.5 2\n3 4\n", ["a", "b"]),
        ("Sepal length  Sepal width\n5.1           3.5\n4.9           3.0\n",
         ["Sepal length", "Sepal width"]),
        (",x1,x2\n0,1.5,2\n1,3,4\n", ["#1", "x1", "x2"]),
        ("nm,400.5,401,401.5,402,402.5\n" + "a,.1,.4,.2,.3,.9\n" * 3,
         ["nm", "400.5", "401", "401.5", "402", "402.5"]),
        ("2 3\n1.5 2 3\n4 5 7\n", ["x1", "x2", "x3"]),
        ("height\n170\n165\n180\n", ["height"]),
        ("Body height\n1,70\n1,65\n2\n", ["Body height"]),
        ("170\n165.5\n180\n", ["x1"]),
        ('"v"\n"1" 2.5\n"2" 3.5\n', ["#1", "v"]),
    ],
)  # fmt: skip
def test_headers(text, names):
    table = read(text.encode())
    assert list(table.frame.columns) == names
    assert not table.questions


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6]),
        (["1.234,5", "1.234", "0,5"], [1234.5, 1234, 0.5]),
        (["1,234", "0,232", "5"], [1.234, 0.232, 5]),
        (["1\u202f234,5", "12 000", "1'000"], [1234.5, 12000, 1000]),
        (["1,23,456", "-$5.5", "$-2"], [123456, -5.5, -2]),
        (["1.5", "2,5", "3.25"], [1.5, 2.5, 3.25]),
        (["1.5", "NA", "#DIV/0!", "?", "—", "n/a", "2"], [1.5, NAN, NAN, NAN, NAN, NAN, 2]),
        (["1.5", "inf", "1e999", "2", "3"], [1.5, NAN, NAN, 2, 3]),
        (["170cm", "1.8m", "165cm", "180"], [170, NAN, 165, 180]),
        (["10%", "0.5", "0", "30%"], [10, NAN, 0, 30]),
    ],
)
def test_spellings_of_numbers(cells, values):
    text = "who\tv\n" + "".join(f"p{i}\t{cell}\n" for i, cell in enumerate(cells))
    np.testing.assert_array_equal(read(text.encode()).frame["v"], values)


@pytest.mark.parametrize(
    ("text", "key", "answer", "first"),
    [
        ("a;b\n1.234;7\n2.500;8\n", "decimal", ",", 1234),
        ("a\tb\n1,234\t7\n2,500\t8\n", "decimal", ",", 1.234),
        ("a,b\n12.669,214\n7.057,1.762\n6.353,2.405\n", "decimal", ".", 12.669),
        ("height\n1,70\n1,65\n", "separator", ",", 1),
        ("2019,2020\n1990,2001\n1985,1999\n", "header", 0, 2019),
        ("0,1\n0.5,1.2\n0.7,3.1\n", "header", 0, 0),
    ],
)
def test_what_is_unclear_is_asked_until_it_is_answered(text, key, answer, first):
    with pytest.warns(UserWarning, match=f"pass {key}"):
        table = read_table(text.encode())
    assert [question.key for question in table.questions] == [key]
    assert table.questions[0].question in table.notes
    settled = read(text.encode(), **{key: answer})
    assert not settled.questions
    assert settled.frame.iloc[0, 0] == first


def columns(header=True, **values):
    rows = [",".join(map(str, row)) for row in zip(*values.values(), strict=True)]
    return read("\n".join([",".join(values)] * header + rows).encode())


A, B = np.random.default_rng(0).normal(size=(2, 30)).round(2)
CODES = [1] * 10 + [2] * 10 + [3] * 10


@pytest.mark.parametrize(
    ("name", "values", "is_feature"),
    [
        ("StudentID", range(500, 3500, 100), False),
        ("Person", range(1, 31), False),
        ("学号", range(2021001, 2021031), False),
        ("账户", range(2021010100, 2021010400, 10), False),
        ("plot", [f"{i * 7:04}" for i in range(30)], False),
        ("year", [2007, 2008, 2009] * 10, False),
        ("target", CODES, False),
        ("性别", [0, 1] * 15, False),
        ("x", range(1, 31), True),
        ("income", range(15, 105, 3), True),
        ("age", range(18, 48), True),
        ("children", CODES, True),
        ("排名", range(30, 0, -1), False),
        ("国际排名", range(20, 110, 3), True),
        ("wine", [5, *range(5, 150, 5)], True),
        ("acid", CODES, True),
        ("NO", A, True),
        ("years", range(3, 63, 2), True),
        ("Body mass index", range(16, 46), True),
    ],
)
def test_which_columns_are_features(name, values, is_feature):
    assert columns(**{name: values}, a=A, b=B).features == [name] * is_feature + ["a", "b"]


def test_a_class_code_without_a_header_is_found_first_or_last():
    assert columns(False, k=CODES, a=A, b=B).label == "x1"
    assert columns(False, a=A, b=B, k=[2, 4] * 15).label == "x3"
    assert columns(False, a=CODES, b=CODES[::-1], c=[1, 2, 3] * 10).label is None


def test_case_numbers_without_a_header_and_a_last_yes_or_no_are_not_features():
    cases = np.random.default_rng(0).integers(10**5, 10**7, 30)
    assert columns(False, n=cases, a=A, b=B, c=A * B).features == ["x2", "x3", "x4"]
    table = columns(a=A, b=B, bought=[0, 1, 1] * 10)
    assert (table.features, table.groups, table.label) == (["a", "b"], ["bought"], None)


def test_an_id_is_left_out_and_a_column_of_two_values_is_not():
    table = columns(id=range(1, 9), v=[1, 2] * 4)
    assert table.features == ["v"]
    assert "Ids and row numbers are not features: id." in table.notes


def test_ids_keep_their_digits_and_name_the_samples():
    ids = ["110101199003070011", "11010119900307002X", "110101199003070038"]
    table = columns(card=ids, a=[1.5, 2, 3])
    assert table.frame["card"].tolist() == list(select(table).names) == ids
    assert select(columns(id=["007", "010"], a=[1.5, 2])).name(0) == "007"


@pytest.mark.parametrize("word", ["Max", "Total", "Average", "World"])
def test_a_sample_that_is_called_like_a_total_stays(word):
    assert len(read(f"n,x,y\na,1,9\nb,5,2\n{word},3,4\nc,7,7\nd,2,8\n".encode()).frame) == 5


def test_a_last_sample_called_max_or_rated_average_stays():
    assert len(read(b"n,x,y\na,1,9\nb,5,2\nc,7,7\nMax,3,4\n").frame) == 4
    assert len(columns(rating=["Good", "Average"] * 15, a=A, b=B).frame) == 30


def test_totals_can_be_brought_back():
    raw = SAME_TABLE["total"].encode()
    assert "“Total:” on line 5" in read(raw).decisions["totals"].message
    assert len(read(raw, totals="keep").frame) == 4


@pytest.mark.parametrize(
    "row", ["Z,,,", "Z,缺考,缺考,缺考", "Z,4,,", "Z,NA,NA,NA", "Z,4,oops,6", "Z,<1,oops,6"]
)
@pytest.mark.parametrize("place", [0, 2, 4])
def test_a_row_with_gaps_is_a_row_wherever_it_stands(row, place):
    rows = ["A,1,2,3", "B,4,5,7", "C,2,8,1", "D,9,1,5"]
    rows.insert(place, row)
    frame = read("\n".join(["who,a,b,c", *rows]).encode()).frame
    assert list(frame.columns) == ["who", "a", "b", "c"]
    assert frame["who"].tolist() == [one[0] for one in rows]


def test_a_stray_word_is_reported_with_its_row_and_keeps_the_column():
    table = read(b"Title\n\na,b\n1,2\n3,about 4\n5,6\n7,9\n")
    assert table.features == ["a", "b"]
    assert any("“about 4” in row 2" in note for note in table.notes)


def test_a_mostly_empty_column_does_not_cost_the_rows():
    table = columns(a=A, b=B, bonus=[5, 7] + [""] * 28)
    assert (table.features, select(table).n) == (["a", "b"], 30)
    assert select(table, ["a", "bonus"]).n == 2


def test_a_blank_in_aligned_text_stays_in_its_column():
    text = "who     a    b  c\nAl    1.5   20  3\nBo    2.5       4\nCy   13.5  100  5\n"
    np.testing.assert_array_equal(read(text.encode()).frame["b"], [20, NAN, 100])


def test_quoted_names_after_aligned_numbers():
    table = read(
        b'18.0   8   307.0\t"ford torino"\n15.0   8   ?    \t"buick"\n16.5   6   97.0\t"a b c"\n'
    )
    assert table.frame["x4"].tolist() == ["ford torino", "buick", "a b c"]
    assert table.features == ["x1", "x2", "x3"]


@pytest.mark.parametrize(("width", "lines"), [(2, 200), (10, 70), (60, 40)])
@pytest.mark.parametrize("line", ["About this data, in words.", "Made in,2020,"])
def test_a_long_preamble_is_skipped(width, lines, line):
    values = np.random.default_rng(0).normal(size=(300, width)).round(4)
    names = [f"f{j}" for j in range(width)]
    preamble = [line if width > 2 else "In words."] * lines
    rows = [*preamble, *(",".join(map(str, row)) for row in [names, *values])]
    np.testing.assert_array_equal(read("\n".join(rows).encode()).frame[names], values)


def test_the_rows_of_the_table_can_be_set():
    raw = b"a,b\n1,2\n3,5\n\nc,d\n5,6\n7,9\n8,1\n"
    assert read(raw, last_row=2).frame.to_dict("list") == {"a": [1, 3], "b": [2, 5]}
    assert read(raw, first_row=4).frame.to_dict("list") == {"c": [5, 7, 8], "d": [6, 9, 1]}
    assert list(read(b"1,2\n3,4\n5,7\n", header=True).frame.columns) == ["1", "2"]


@pytest.mark.parametrize(
    ("raw", "words"),
    [
        (b"", "nothing to read"),
        (b" \n,,\n", "nothing to read"),
        (b"a,b\n", "no rows"),
        (b"a,b\nc,d\ne,f\n", "No column holds numbers"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a table"),
        (b'[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', "not a table"),
        (b"<html><p>1, 2</p>", "web page"),
        (b"PK\x03\x04broken", "damaged"),
        (b"n,a,b\nA,1,2\nKorea, South,3,4\nB,5,6\nC,1,1\n", "Line 3 .* has 4 cells"),
        (b"n,a,b\nKorea, South,3,4\nA,1,2\nB,5,6\nC,1,1\n", "Line 2 .* has 4 cells"),
        (b"n,a,b\nA,1,2\nB,5,6\nC,1,1\nKorea, South,3,4\n", "Line 5 .* has 4 cells"),
        (b'a,b,n\n1,2,A\n3,4,"B\n5,6,C\n7,8,D\n', "Line 3 opens a quotation"),
        (b"@relation r\n@attribute a real\n@data\n{0 1}\n", "sparse"),
    ],
)
def test_refusals_name_the_cause(raw, words):
    with pytest.raises(InputError, match=words):
        read_table(raw)


@pytest.mark.parametrize("setting", [{"sep": ","}, {"header": 9}, {"last_row": 99}])
def test_a_wrong_setting_is_named(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        read_table(b"a,b\n1,2\n", **setting)
