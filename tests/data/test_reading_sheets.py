"""Grade sheets: the same marks, with what teachers put around them."""

import numpy as np
import pytest

from cmeans.data.reading import read
from cmeans.data.selection import select

MARKS = np.random.default_rng(3).integers(40, 100, (14, 3))
NAMES = [*"赵钱孙李周吴郑王冯陈褚卫蒋沈"]
SUBJECTS = ["语文", "数学", "英语"]
KEYS = {
    "number, id and name": (["序号", "学号", "姓名"], lambda i: [i + 1, 2024000 + 3 * i, NAMES[i]]),
    "id with letters": (["Student ID", "Name"], lambda i: [f"S{7 * i:03}", NAMES[i]]),
    "name, then id": (["姓名", "学 号"], lambda i: [NAMES[i], 2024000 + 3 * i]),
    "unknown id": (["Matrikel", "Name"], lambda i: [7024001 + 37 * i, NAMES[i]]),
    "number, second": (["Room", "No."], lambda i: ["A", 2 * i + 1]),
    "name": (["Pupil"], lambda i: [NAMES[i]]),
}


def sheet(keys="number, id and name", marks=MARKS):
    header, cells = KEYS[keys]
    return [header + SUBJECTS, *([*cells(i), *row] for i, row in enumerate(marks))]


def table_of(rows):
    return read("\n".join(",".join(map(str, row)) for row in rows).encode())


def assert_marks(rows, marks=MARKS):
    table = table_of(rows)
    assert (table.features, table.questions) == (SUBJECTS, [])
    assert select(table).raw.tolist() == marks.tolist()
    return table


def about(rows, label, numbers, place=-1):
    cells = [""] * (len(rows[0]) - 3)
    cells[place] = label
    return [*cells, *numbers]


@pytest.mark.parametrize("keys", KEYS)
@pytest.mark.parametrize(("place", "on_top"), [(0, False), (-1, False), (0, True)])
@pytest.mark.parametrize(
    "summaries",
    [
        {"Alles": MARKS.sum(0)},
        {"Schnitt": MARKS.mean(0).round(1)},
        {"": MARKS.mean(0)},
        {"Alles (14)": MARKS.sum(0), "Schnitt": MARKS.mean(0).round(2)},
        {"Max": MARKS.max(0), "Min": MARKS.min(0), "Schnitt": MARKS.mean(0).round(1)},
        {"班级平均": MARKS.mean(0).round(), "不及格人数": [4, 3, 5], "满分": [100] * 3},
    ],
    ids=lambda summaries: "+".join(summaries),
)
def test_summaries_go_whatever_they_are_called(keys, place, on_top, summaries):
    rows = sheet(keys)
    extra = [about(rows, label, numbers, place) for label, numbers in summaries.items()]
    table = assert_marks([rows[0], *extra, *rows[1:]] if on_top else rows + extra)
    assert len(table.frame) == len(MARKS)


@pytest.mark.parametrize("keys", KEYS)
@pytest.mark.parametrize("heading", [False, True])
@pytest.mark.parametrize("statistic", [np.sum, np.mean])
def test_subtotals_go_below_their_groups_or_above(keys, heading, statistic):
    rows = sheet(keys)
    body = []
    for label, group in (("一组", slice(0, 7)), ("二组", slice(7, 14))):
        subtotal = [about(rows, label, statistic(MARKS[group], axis=0).round(2))]
        body += subtotal + rows[1:][group] if heading else rows[1:][group] + subtotal
    total = [about(rows, "两组", MARKS.sum(0))]
    assert_marks([rows[0], *(total + body if heading else body + total)])


def test_a_total_over_blanks_and_one_with_a_dragged_number_go():
    rows = sheet("name")
    rows[3][1] = ""
    assert_marks([*rows, ["Alles", *(MARKS.sum(0) - [MARKS[2, 0], 0, 0])]], np.delete(MARKS, 2, 0))
    assert_marks([*sheet(), [15, "", "Alles", *MARKS.sum(0)]])
    assert_marks([*sheet("name"), ["Schnitt", *MARKS.mean(0).round().astype(int)]])


