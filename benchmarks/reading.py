"""Reading tables, beside pandas on the same bytes."""

import contextlib
import io
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.common import Row, duration, race
from cmeans import InputError, read_table
from cmeans.view.export.spreadsheets import xlsx_bytes

ROWS = 100_000


def _numbers(rows: int, columns: int, decimals: int) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(50, 15, (rows, columns)).round(decimals)
    frame = pd.DataFrame(values).add_prefix("f")
    return frame if decimals else frame.astype(int)


def _students(rows: int) -> pd.DataFrame:
    frame = _numbers(rows, 6, 1)
    frame.insert(0, "学号", np.arange(rows) + 2_021_000_000)
    frame.insert(1, "姓名", [f"学生{i}" for i in range(rows)])
    frame["类别"] = np.random.default_rng(1).choice(["甲", "乙", "丙"], rows)
    frame.loc[::50, "f3"] = np.nan
    return frame


def _clean_files() -> Iterator[tuple[str, bytes, dict]]:
    for columns, decimals in ((2, 6), (10, 4), (10, 15), (50, 2), (100, 0)):
        text = _numbers(ROWS, columns, decimals).to_csv(index=False)
        yield f"{columns} columns, {decimals} decimals", text.encode(), {}
    students = _students(ROWS).to_csv(index=False, lineterminator="\r\n")
    yield "ids, names, classes and gaps, GBK", students.encode("gbk"), {"encoding": "gbk"}
    french = _numbers(ROWS, 10, 4).to_csv(index=False, sep=";", decimal=",")
    yield "10 columns, decimal commas", french.encode(), {"sep": ";", "decimal": ","}
    fixed = _numbers(ROWS, 10, 3).clip(1).to_csv(index=False, float_format="%.3f")
    yield "10 columns, always 3 decimals", fixed.encode(), {}
    aligned = io.BytesIO()
    np.savetxt(aligned, _numbers(ROWS, 10, 4), fmt="%10.4f")
    yield "10 columns, aligned", aligned.getvalue(), {"sep": r"\s+", "header": None}


def _beside_read_csv(case: str, raw: bytes, dialect: dict) -> Row:
    ours, peer = race(lambda: read_table(raw), lambda: pd.read_csv(io.BytesIO(raw), **dialect))
    allowed = 2 * peer + 0.2
    result, target = f"{ours / allowed:.0%} of the allowance", "at most 2 × pandas + 0.2 s"
    return Row(
        f"100,000 rows: {case}", duration(ours), duration(peer), result, target, ours <= allowed
    )


def _refuse(raw: bytes) -> None:
    with contextlib.suppress(InputError):
        read_table(raw)
        raise RuntimeError("the file was not refused")


def measure() -> Iterator[Row]:
    for case in _clean_files():
        yield _beside_read_csv(*case)

    small, large = (_students(rows).to_csv(index=False).encode() for rows in (ROWS, 5 * ROWS))
    short, long = race(lambda: read_table(small), lambda: read_table(large))
    yield Row("500,000 rows against 100,000", duration(long), "", f"{long / short:.1f}× the time")

    book = xlsx_bytes({"data": _students(20_000)})
    ours, peer = race(
        lambda: read_table(book), lambda: pd.read_excel(io.BytesIO(book), engine="calamine")
    )
    yield Row("Workbook of 20,000 rows", duration(ours), duration(peer), f"{peer / ours:.1f}×")

    too_long = b"1,2\n" * 10_000_000
    yield Row("Refusing 10 million rows", duration(race(lambda: _refuse(too_long))[0]))
