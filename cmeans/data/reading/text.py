"""Text files and pasted text: the encoding, and what a format wraps around its table."""

import codecs
import re
import unicodedata

import chardet
import numpy as np

from cmeans.data.reading.decisions import Decisions, excerpt
from cmeans.data.reading.grid import Grid
from cmeans.data.reading.markup import read_markup
from cmeans.data.reading.points import read_points, without_bullets
from cmeans.data.reading.separators import split_table
from cmeans.data.reading.vocabulary import PROGRAM
from cmeans.text import InputError, Message

_DETECTED = ("utf-8", "gb18030", "cp1252", "utf-16", "utf-16-le", "utf-16-be")
_NAMED = ("cp950", "cp932", "euc_jp", "cp949", "cp1250", "cp1251", "koi8-r", "cp1253", "cp1254")
ENCODINGS = (*_DETECTED, *_NAMED, "cp1255", "cp1256", "cp874", "mac-roman")  # for the menu
_TITLES = {"gb18030": "GBK", "cp950": "Big5", "cp932": "Shift-JIS", "cp949": "EUC-KR"}
_HEAD, _OPENING = 1 << 15, 2000  # characters that show the format, and the kind of text
_CONTROLS = dict.fromkeys(["\r\r\n", "\r\n", "\r"], "\n") | dict.fromkeys("\ufeff\u200b\0\x1a", "")
_ARFF_ATTRIBUTE = re.compile(
    r"""(?im)^[ \t]*@attribute[ \t]+(?:'([^'\n]*)'|"([^"\n]*)"|([^\s{]+))[ \t]*(\{?)"""
)
_MARKDOWN_RULE = re.compile(r"(?m)^[ |+:]{0,9}[-=][-=: ]{0,200}[|+][-=|+: ]*$")


def encoding_title(encoding: str) -> str:
    return _TITLES.get(encoding, encoding.upper().replace("CP", "Windows-").replace("_", "-"))


def read_text(raw: bytes, decisions: Decisions) -> Grid:
    """What is no part of the table is blanked, not removed, so lines keep the file's numbers."""
    text = _decode(raw, decisions)
    head = text[:_HEAD]
    if re.match(r"(?i)\s*<(!|\?xml|(html|table|meta|head|body|style|div)\b)", head):
        return Grid.of(read_markup(text))
    if re.search(r"(?im)^[ \t]*@attribute\s", head):
        return _read_arff(text, decisions)
    if hint := re.match(r'(?i)"?sep=(.)"?[,;\t]*(?=\n)', head):
        return split_table(text[hint.end() :], decisions, hint[1])
    lines = re.findall(r"\S.*", head[:_OPENING])
    if 2 * sum(bool(PROGRAM.match(line)) for line in lines) > max(2, len(lines)):
        raise InputError("reading.prose")
    text = without_bullets(_unwrap(text))
    if decisions.given("separator") is None and (points := read_points(text, decisions)):
        return Grid.of(points, declared_header=0)
    if re.match(r'\s*(\[\s*)?\{\s*"', head):
        raise InputError("reading.not_a_table")
    return split_table(text, decisions)


def _decode(raw: bytes, decisions: Decisions) -> str:
    if (name := decisions.given("encoding") or _detect(raw)) is None:
        raise InputError("reading.not_a_table")
    try:
        encoding = codecs.lookup(str(name)).name.removesuffix("-sig")
        encoding = "utf-8" if encoding == "cp1252" and raw.isascii() else encoding
        text = raw.decode(encoding, errors="replace")
    except (LookupError, UnicodeError):
        raise InputError("reading.no_encoding", value=excerpt(str(name))) from None
    message = Message("reading.encoding", name=encoding_title(encoding))
    decisions.record("encoding", encoding, tuple(dict.fromkeys([*ENCODINGS, encoding])), message)
    # A few Chinese words in GBK are valid UTF-8 too, where they mix letters of far-apart scripts.
    words = " ".join(re.findall(r"(?<![A-Za-z])[\xc0-\u07ff]{2,}(?![A-Za-z])", text[:_OPENING]))
    scripts = {unicodedata.name(letter, "?").split()[0] for letter in words.replace(" ", "")}
    if encoding == "utf-8" and len(scripts) > 1 and max(text[:_OPENING]) <= "\u07ff":
        decisions.ask("encoding", words, ("gb18030", "utf-8"))
    if "\ufffd" in text:
        decisions.notes.append(Message("reading.damaged_text", count=text.count("\ufffd")))
    for odd, usual in _CONTROLS.items():
        text = text.replace(odd, usual) if odd[0] in text else text
    return text


def _detect(raw: bytes) -> str | None:
    """By the first words that are not ASCII: chardet loses a short header among many digits."""
    if not raw.isascii() and b"\0" not in raw[:1000]:
        start = max(0, int((np.frombuffer(raw, np.uint8) > 127).argmax()) - 20)
        words = re.findall(rb"[A-Za-z]{0,20}[\x80-\xff][\x40-\xff]*", raw[start : start + _HEAD])
        raw = b" ".join(words[:2000])
    return chardet.detect(raw[:_HEAD], include_encodings=[*_DETECTED, "utf-8-sig"])["encoding"]


def _unwrap(text: str) -> str:
    """Take off code fences, Markdown's rules, quotes around lines and comment marks."""
    head = text[:_HEAD]
    if "```" in head:
        text = re.sub(r"(?m)^```\w*[ \t]*$", "", text)
    if _MARKDOWN_RULE.search(head):
        return re.sub(r"(?m)^ *\||\| *$|\*\*", "", _MARKDOWN_RULE.sub("", text))
    lines = [line for line in head.split("\n", 20)[:20] if line]
    quoted = lines and all(re.fullmatch(r'"(?:[^"]|"")*"', line) for line in lines)
    if quoted and re.search(r"[,;]\D.", lines[0]):  # a CSV that Excel opened as one column
        return re.sub(r'(?m)^"|"$', "", text).replace('""', '"')
    if all(re.fullmatch(r"[^;]+\d; *", line) for line in lines[1:-1] or lines):  # MATLAB's rows
        return re.sub(r"(?m)^\w* ?=? ?\[|\]?; *$|\]$", "", text)
    # NumPy and others write the names as the last comment.
    if comments := re.match(r"(?:[#%]?\n|([#%] (?!of ))(.*)\n)+", head):
        names = "" if re.search(r"\b\d", comments[2] or "") else comments[2] or ""
        return "\n" * (comments[0].count("\n") - 1) + f"{names}\n" + text[comments.end() :]
    return text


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
