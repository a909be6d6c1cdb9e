"""How a result prints: a heading, a table and some notes, as text or as a notebook's HTML."""

from collections.abc import Sequence

import pandas as pd

from cmeans.text import number
from cmeans.view.markup import Html, tag

_STYLE = {
    "float_format": lambda value: number(float(value)),
    "na_rep": "",
    "max_cols": 20,
    "max_rows": 100,
}


def as_lines(heading: str, table: pd.DataFrame, notes: Sequence[str]) -> str:
    return "\n".join([heading, *[table.to_string(**_STYLE)] * bool(len(table)), *notes])


def as_html(heading: str, table: pd.DataFrame, notes: Sequence[str]) -> str:
    parts = [tag("p", tag("b", heading))]
    parts += [Html(table.to_html(border=0, **_STYLE))] * bool(len(table))
    parts += [tag("ul", *(tag("li", note) for note in notes))] * bool(notes)
    # Or a notebook would read a formula into a column called "$ spent, in $".
    return str(tag("div", *parts, class_="tex2jax_ignore mathjax_ignore"))
