"""Tables on paper, which cannot scroll: one that is too wide goes on below, with its row headings.

These read the markup of `view.markup`, in which all text is escaped and tables do not nest.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence

from cmeans.view.markup import Html, tag

LINE = 92  # digits across the page
PADDING = 3  # of a cell, in digits
LONGEST_WORD = 18  # a longer one is broken


def inside(markup: str, name: str) -> list[Html]:
    """What each element of that name holds."""
    return [Html(part) for part in re.findall(rf"<{name}(?: [^>]*)?>(.*?)</{name}>", markup, re.S)]


def fitted(table: Html) -> list[Html]:
    """A table whose cells span several columns is its maker's to fit."""
    if "colspan=" in table:
        return [table]
    rows = [re.findall(r"<t[hd][ >].*?</t[hd]>", row, re.S) for row in inside(table, "tr")]
    widths = [PADDING + max(map(_width, column)) for column in zip(*rows, strict=True)]
    groups = list(_groups(widths))
    if len(groups) <= 1:
        return [table]

    def part(columns: list[int]) -> Html:
        head, *body = (tag("tr", *(Html(row[j]) for j in [0, *columns])) for row in rows)
        return tag("div", tag("table", tag("thead", head), tag("tbody", *body)), class_="cm-table")

    return [part(columns) for columns in groups]


def _width(cell: str) -> int:
    """Of its longest word. A Chinese character is two digits wide."""
    words = html.unescape(re.sub("<[^>]*>", "", cell)).split() or [""]
    return min(max(len(word.encode("gb18030", "replace")) for word in words), LONGEST_WORD)


def _groups(widths: Sequence[int]) -> Iterator[list[int]]:
    room = LINE - max(widths[0], 12)
    group: list[int] = []
    for column in range(1, len(widths)):
        if group and sum(widths[j] for j in group) + widths[column] > room:
            yield group
            group = []
        group.append(column)
    yield group
