import pytest

from cmeans import InputError, read_table
from cmeans.data.selection import select

TABLE = read_table(
    b"who,a,b,class\nAl,1,10,Male\nBo,,20,male\n,3,,Male.\nDi,8,60,\nEd,NA,NA,Female\nFy,4,30,Female\n"
    b"Gu,4,30,Female\nHa,4,30,Male\nIo,4,30,Male\nJo,4,30,Male\n"
)


def test_rows_with_a_missing_feature_are_left_out_and_counted():
    dataset = select(TABLE)
    assert dataset.rows.tolist() == [0, 3, 5, 6, 7, 8, 9]
    assert dataset.raw[:2].tolist() == [[1, 10], [8, 60]]
    assert dataset.notes[0].startswith("3 of 10 rows are left out")


def test_only_chosen_features_cost_rows():
    dataset = select(TABLE, ["a"])
    assert [dataset.name(i) for i in range(3)] == ["Al", "#3", "Di"]


def test_gaps_can_be_filled_with_the_mean_but_an_empty_row_is_not_invented():
    dataset = select(TABLE, missing="mean")
    assert dataset.raw[1:3].tolist() == [[4, 20], [3, 30]]
    assert 4 not in dataset.rows
    assert dataset.notes[1].startswith("2 missing values")


def test_spellings_of_one_class_are_one_class():
    dataset = select(TABLE, missing="mean")
    assert dataset.class_names == ("Male", "Female")
    assert dataset.classes[:5].tolist() == [0, 0, 0, -1, 1]


def test_a_numeric_column_chosen_as_the_class_is_no_longer_a_feature():
    dataset = select(TABLE, label="b", name=None)
    assert (dataset.features, dataset.class_names) == (("a",), ("10", "30", "60"))
    assert dataset.name(1) == "#3"
    assert select(TABLE, label=None).classes is None


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        ({"features": []}, "No feature"),
        ({"features": ["who"]}, "“who” is not a column of numbers"),
        ({"label": "age"}, "no column “age”"),
        ({"missing": "median"}, "median"),
    ],
)
def test_wrong_choices_are_named(choice, words):
    with pytest.raises(InputError, match=words):
        select(TABLE, **choice)


def test_features_that_share_no_row_are_refused():
    with pytest.raises(InputError, match="No row has all"):
        select(read_table(b"a,b\n1.5,\n,2\n3,\n,5\n"), ["a", "b"])


def test_a_class_column_that_is_empty_in_every_sample_gives_no_classes():
    table = read_table(b"a,b,kind\n1,2,\n3,5,\n4,7,\n6,1,\n7,,x\n")
    dataset = select(table, ["a", "b"], "kind")
    assert (dataset.n, dataset.classes) == (4, None)
