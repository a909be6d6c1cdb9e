"""Small made-up inputs, each with the size and the sum of its right reading."""

import json
from pathlib import Path

import pytest

from cmeans import InputError
from cmeans.data.reading import read
from cmeans.data.selection import select

CASES = json.loads((Path(__file__).parent / "files" / "tables.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_each_case_reads_rightly(case):
    raw = case["text"].encode(case["encoding"])
    if case.get("refused"):
        with pytest.raises(InputError, match=r"not a table|No column holds numbers"):
            read(raw)
        return
    table = read(raw)
    if case.get("may_ask") and table.questions:
        question = table.questions[0]
        table = read(raw, **{question.key: question.answers[0]})
    samples = select(table).raw
    assert not table.questions
    assert samples.shape == (case["samples"], case["features"])
    assert samples.sum() == pytest.approx(case["sum"])
    assert "names" not in case or table.features == case["names"]
    assert len(table.frame) == case.get("rows", case["samples"])


@pytest.mark.parametrize(("end", "rows"), [("\n", 19), ("\n\n", 18)])
def test_among_many_rows_with_gaps_an_empty_row_is_one_more_unless_all_are_spaced(end, rows):
    half = ["1.5,,3", "4,5,", "7,2,9", "6,1,8"] * 2 + [",4,2"]
    table = read(end.join(["a,b,c", *half, ",,", *half]).encode())
    assert (len(table.frame), select(table, features=["a", "b", "c"]).n) == (rows, 8)