def test_unknown_statistics_below_the_mean_go_but_a_late_student_with_an_id_stays():
    mean = MARKS.mean(0).round(1)
    assert_marks([*sheet("name"), ["Schnitt", *mean], ["Streuung", 12.1, 13.4, 9.9]])
    assert_marks([*sheet(), ["应考人数", 14, "实考人数", 14, 14, 0]])
    late = [*sheet(), ["", "", "平均", *mean], [15, 2024099, "韩", 61, 62, 63]]
    assert_marks(late, np.vstack([MARKS, [61, 62, 63]]))


def test_a_row_without_the_id_goes_unless_some_sample_has_none_either():
    rows = [*sheet("name, then id"), ["目标", "", 80, 80, 80]]
    assert_marks(rows)
    rows[5][1] = ""
    assert_marks(rows, np.vstack([MARKS, [80, 80, 80]]))


@pytest.mark.parametrize("keys", KEYS)
def test_a_footer_and_a_repeated_header_are_no_samples(keys):
    rows = sheet(keys)
    footer = [["分数段", "90-100", "80-89", "其他"], ["人数", 2, 5, 7], ["任课教师：王", "日期："]]
    table = assert_marks([*rows[:8], rows[0], *rows[8:], [], *footer])
    assert len(table.frame) == len(MARKS)


@pytest.mark.parametrize("keys", KEYS)
@pytest.mark.parametrize(("name", "at"), [("Max", 1), ("Max", 7), ("Max", 14), ("王平均", 14)])
def test_a_student_with_a_summary_s_name_stays(keys, name, at):
    rows = sheet(keys)
    rows[at] = [name if cell in (NAMES[at - 1], "A") else cell for cell in rows[at]]
    assert_marks(rows)


@pytest.mark.parametrize(
    "text",
    [
        "n,a,b\nA,70,80\nB,90,60\nC,80,70",
        "n,a,b\nA,71,83\nB,93,61\nMax,82,72",
        "n,a,b,c\nA,10,200,3\nB,30,600,9\nC,10,600,3\nD,30,200,9\nE,20,400,6",
        "-1.37,5.21\n1.37,-5.21\n2.93,7.77\n-2.93,-7.77\n0,0",
        "0,0\n1,0\n0,1\n1,1\n2,2\n4,4",
        "1\n2\n4\n8\n16\n31",
    ],
)
def test_a_sample_that_happens_to_be_the_mean_or_the_sum_stays(text):
    assert "totals" not in read(text.encode()).decisions


def test_ordinary_tables_lose_no_row_and_no_column():
    for seed in range(60):
        rng = np.random.default_rng(seed)
        n, d, top = rng.integers(5, 40), rng.integers(1, 8), rng.choice([5, 100, 5000])
        values = (rng.random((n, 1)) + rng.random((n, d))) * top / 2
        rows = [[f"f{j}" for j in range(d)], *values.round(rng.choice([0, 1])).tolist()]
        table = table_of(rows)
        assert "totals" not in table.decisions, seed
        assert "derived" not in table.kinds.values(), seed


@pytest.mark.parametrize("n", [4, 14])
@pytest.mark.parametrize("place", [3, 6])
def test_columns_of_totals_and_means_are_not_features(n, place):
    rows = sheet(marks=MARKS[:n])
    rows[0][place:place] = ["甲", "乙"]
    for row, marks in zip(rows[1:], MARKS, strict=False):
        row[place:place] = [marks.sum(), round(marks.mean())]
    table = assert_marks(rows, MARKS[:n])
    assert "Sums and means of other features are not features: 甲, 乙." in table.notes


def test_a_weighted_mark_and_ranks_are_not_features():
    rows = sheet()
    rows[0] += ["总评", "班级名次", "年级排名", "等级"]
    for i, row in enumerate(rows[1:]):
        row += [round(MARKS[i] @ [0.2, 0.3, 0.5]), i + 1, 17 * i + 3, "优良"[i % 2]]
    assert assert_marks(rows).groups == ["等级"]


@pytest.mark.parametrize(
    "facts",
    [
        [["课程", "高数", "学分", 4, "人数", 14]],
        [["课程名称", "高数", "任课教师", "王", "学期", "秋"]],
        [["成绩单"], ["课程号", 10023, "", "学分", 4, ""], ["班级", 2401, "", "学时", 64, ""]],
        [["Course:", "Math", "", "Term:", "Fall", 2024], []],
    ],
)
def test_facts_above_the_header_are_skipped(facts):
    assert_marks(facts + sheet())


