"""Points and lists as homework sheets and programs write them."""

import re
from itertools import pairwise

from cmeans.data.reading.decisions import Decisions, excerpt
from cmeans.data.reading.numbers import plain
from cmeans.data.reading.vocabulary import CENTERS, NAME, ROW, spaced
from cmeans.text import InputError, Message

_LONGEST, _HEAD = 1 << 22, 5000  # characters: the most in a list of points; those examined
_MOST_WORDS = 3  # between two points: a number, a name, and that of a group of points
_NUMBER = r"(?>[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+|/\d+)?)"
# Innermost brackets that hold two numbers or more, and nothing else.
_GROUP = re.compile(rf"[(\[{{<⟨【]\s*({_NUMBER}(?:[\s,;、]+{_NUMBER})+)[\s,;]*(?:[)\]}}>⟩】]|\Z)")
_ASSIGNED = re.compile(rf"(?<=[\w ][:=])(?<!\d\d:) *({_NUMBER}(?:[ \t,、]+{_NUMBER})*)(?![\w:])")
_NOISE = re.compile(  # LaTeX, the mark of a transposed vector, joining words and comments
    r"\\(?:left|right|quad|top|[a-z]+(?=\{)|[\\,; ()\[\]])|\$|(?<=[)\]])(?:\^?\{?[Tt]\b\}?|['′])"
    r"|_\{?(?=\d)|\b(?:and|c(?=\())\b|(?<=[) ])[和与及]|#\s.*"
)
_MATRIX = r"(?=.*;)(?=.*\d,? -?\d)[-\d.,; ]+"  # 1 9; 3 5
_WRAPPED = r"(?:(?:-?[\d.]+[,、] *)+\n)+(?:-?[\d.]+[,、] *)*-?[\d.]+"  # lines that end in a comma
_DECIMAL_COMMAS = re.compile(r"\([-\d,]+(?:; ?[-\d,]+)+\)")
_SPELLED = re.compile(rf"\bx ?= ?({_NUMBER})[,; ]+y ?= ?({_NUMBER})(?:[,; ]+z ?= ?({_NUMBER}))?")
_WORD = re.compile(rf"{_NUMBER}(?!\w)|\w+[为是](?=[A-Za-z])|\w+")
_BULLET = re.compile(
    r"(?m)^[ \t]*(?:[-*+–] +|[•·●▪◦①-⑳]|[(（]?(?:\d+|[a-h])[)）]"
    r"|\d+(?:\.(?!\d)|、(?=\D|.*[,， ]))) *"
)


def without_bullets(text: str) -> str:
    """If the lines with digits are a bulleted or numbered list, the items without their marks."""
    lines = re.findall(r"(?m)^.*\d.*", text[:_HEAD])
    marks = [mark[0] for mark in map(_BULLET.match, lines) if mark]
    numbers = re.findall(r"[0-9]+", " ".join(marks))
    counted = all(number == str(at) for at, number in enumerate(numbers, 1))
    return _BULLET.sub("", text) if counted and 3 * len(marks) >= max(6, 2 * len(lines)) else text


def read_points(text: str, decisions: Decisions) -> list[list[str]] | None:
    """A header and a row for each point, if most numbers stand as in A1(2, 10) or [1 9; 3 5]."""
    bare = plain(text) if len(text) <= _LONGEST else ""
    wrapped = bare.split("\n") if re.fullmatch(_WRAPPED, bare) else []
    if re.fullmatch(rf"(?:{_NUMBER}(?:,(?!0\d){_NUMBER})+(?:[; ]+|$)){{2,}}", bare):  # 1,9 3,5
        text = re.sub(r"[^\s;；]+", lambda point: f"({point[0]})", text)
    elif re.fullmatch(_MATRIX, bare) or len({len(_WORD.findall(line)) for line in wrapped}) > 1:
        text = f"[{text}]"
    if not bare or not _split(text[:_HEAD])[1]:
        return None
    gaps, points = _split(text)
    start, end = _without_centers(gaps, points)
    if skipped := [f"({', '.join(point)})" for point in points[:start] + points[end:]]:
        decisions.notes.append(Message("reading.centers", value=excerpt(" ".join(skipped))))
    gaps, points = gaps[start : end + 1], points[start:end]
    if fractions := [number for point in points for number in point if "/" in number]:
        raise InputError("reading.fraction", value=excerpt(fractions[0]))
    if points and (broken := re.search(r"\w{0,9}\(-?[\d./]+ *,.*", "\n".join(gaps))):
        raise InputError("reading.odd_point", value=excerpt(broken[0]), count=len(points[0]))
    if len(points) < 2:
        return [["x1"], *([number] for number in points[0])] if points and points[0][2:] else None
    rows = _one_to_a_line(gaps, points) or _in_a_run(gaps, points)
    names = [row[0] for row in rows]
    is_variable = all(re.fullmatch(r"[x-zX-Z]|\D\D+", name) for name in names) and "=" in gaps[1]
    is_turned = len(re.findall(r"\]\)?(?:\.?['′]|[.^]T\b)", text)) == 1 and not any(names[1:])
    if is_turned or (is_variable and len(points[0]) > len(points)):  # x = [1 2 3] above y = [4 5 6]
        names = [f"x{j + 1}" for j in range(len(names))] if is_turned else names
        return [names, *map(list, zip(*points, strict=True))]
    named = len(set(names)) > 1
    *_, above, _ = ["", *re.split(r"\s*\n", gaps[0])]
    header = [] if re.search(r"\b\d|[:.。=]", above) else re.findall(r"\w+", above)
    if named and header and not any(one.fullmatch(spaced(header[0])) for one in (ROW, NAME)):
        header = header if len(header) == len(rows[0]) else ["", *header]
    if len(header) != len(rows[0]) - (not named):
        header = [""] * named + [f"x{j}" for j in range(1, len(rows[0]))]
    return [header, *(row[not named :] for row in rows)]


