"""Points and lists as homework sheets and programs write them, and text that is neither."""

import re

from cmeans.data.reading.decisions import excerpt
from cmeans.data.reading.numbers import plain
from cmeans.text import InputError

_LONGEST = 1 << 22  # characters of a list of points
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
# Innermost brackets that hold two numbers or more, and nothing else.
_GROUP = re.compile(rf"[(\[{{<⟨【]\s*((?>{_NUMBER})(?:[\s,;、]+(?>{_NUMBER}))+)[\s,;]*[)\]}}>⟩】]")
_NOISE = re.compile(  # LaTeX, and the mark of a transposed vector
    r"\\(?:left|right|quad|[a-z]+(?=\{)|[\\,; ()\[\]])|\$|(?<=[)\]])(?:\^?\{?[Tt]\b\}?|['′])"
    r"|_\{?(?=\d)|\b(?:and|c|np\.array|array)\b|[和与及]|#\s.*"
)
_WORD = re.compile(rf"{_NUMBER}(?!\w)|\w+")
_BULLET = re.compile(
    r"(?m)^[ \t]*(?:[-*+–] +|[•·●▪◦①-⑳][ \t]*|(?:[(（]\d+[)）]|\d+[)）]|\d+\.(?!\d))[ \t]*)(?=\S)"
)
_CODE = re.compile(
    r"(?m)^\s*(?:(?:import|from|def|return|function|using|#include) [\w<]"
    r"|(?:print|printf|disp|plot|for|while|if) ?\()"
)


def without_bullets(text: str) -> str:
    """If the lines with digits are a bulleted or numbered list, the items without their marks."""
    lines = [line for line in text[:_LONGEST].split("\n", 50)[:50] if re.search(r"\d", line)]
    marks = [mark[0].strip() for mark in map(_BULLET.match, lines) if mark]
    numbers = [int(number[:9]) for number in re.findall(r"[0-9]+", " ".join(marks))]
    counted = numbers == list(range(1, len(numbers) + 1)) and not re.search(r"\d\.$", text[:999])
    listed = counted and len(marks) > 1 and 3 * len(marks) >= 2 * len(lines)
    return _BULLET.sub("", text) if listed else text


def read_points(text: str) -> list[list[str]] | None:
    """A header and a row for each point, if the text is A1(2, 10), [1 9; 3 5] or the like."""
    if len(text) > _LONGEST or not any(bracket in text for bracket in "([{<（［｛⟨【"):
        return None
    first = text[:10_000]
    glue, points = _split(text) if _GROUP.search(plain(first)) or "[" in first else ([], [])
    words = [_WORD.findall(part) for part in glue]
    outside = sum(bool(re.fullmatch(_NUMBER, word)) for part in words[1:] for word in part)
    if sum(map(len, points)) <= outside:
        if _CODE.search(first):
            raise InputError("reading.prose")
        return None
    if len(points) == 1:
        if len(points[0]) < 3 or _CODE.search(glue[1]):
            return None
        return [["x1"], *([number] for number in points[0])]
    rows = _one_to_a_line(glue, points) or _in_a_run(words, points)
    names = [row[0] for row in rows]
    is_variable = all(re.fullmatch(r"[x-zX-Z]|\D\D+", name) for name in names) and "=" in glue[1]
    if is_variable and len(points[0]) > len(points):  # x = [1, 2, 3] above y = [4, 5, 6]
        return [names, *map(list, zip(*points, strict=True))]
    if len(set(names)) == 1:
        rows = [row[1:] for row in rows]
    above = [line for line in glue[0].split("\n")[:-1] if line.strip()] or [""]
    header = re.findall(r"\w+", above[-1]) if not re.search(r"\b\d|[:.。]\s*$", above[-1]) else []
    named = len(set(names)) > 1
    if len(header) not in (len(rows[0]), len(rows[0]) - named) or len(header) > 2 + len(points[0]):
        header = [f"x{j + 1}" for j in range(len(rows[0]) - named)]
    return [[""] * (len(rows[0]) - len(header)) + header, *rows]


def _split(text: str) -> tuple[list[str], list[list[str]]]:
    """The points, and the text before, between and after them. A matrix is a point to a row."""
    parts = _GROUP.split(_NOISE.sub("", plain(text).replace("<-", "=")))
    glue, points = [parts[0]], []
    for group, after in zip(parts[1::2], parts[2::2], strict=True):
        rows = [re.findall(_NUMBER, row) for row in re.split(r";\s*|(?<![,\s])\s*\n", group)]
        rows = rows if len(parts) == 3 and len(set(map(len, rows))) == 1 else [sum(rows, [])]
        points += rows
        glue += [""] * (len(rows) - 1) + [after]
    return glue, points


def _one_to_a_line(glue: list[str], points: list[list[str]]) -> list[list[str]] | None:
    """The rows of a table that has a point in one of its cells."""
    lines = [part.split("\n") for part in glue]
    if any(len(part) < 2 or re.search(r"\w", "".join(part[1:-1])) for part in lines[1:-1]):
        return None
    rows = []
    for before, point, after in zip(lines, points, lines[1:], strict=False):
        cells = [" ".join(_WORD.findall(cell)) for cell in re.split(r"[\t,;|]", before[-1])]
        rows.append([*([*filter(None, cells)] or [""]), *point, *_WORD.findall(after[0])])
    return rows if len(set(map(len, rows))) == len(set(map(len, points))) == 1 else None


def _in_a_run(words: list[list[str]], points: list[list[str]]) -> list[list[str]]:
    """Between two points there is room for a name, and for that of a group of points."""
    for at, (before, point) in enumerate(zip(words, points, strict=False)):
        stray = any(re.fullmatch(_NUMBER, word) for word in before[:-1])
        if at and (len(before) > 3 or stray or len(point) != len(points[0])):
            value = excerpt(f"{' '.join(before)} ({', '.join(point)})")
            raise InputError("reading.odd_point", value=value, count=len(points[0]))
    names = [before[-1] if all(words[:-1]) else "" for before in words[:-1]]
    return [[name, *point] for name, point in zip(names, points, strict=True)]
