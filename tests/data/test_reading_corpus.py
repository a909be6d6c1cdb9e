import json

import pytest

from cmeans import read_table
from cmeans.data.selection import select

# Model-labelled: the class column of each file that has one. The other files have none.
LABELS = {
    "penguins.csv": "species",
    "Iris_kaggle.csv": "Species",
    "iris.data": "x5",
    "iris.arff": "class",
    "winequality-red.csv": "quality",
    "seeds_dataset.txt": "x8",
}


def test_every_real_file_reads_as_described(corpus, subtests):
    entries = json.loads((corpus / "files.json").read_text("utf-8"))
    assert entries
    for entry in entries:
        with subtests.test(entry["file"]):
            table = read_table(corpus / "files" / entry["file"])
            frame, names = table.frame, list(table.frame.columns)
            assert frame.shape == (entry["rows"], entry["columns"])
            for name, written in zip(names, entry["column_names"] or [], strict=False):
                assert name == written or not written
            assert table.numeric == [names[j] for j in entry["numeric_columns"]]
            numbers = frame[table.numeric].astype(float)
            assert numbers.sum().sum() == pytest.approx(entry["numeric_sum"], rel=1e-12)
            assert numbers.isna().any(axis=1).sum() == entry["rows_with_missing"]
            assert not {names[j] for j in entry["id_columns"]} & set(table.features)
            assert table.label == LABELS.get(entry["file"])
            assert not table.questions
            assert select(table).n >= entry["rows"] - entry["rows_with_missing"]
