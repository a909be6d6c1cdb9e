import contextlib
import csv
import io
import random
from pathlib import Path

import numpy as np
import pytest

from cmeans import InputError
from cmeans.data.reading import read
from cmeans.data.selection import select

FILES = sorted((Path(__file__).parent / "files").glob("grades*"))
WORDS = {
    "latin": (["Zoé", "Müller", "São Tomé", 'the "big" one', "Li, Na", "a;b", "Room 12"],
              ["größe", "poids", "Länge (cm)", "coût, net", "âge", "<b>x</b>", "=1+1"]),
    "chinese": (["北京市", "内蒙古 自治区", "张三", "上海，浦东", "黑龙江省"],
                ["食品支出", "身高", "体重（千克）", "人均收入", "语文", "数学", "含糖率"]),
}  # fmt: skip


def random_file(seed):
    """A table in a random dialect, with the names and numbers that it holds."""
    pick, rng = random.Random(seed), np.random.default_rng(seed)
    n, d = pick.randint(4, 40), pick.randint(2, 6)
    separator, script = pick.choice(",;\t| "), pick.choice(list(WORDS))
    decimal, group = pick.choice([(".", ""), (".", ""), (".", ","), (",", ""), (",", ".")])
    places = pick.choice([1, 2, 4])
    values = (rng.normal(size=(n, d)) * 10.0 ** rng.integers(0, 6, d)).round(places)
    values[rng.integers(n), rng.integers(d)] = pick.choice([np.nan, 0])
    gap = pick.choice(["NA", "?", "-", "NULL"] + [""] * (separator != " "))
    marks = str.maketrans({".": decimal, ",": group})
    rows = [
        [gap if np.isnan(v) else f"{v:,.{places}f}".translate(marks) for v in r] for r in values
    ]
    names = pick.sample(WORDS[script][1], d) if pick.random() < 0.7 else None
    header = names and list(names)
    if pick.random() < 0.6:
        at = pick.choice([0, d])
        for i, row in enumerate(rows):
            row.insert(at, f"{pick.choice(WORDS[script][0])}{chr(97 + i % 26)}")
        if header:
            header.insert(at, "name")
    out, end = io.StringIO(), pick.choice(["\n", "\r\n", "\r"])
    out.write(pick.choice(["", "", f"Survey of 2020{end}{end}", f"Source: a, b{end}"]))
    quoting = pick.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(out, delimiter=separator, quoting=quoting, lineterminator=end)
    writer.writerows([header] * bool(header) + rows)
    out.write(pick.choice(["", "", end * 3, f"{end}Note: made up in 2021{end}"]))
    legacy = "cp1252" if script == "latin" else "gbk"
    encoding = pick.choice(["utf-8", "utf-8-sig", "utf-16", legacy])
    return out.getvalue().encode(encoding), names, values


@pytest.mark.parametrize("batch", range(5))
def test_random_tables_in_random_dialects_read_back(batch):
    for seed in range(60 * batch, 60 * batch + 60):
        raw, names, values = random_file(seed)
        table = read(raw)
        np.testing.assert_array_equal(table.frame[table.features], values, f"seed {seed}")
        assert names is None or table.features == names, f"seed {seed}"


def damage(raw, pick):
    data = bytearray(raw)
    for _ in range(pick.choice([1, 1, 3, 10])):
        at, length = pick.randrange(len(data) + 1), pick.choice([0, 1, 1, 5, 200])
        junk = [
            b"",
            pick.randbytes(pick.randint(1, 4)),
            *(bytes([c]) for c in b'\n\n",; \t\0-.e(%'),
        ]
        data[at : at + length] = pick.choice(junk)
    return bytes(data)


def damaged_file(seed):
    pick = random.Random(seed)
    return damage(pick.choice(FILES).read_bytes() if seed % 2 else random_file(seed)[0], pick)


def test_damaged_bytes_give_finite_samples_or_an_input_error():
    readable = []
    for seed in range(200):
        with contextlib.suppress(InputError):
            readable.append(select(read(damaged_file(seed))).raw)
            assert readable[-1].size and np.isfinite(readable[-1]).all(), f"seed {seed}"
    # Most damage to a text spoils a cell or a row, and most damage to a workbook spoils it all.
    assert 120 < len(readable) < 195