def _split(text: str) -> tuple[list[str], list[list[str]]]:
    """The text before, between and after the points, and the points. A matrix has one to a row."""
    text = _NOISE.sub("", plain(text).replace("<-", "="))
    text = _DECIMAL_COMMAS.sub(lambda point: point[0].replace(",", "."), text)  # (1,5; 9,5)
    text = _SPELLED.sub(r"(\1 \2 \3)", text)  # x = 1, y = 9
    parts = (_GROUP if _GROUP.search(text) else _ASSIGNED).split(text)
    gaps, points = [parts[0]], []
    for group, after in zip(parts[1::2], parts[2::2], strict=True):
        rows = [re.findall(_NUMBER, row) for row in re.split(r";\s*|(?<![,\s])\s*\n", group)]
        is_matrix = len(set(map(len, rows))) == 1 and (len(parts) == 3 or len(rows[0]) > 1)
        points += rows if is_matrix else [re.findall(_NUMBER, group)]
        gaps += [""] * (len(points) - len(gaps)) + [after]
    outside = len(re.findall(rf"(?<![\w.]){_NUMBER}(?!\w)", " ".join(gaps)))
    return gaps, points if sum(map(len, points)) > outside else []


def _without_centers(gaps: list[str], points: list[list[str]]) -> tuple[int, int]:
    """Where the samples start and end, since an exercise may list its starting centers too."""
    n, words = len(points), [re.findall(r"[一-鿿]+|[^\W一-鿿]+", part) for part in gaps[:-1]]
    stems = [re.sub(r"^\D*$|\d+$", "", "".join(before[-1:])).lower() for before in words]
    cuts = {at for at in range(1, n) if stems[at] != stems[at - 1] or CENTERS.search(gaps[at])}
    cuts |= {i for i in range(1, n - 1) if len(words[i]) > max(bool(stems[i]), len(words[i + 1]))}
    runs, centers, two_styles = [*pairwise([0, *sorted(cuts), n])], [], len(set(stems)) == 2
    for a, b in runs if cuts else ():
        called = gaps[a] + "".join(re.findall(r"^ *(?:as|are|be|作?为|是)[^,.;。\n]*", gaps[b]))
        lettered = two_styles and stems[a] in ("c", "m", "z", "μ", "mu") and 2 * (b - a) < n
        repeated = b == n and set(map(tuple, points[a:])) < set(map(tuple, points[:a]))
        if CENTERS.search(called) or (b - a > 1 and (lettered or repeated)):
            centers.append(a)
    start = max(runs, key=lambda run: sum(map(len, points[slice(*run)])))[0] if 0 in centers else 0
    return start, next((a for a in centers if a > start), n)


def _one_to_a_line(gaps: list[str], points: list[list[str]]) -> list[list[str]] | None:
    """The rows of a table that has a point in one of its cells."""
    lines, rows = [part.split("\n") for part in gaps], []
    if any(len(part) < 2 or re.search(r"\w", "".join(part[1:-1])) for part in lines[1:-1]):
        return None
    for before, point, after in zip(lines, points, lines[1:], strict=False):
        cells = [" ".join(_WORD.findall(cell)) for cell in re.split(r"[\t,;|]", before[-1])]
        rows.append([*([*filter(None, cells)] or [""]), *point, *_WORD.findall(after[0])])
    return rows if len(set(map(len, rows))) == len(set(map(len, points))) == 1 else None


def _in_a_run(gaps: list[str], points: list[list[str]]) -> list[list[str]]:
    """Points that follow one another, each with the word before it if all have one."""
    words = [_WORD.findall(part) for part in gaps[: len(points)]]
    for at, (before, point) in enumerate(zip(words, points, strict=True)):
        numbers = {float(w.split("/")[0]) for w in before if re.fullmatch(_NUMBER, w)} - {at + 1}
        if at and (len(before) > _MOST_WORDS or numbers or len(point) != len(points[0])):
            value = excerpt(f"{' '.join(before)} ({', '.join(point)})")
            raise InputError("reading.odd_point", value=value, count=len(points[0]))
    names = [before[-1] for before in words] if all(words) else [""] * len(points)
    return [[name, *point] for name, point in zip(names, points, strict=True)]