@pytest.mark.parametrize("keys", KEYS)
@pytest.mark.parametrize(
    "excuse", [["免修"] * 3, ["转学"] * 3, ["EX", "EX", "EX"], ["缺考", "", "休学"]]
)
def test_a_first_student_with_no_marks_is_not_the_header(keys, excuse):
    rows = sheet(keys)
    rows[1][-3:] = excuse
    assert len(assert_marks(rows, MARKS[1:]).frame) == len(MARKS)


@pytest.mark.parametrize("keys", ["number, id and name", "name, then id", "name"])
@pytest.mark.parametrize("gap", [[], [""]])
def test_a_roster_in_halves_is_one_table(keys, gap):
    rows = sheet(keys)
    right = [rows[0], *rows[9:], *[[""] * len(rows[0])] * 2]
    assert_marks([a + gap + b for a, b in zip(rows, right, strict=False)])


def test_two_exams_of_the_same_students_stay_side_by_side():
    assert select(table_of([row + row for row in sheet("name")])).n == len(MARKS)


FIVE = "Name,Reading,Math\nAnn,50,61\nBen,72,80\nCy,91,85\nDee,64,58\nEve,88,93\n"


@pytest.mark.parametrize(
    "footer",
    [
        "年级平均,71.2,68.4",
        "年级均分,71.2,68.4",
        "School average,71.2,68.4",
        "Year 9 mean,71,68",
        "Top mark,91,93",
        "Top mark,91,93\nBottom mark,50,58",
        "Ceiling,91,93\nFloor,50,58",
    ],
)
def test_statistics_below_names_without_ids(footer):
    assert [*read((FIVE + footer).encode()).frame["Name"]] == ["Ann", "Ben", "Cy", "Dee", "Eve"]


@pytest.mark.parametrize(
    "last", ["Max,71,68", "Max,95,97", "Fay,91,93", "Fay,95,97\nGus,40,41", "Below average,55,60"]
)
def test_samples_that_resemble_statistics_stay(last):
    assert len(read((FIVE + last).encode()).frame) == 5 + len(last.splitlines())


TWELVE = MARKS[:12]
SUMS, MEANS = TWELVE.sum(axis=1), TWELVE.mean(axis=1).round()


def beside(columns):
    extra = [[*columns], *zip(*columns.values(), strict=True)]
    return [[*row, *more] for row, more in zip(sheet(marks=TWELVE), extra, strict=True)]


@pytest.mark.parametrize(
    "columns",
    [
        {"Total": SUMS, "Position": 1 + (SUMS[:, None] < SUMS).sum(axis=1)},
        {"Total": SUMS + 5 * np.isin(range(12), [2, 7])},
        {"总评": MEANS, "绩点": np.where(MEANS < 60, 0, (MEANS - 50) / 10)},
        {"总评": MEANS, "GPA": np.digitize(MEANS, [60, 70, 80, 90])},
        {"Last downloaded from this course": [1718000000] * 12},
    ],
)
def test_columns_that_add_nothing_to_the_marks(columns):
    assert_marks(beside(columns), TWELVE)


def test_a_total_or_a_gpa_of_its_own_is_a_feature():
    own = {"Total": SUMS[::-1], "GPA": np.linspace(2, 4, 12).round(1)}
    assert table_of(beside(own)).features == [*SUBJECTS, *own]


def test_a_row_without_an_id_is_told_the_cause_and_the_cure():
    rows = [f"00{i},{row}" for i, row in enumerate(FIVE.splitlines()[1:], 1)]
    table = read("\n".join(["ID,Name,Quiz,Exam", *rows, ",Fay,70,71"]).encode())
    note = str(table.decisions["totals"].message)
    assert len(table.frame) == 5
    assert all(words in note for words in ("Fay", "has no id", "give it an id"))


def test_a_position_that_ranks_no_total_is_a_feature():
    table = read(b"Time,Position\n0.5,1\n1.2,2\n1.9,4\n2.2,5\n3.1,6\n4.4,6")
    assert table.features == ["Time", "Position"]
