"""Text files and pasted text: the encoding, and what a format wraps around its table."""

from __future__ import annotations

import codecs
import re

import chardet
import numpy as np

from cmeans.data.reading.decisions import Decisions
from cmeans.data.reading.grid import Grid
from cmeans.data.reading.separators import split_table
from cmeans.text import InputError, Message

ENCODINGS = {
    "utf-8": "UTF-8",
    "gb18030": "GBK",
    "cp1252": "Windows-1252",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
}
_HEAD = 1 << 18
_ARFF_ATTRIBUTE = re.compile(
    r"""(?im)^[ \t]*@attribute[ \t]+(?:'([^'\n]*)'|"([^"\n]*)"|([^\s{]+))[ \t]*(\{?)"""
)
_POINT = re.compile(
    r"(?:([A-Za-z]\w{0,5}) ?[=:]? ?)?[(（\[]( *[-−.\d]{1,30}(?:[,， ]{1,9}[-−.\d]{1,30})+ *)[)）\]]"
)
_MARKDOWN_RULE = re.compile(r"(?m)^[ |+:]{0,9}[-=][-=: ]{0,200}[|+][-=|+: ]*$")


def read_text(raw: bytes, decisions: Decisions) -> Grid:
    """What is no part of the table is blanked, not removed, so rows keep the file's numbers."""
    text = _decode(raw, decisions)
    if not text or text.isspace():
        raise InputError("reading.empty")
    head = text[:_HEAD]
    if re.match(r"(?i)\s*<(!doctype|html|\?xml|table|meta|head)\b", head):
        raise InputError("reading.web_page")
    if re.match(r'\s*(\[\s*)?\{\s*"', head):
        raise InputError("reading.not_a_table")
    if re.search(r"(?im)^[ \t]*@attribute\s", head):
        return _read_arff(text, decisions)
    hint = re.match(r'(?i)"?sep=(.)"?[,;\t]*(?=\n)', head)
    if hint:
        return split_table(text[hint.end() :], decisions, hint[1])
    return split_table(_unwrap(text), decisions)


def _decode(raw: bytes, decisions: Decisions) -> str:
    encoding = decisions.given("encoding", tuple(ENCODINGS))
    if encoding is None:
        found = chardet.detect(_telling(raw), include_encodings=[*ENCODINGS, "utf-8-sig"])
        if found["encoding"] is None:
            raise InputError("reading.not_a_table")
        encoding = codecs.lookup(found["encoding"]).name.removesuffix("-sig")
        if encoding == "cp1252" and raw.isascii():
            encoding = "utf-8"
    message = Message("reading.encoding", name=ENCODINGS[encoding])
    decisions.record("encoding", encoding, tuple(ENCODINGS), message)
    text = raw.decode(encoding, errors="replace")
    if "\ufffd" in text:
        decisions.notes.append(Message("reading.damaged_text", count=text.count("\ufffd")))
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    for invisible in "\ufeff\u200b\x00\x1a":
        if invisible in text:
            text = text.replace(invisible, "")
    return text


def _telling(raw: bytes) -> bytes:
    """The first words that are not ASCII: chardet loses a short header among many digits."""
    if raw.isascii() or b"\0" in raw[:1000]:
        return raw
    start = max(0, int((np.frombuffer(raw, np.uint8) > 127).argmax()) - 20)
    words = re.findall(rb"[A-Za-z]{0,20}[\x80-\xff][\x40-\xff]*", raw[start : start + _HEAD])
    return b" ".join(words[:2000])


def _unwrap(text: str) -> str:
    """Take off code fences, Markdown's rules, brackets, quotes around lines and comment marks."""
    head = text[:_HEAD]
    if "```" in head:
        text = re.sub(r"(?m)^```\w*[ \t]*$", "", text)
    if _MARKDOWN_RULE.search(head):
        return re.sub(r"(?m)^ *\||\| *$|\*\*", "", _MARKDOWN_RULE.sub("", text))
    if len(text) == len(head) and (points := _typed_points(text)):
        return points
    lines = [line for line in head.split("\n", 20)[:20] if line]
    if all(re.fullmatch(r'"(?:[^"]|"")*"', line) for line in lines) and re.search(
        r"[,;]\D.", lines[0]
    ):
        # A CSV that Excel opened as one column and saved again.
        return re.sub(r'(?m)^"|"$', "", text).replace('""', '"')
    if all(re.fullmatch(r"[^;]+\d; *", line) for line in lines[1:-1] or lines):  # MATLAB's rows
        return re.sub(r"(?m)^\w* ?=? ?\[|\]?; *$|\]$", "", text)
    comments = re.match(r"(?:# .*\n|#?\n)*(?=# (?!of ))", head)
    if comments:  # NumPy and gnuplot write the names as the last comment
        return "\n" * comments[0].count("\n") + text[comments.end() + 2 :]
    return text


def _typed_points(text: str) -> str:
    """Points as a textbook prints them, A1(2, 10) or [[2, 10], [2, 5]], one to a line."""
    points = _POINT.findall(text)
    header, _, rest = _POINT.sub("", text).strip().partition("\n")
    if (
        len(points) < 2
        or re.search(r"[^\s,，;；、.。()\[\]]", rest)
        or re.search(r"\d{2}|\d\.", header)
    ):
        return ""
    named = all(name for name, _ in points)
    rows = [[name] * named + re.split(r"[,，\s]+", numbers.strip()) for name, numbers in points]
    names = re.findall(r"\w+", header)
    return "\n".join(map(",".join, [names] * (len(names) == len(rows[0])) + rows))


def _read_arff(text: str, decisions: Decisions) -> Grid:
    data = re.search(r"(?im)^[ \t]*@data\b.*", text)
    attributes = _ARFF_ATTRIBUTE.findall(text, 0, data.start()) if data else []
    if not data or not attributes:
        raise InputError("reading.no_rows")
    body = re.sub(r"\n[ \t]*%.*", "\n", text[data.end() :])
    if re.match(r"\s*\{", body):
        raise InputError("reading.sparse_arff")
    row = text.count("\n", 0, data.start())
    quote = "'" if body.count("'") > body.count('"') else '"'
    grid = split_table("\n" * row + body, decisions, quote=quote)
    if grid.width != len(attributes):
        raise InputError("reading.arff_width", count=len(attributes), found=grid.width)
    # The names take the place of one of the empty rows above the data.
    columns = [column[1:] for column in grid.columns]
    ragged = {row: ["".join(attribute[:3]) for attribute in attributes], **grid.ragged}
    nominal = frozenset(j for j, attribute in enumerate(attributes) if attribute[3])
    return Grid(columns, ragged, grid.separator, declared_header=row, declared_classes=nominal)
