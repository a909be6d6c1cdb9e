import re

import pytest

from cmeans import InputError, fit, read_table
from cmeans.data.selection import select
from cmeans.text import words
from cmeans.view.result.pieces import pieces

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


def test_blanks_can_mean_zero_even_in_a_column_that_is_mostly_blank():
    table = read_table(b"site,Si,Na,Pb\nA,70,,2\nB,65,3,\nC,61,,9\nD,80,,4\nE,55,,1\n")
    assert select(table).features == ("Si", "Pb")
    dataset = select(table, missing="zero")
    assert dataset.raw.tolist() == [[70, 0, 2], [65, 3, 0], [61, 0, 9], [80, 0, 4], [55, 0, 1]]
    assert dataset.notes == ("5 missing values count as zero.",)


def test_rows_count_the_data_alone_in_notes_and_in_names():
    table = read_table(b"Title\n\na,b\nTotal,19\n1,2\n\n3,oops\n5,8\n7,9\n")
    dataset = select(table)
    assert [dataset.name(i) for i in range(3)] == ["#1", "#3", "#4"]
    assert any("“oops” in row 2" in note for note in table.notes)
    assert any("“Total” on line 4" in note for note in table.notes)


CUSTOMERS = "1,2,Shop\n2,1,Shop\n1.5,1,Web\n9,8,Web\n8,9,Web\n9,9.5,Web\n"


def result_of(dataset):
    made = pieces(dataset, fit(dataset.X, k=2, init=dataset.X[[0, 3]]), words("en"))
    return made.figures + made.confusion + made.mixes


def test_a_text_column_describes_the_clusters_without_scoring_them():
    html = result_of(select(read_table(f"a,b,Channel\n{CUSTOMERS}".encode())))
    mix = re.sub(r"(<[^>]+>|● )+", " ", html.partition("“Channel” in each cluster")[2])
    assert mix.strip() == "Shop Web Cluster 1 67% 33% Cluster 2 – 100% All samples 33% 67%"
    assert "accuracy" not in html


@pytest.mark.parametrize(
    ("header", "choice"), [("a,b,Species\n", {}), ("", {}), ("a,b,Channel\n", {"label": "Channel"})]
)
def test_a_text_column_scores_by_its_name_its_place_or_the_user_s_word(header, choice):
    html = result_of(select(read_table((header + CUSTOMERS).encode()), **choice))
    assert "83.33%" in html
    assert "in each cluster" not in html
