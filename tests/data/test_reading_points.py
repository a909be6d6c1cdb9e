"""Points and lists as homework sheets and programs write them."""

import pytest

from cmeans import InputError
from cmeans.data.reading import read
from cmeans.data.selection import select

POINTS = [[1, 9], [3, 5], [7, 4], [8, 2]]


def samples(text):
    table = read(text.encode())
    assert not table.questions
    return select(table)


@pytest.mark.parametrize(
    "text",
    [
        "(1,9)\n(3,5)\n(7,4)\n(8,2)",
        "(1,9) (3,5)\n(7,4) (8,2)",
        "• (1, 9)\n• (3, 5)\n• (7, 4)\n• (8, 2)",
        "- 1, 9\n- 3, 5\n- 7, 4\n- 8, 2",
        "* 1 9\n* 3 5\n* 7 4\n* 8 2",
        "1. 1, 9\n2. 3, 5\n3. 7, 4\n4. 8, 2",
        "1) A: 1, 9\n2) B: 3, 5\n3) C: 7, 4\n4) D: 8, 2",
        "1、1，9\n2、3，5\n3、7，4\n4、8，2",
        "a) 1, 9\nb) 3, 5\nc) 7, 4\nd) 8, 2",
        "A: x=1, y=9\nB: x=3, y=5\nC: x=7, y=4\nD: x=8, y=2",
        "A(1,0; 9,0), B(3,0; 5), C(7; 4), D(8; 2,0)",
        "A: 1, 9\nB: 3, 5\nC: 7, 4\nD: 8, 2",
        "A = 1, 9\nB = 3, 5\nC = 7, 4\nD = 8, 2",
        "(1) (1,9)\n(2) (3,5)\n(3) (7,4)\n(4) (8,2)",
        "(a) (1,9) (b) (3,5) (c) (7,4) (d) (8,2)",
        "1. A(1,9)  2. B(3,5)\n3. C(7,4)  4. D(8,2)",
        "①（1，9）\n②（3，5）\n③（7，4）\n④（8，2）",
        "1、甲（1，9）；\n2、乙（3，5）；\n3、丙（7，4）；\n4、丁（8，2）。",
        "将下列 4 个点分为 2 类：A1（1，9）、A2（3，5）、A3（7，4）和 A4（8，2）。",
        "Cluster these 4 points, k = 2:\nA(1,9), B(3,5), C(7,4) and D(8,2).\nShow 3 steps.",
        "A1(1,9), A2(3,5), A3(7,4), A4(8,2).\nThe first centers are A1(1,9) and A4(8,2).",
        "X = {(1,9), (3,5), (7,4), (8,2)}",
        "{{1, 9}, {3, 5}, {7, 4}, {8, 2}}",
        "double p[4][2] = {{1,9},{3,5},{7,4},{8,2}};",
        "x1=(1,9)^T, x2=(3,5)^T, x3=(7,4)^T, x4=(8,2)^T",
        "x₁=[1 9]ᵀ，x₂=[3 5]ᵀ，x₃=[7 4]ᵀ，x₄=[8 2]ᵀ",
        r"$x_1=(1,9)^T,\ x_2=(3,5)^T,\quad x_{3}=\left(7,4\right)^{T}, x_4=(8,2)^\top$",
        "ω1: {(1,9), (3,5)}\nω2: {(7,4), (8,2)}",
        "import numpy as np\nX = np.array([[1, 9], [3, 5],\n   [7, 4], [8, 2]], dtype=float)",
        "points = [\n  (1, 9),  # first\n  (3, 5),\n  (7, 4),\n  (8, 2),\n]",
        "array([[1., 9.],\n       [3., 5.],\n       [7., 4.],\n       [8., 2.]])",
        "[[1. 9.]\n [3. 5.]\n [7. 4.]\n [8. 2.]]",
        "X = [1, 9; 3, 5; 7, 4; 8, 2];",
        "X = [1 9\n     3 5\n     7 4\n     8 2]",
        "1 9; 3 5; 7 4; 8 2",
        "1,9 3,5 7,4 8,2",
        "1,9; 3,5; 7,4; 8,2",
        "1,9;3,5;7,4;8,2",
        "1, 9,\n3, 5,\n7, 4,\n8, 2",
        "X=[1 3 7 8;9 5 4 2]'",
        "X = [1 3 7 8\n     9 5 4 2].';",
        "X = np.array([[1, 3, 7, 8], [9, 5, 4, 2]]).T",
        "[1 9]', [3 5]', [7 4]', [8 2]'",
        "x = [1, 3, 7, 8]\ny = [9, 5, 4, 2]",
        "height <- c(1, 3, 7, 8)\nweight <- c(9, 5, 4, 2)",
        "{'A': (1, 9), 'B': (3, 5), 'C': (7, 4), 'D': (8, 2)}",
        '{"A": [1, 9], "B": [3, 5], "C": [7, 4], "D": [8, 2]}',
        'name,at\nA,"(1,9)"\nB,"(3,5)"\nC,"(7,4)"\nD,"(8,2)"',
        "| No | At |\n|---|---|\n| 1 | (1,9) |\n| 2 | (3,5) |\n| 3 | (7,4) |\n| 4 | (8,2) |",
        "点\t坐标\t类别\nP1\t(1,9)\t甲\nP2\t(3,5)\t甲\nP3\t(7,4)\t乙\nP4\t(8,2)\t乙",
    ],
)
def test_points(text):
    assert samples(text).raw.tolist() == POINTS


