"""Tables on paper, which cannot scroll: one that is too wide goes on below, with its row headings.

These read the markup of `view.markup`, in which all text is escaped and tables do not nest.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence

from cmeans.view.markup import Html, tag

LINE, DENSE_LINE = 88, 106  # digits across the page, in the usual type and the smaller one
PADDING = 3  # of a cell, in digits
LONGEST_WORD = 18  # a longer one is broken


def inside(markup: str, name: str) -> list[Html]:
    """What each element of that name holds."""
    return [Html(part) for part in re.findall(rf"<{name}(?: [^>]*)?>(.*?)</{name}>", markup, re.S)]


def fitted(table: Html) -> list[Html]:
    """As it is, or in smaller type, or in parts. One with spanning cells is its maker's to fit."""
    if "colspan=" in table or is_narrow(table):
        return [table]
    rows = _cells(table)

    def part(columns: list[int]) -> Html:
        head, *body = (tag("tr", *(Html(row[j]) for j in [0, *columns])) for row in rows)
        whole = tag("table", tag("thead", head), tag("tbody", *body))
        return tag("div", whole, class_="cm-table cm-dense")

    return [part(columns) for columns in _groups(_widths(rows))]


def is_narrow(table: Html) -> bool:
    return sum(_widths(_cells(table))) <= LINE


def _cells(table: Html) -> list[list[str]]:
    return [re.findall(r"<t[hd][ >].*?</t[hd]>", row, re.S) for row in inside(table, "tr")]


def _widths(rows: list[list[str]]) -> list[int]:
    """The row headings get room for several words."""
    first, *rest = (PADDING + max(map(_width, column)) for column in zip(*rows, strict=True))
    headings = max(len(_words(row[0])) for row in rows[1:] or rows)
    return [max(first, PADDING + min(headings + 1, LONGEST_WORD)), *rest]


def _words(cell: str) -> str:
    return html.unescape(re.sub("<[^>]*>", "", cell))


def _width(cell: str) -> int:
    """Of its longest word. A Chinese character is two digits wide."""
    words = _words(cell).split() or [""]
    return min(max(len(word.encode("gb18030", "replace")) for word in words), LONGEST_WORD)


def _groups(widths: Sequence[int]) -> Iterator[list[int]]:
    room = DENSE_LINE - widths[0]
    group: list[int] = []
    for column in range(1, len(widths)):
        if group and sum(widths[j] for j in group) + widths[column] > room:
            yield group
            group = []
        group.append(column)
    yield group
