"""Copying and filling, for compiled code, whose arrays do not know their length."""

from typing import Any

from cmeans.engine.jit import Floats, Matrix, inline
from cmeans.engine.jit.lanes import WIDTH, prefetch


@inline
def copy(source: Any, target: Any, count: int) -> None:
    for index in range(count):
        target[index] = source[index]


@inline
def copy_rows(source: Matrix, target: Matrix, rows: int, length: int) -> None:
    for row in range(rows):
        copy(source[row], target[row], length)


@inline
def fill(target: Any, value: Any, count: int) -> None:
    for index in range(count):
        target[index] = value


@inline
def fetch_ahead(row: Floats, length: int) -> None:
    """Rows that are read out of order would each keep the CPU waiting for memory."""
    for f in range(0, length, WIDTH):
        prefetch(row, f)
    prefetch(row, length - 1)