@pytest.mark.parametrize(
    "text",
    [
        "{2, 4, 10, 12, 3}",
        "D = ｛2，4，10，12，3｝",
        "2、4、10、12、3",
        "数据：2，4，10，12，3",
        "Data: 2, 4, 10, 12, 3.",
        "x <- c(2, 4, 10, 12, 3)",
        "np.array([2, 4, 10,\n          12, 3])",
        "[2; 4; 10; 12; 3]",
        "[2 4 10 12 3]'",
        "2, 4,\n10, 12,\n3",
        "2，4，10，\n12，3",
        "2, 4,\n10,\n12,\n3",
        "- 2\n- 4\n- 10\n- 12\n- 3",
        "1. 2\n2. 4\n3. 10\n4. 12\n5. 3",
        "A = 2\nB = 4\nC = 10\nD = 12\nE = 3",
        "x1=2, x2=4, x3=10, x4=12, x5=3",
        "Divide {2, 4, 10, 12, 3} into 2 clusters.",
    ],
)
def test_lists(text):
    assert samples(text).raw.ravel().tolist() == [2, 4, 10, 12, 3]


def test_names_of_points_and_of_coordinates_are_kept():
    dataset = samples("Height, Weight\n- Ann (162, 54)\n- Ben (178, 71)\n- Cy (170, 60)")
    assert (dataset.features, list(dataset.names)) == (("Height", "Weight"), ["Ann", "Ben", "Cy"])
    assert samples("A(1,2,3), B(4,5,9), C(7,1,8)").features == ("x1", "x2", "x3")


def test_a_point_is_never_a_negative_number_but_a_debt_is():
    frame = read(b"who\tv\na\t(1,9)\nb\t(1,234.5)\nc\t7\nd\t(30)\ne\t8\nf\t9").frame
    assert frame["v"].fillna(0).tolist() == [0, -1234.5, 7, -30, 8, 9]


def test_a_table_with_a_bracket_in_a_name_stays_a_table():
    assert samples("who,a [0 1],b [0 9]\nA,1,9\nB,3,5\nC,7,4\nD,8,2").raw.tolist() == POINTS


