"""Tables in a web page or in Excel's XML, which school systems hand out under the name .xls."""

import html
import re

from cmeans.data.reading.sizes import check_lines
from cmeans.text import InputError

_HIDDEN = re.compile(r"(?is)<!--.*?(?:-->|$)|<(script|style)\b.*?(?:</\1>|$)")


def read_markup(text: str) -> list[list[str]]:
    """The rows of the table that has the most digits."""
    tables = re.split(r"(?i)</?table\b", _HIDDEN.sub("", text))[1:] or [""]
    table = max(tables, key=lambda one: len(re.findall(r">\s*-?\d", one)))
    rows: list[list[str]] = []
    merged: dict[int, tuple[int, str]] = {}  # by column: the row where a tall cell ends, its text
    lines = re.split(r"(?i)<(?:tr|row)\b", table)[1:]
    for i, line in enumerate(lines):
        row: list[str] = []
        for cell in re.split(r"(?i)<(?:td|th|cell)\b", line)[1:]:
            tag, _, content = cell.partition(">")
            spans = {key: int(n) for key, n in re.findall(r"(\w+)=[\"']?(\d{1,4})", tag.lower())}
            while merged.get(len(row), (0,))[0] > i or len(row) < spans.get("index", 0) - 1:
                end, above = merged.get(len(row), (0, ""))
                row.append(above if end > i else "")
            words = " ".join(html.unescape(re.sub(r"<[^<>]*>", "", content)).split())
            merged[len(row)] = i + spans.get("rowspan", 1) + spans.get("mergedown", 0), words
            across = spans.get("colspan", 1) + spans.get("mergeacross", 0)
            row += [words] + [""] * (across - 1)
            if across > 1 or "index" in spans:
                check_lines(len(lines), len(row))
        rows.append(row)
    if not any(rows):
        raise InputError("reading.web_page")
    return rows