@pytest.mark.parametrize(
    "text",
    [
        "A(1,9), B(3,5,1), C(7,4)",
        "A(1/2,3), B(2,5), C(4,4), D(1,1)",
        "A(1,3), B(2,5), C(4,4), D(1,x)",
        "Due on 12 March\nRead pages 10 to 25\nAnswer all 3 parts of it",
        "(1,2,3)\n(4,x,6)\n(7,8,9)\n(1,1,1)",
        "Homework\n1. Use 3 clusters at first\n2. Run it 10 times or so\n3. Submit by 5 pm today",
        "The class has 30 students in all.\nWe meet in room 12 every week.\nBring 2 pens with you.",
        "本班共有 30 名学生参加考试。\n其中有 12 人成绩优秀。\n另有 2 人缺考需要补考。",
        "for i in range(1, 10):\n    print(i)\nplt.figure(figsize=(8, 6))",
        "k = 3\nn = 150\nseed = 0\nmodel = KMeans(k)",
        "int k = 3;\nint n = 150;\nint seed = 0;",
        "clear all\nk = 3;\nn = 150;\nX = rand(150, 2);\nidx = kmeans(X, k);",
        "序号,学号,姓名\n1,2024001,甲\n2,2024002,乙\n3,2024003,丙",
    ],
)
def test_prose_programs_and_broken_lists_are_refused(text):
    with pytest.raises(InputError):
        read(text.encode())


BARE, NAMED = "(1,9),(3,5),(7,4),(8,2)", "A(1,9), B(3,5), C(7,4), D(8,2)"


def skips_centers(text):
    return any("starting centers" in str(note) for note in read(text.encode()).notes)


@pytest.mark.parametrize("points", [BARE, NAMED])
@pytest.mark.parametrize(
    "task",
    [
        "{}. Start from A(1,9) and C(7,4).",
        "{}. Use A(1,9) and C(7,4).",
        "{}, m1=(1,9), m2=(7,4)",
        "样本为{}，取m1=(1,9), m2=(7,4)为初始聚类中心",
        "{}\nc1=(0,0), c2=(5,5)",
        "μ1=(0,0), μ2=(5,5)\n{}",
        "Initial centers: (1,1), (5,5)\nPoints: {}",
        "初始中心为(1,1)和(5,5)，样本为{}",
        "Take (1,1) and (5,5) as centers and cluster {}",
        "Find the centers of {}. Let us take (1,1) and (5,5) as seeds.",
        "{}\nCenter 1: (1,1)\nCenter 2: (5,5)",
    ],
)
def test_starting_centers_are_skipped_with_a_note(task, points):
    dataset = samples(task.format(points))
    assert dataset.raw.tolist() == POINTS
    assert skips_centers(task.format(points))
    assert points == BARE or list(dataset.names) == [*"ABCD"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("c1=(1,9), c2=(3,5), c3=(7,4), c4=(8,2)", 4),
        ("A(1,9), B(3,5). Also C(7,4) and D(8,2).", 4),
        ("Find the centers of (1,9), (3,5), (7,4). Add (8,2).", 4),
        ("A1(2,10), A2(2,5), A3(8,4), B1(5,8), B2(7,5), B3(6,4), C1(1,2), C2(4,9)", 8),
        ("C1: (1,9), (3,5), (2,2)\nC2: (7,4), (8,2), (9,9)", 6),
        ("(1,9), (3,5), (7,4), (1,9), (3,5)", 5),
    ],
)
def test_points_with_no_sign_of_centers_stay(text, count):
    assert len(samples(text).raw) == count
    assert not skips_centers(text)


def test_a_fraction_is_named_as_the_cause():
    with pytest.raises(InputError, match="“1/2” is a fraction"):
        read(b"(1/2, 3), (3/2, 4), (5, 1)")


def test_a_long_table_whose_lines_end_in_commas_is_no_wrapped_list():
    text = "".join(f"{i % 17},{i % 23},\n" for i in range(2000))
    assert samples(text).raw.shape == (2000, 2)
