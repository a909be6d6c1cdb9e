"""Rows of totals, means and the like, which would be outliers among the samples.

Structure comes before words: such a row lacks the samples' id, or its numbers follow from theirs.
Total is also a company, Max a student and Average a rating, so most words are only a hint.
"""

import re

import numpy as np
import pyarrow.compute as pc

from cmeans.data.reading.numbers import Column, matches, rounding
from cmeans.data.reading.vocabulary import CODE, ID, NAME, ROW, SUMMARIES, spaced

_MOST_ROWS = 500  # up to here, every row of a table is examined; also the longest group summed
_EDGE, _MOST_FOOTERS = 2, 6  # rows examined at each end of a longer table; rows of statistics
_MOST_COLUMNS, _KEY_COLUMNS = 6, 2  # columns examined: for numbers or words; for ids
_PROOF, _SUPPORT = 16, 3  # bits of evidence needed: with no other sign; for a suspect row
_COMMON, _RATINGS = 0.1, 11  # no evidence: a value in this share of rows; so few distinct values


def find_totals(names: list[str], columns: list[Column]) -> np.ndarray:
    """For each row, whether it is a total and not a sample."""
    n = len(columns[0].values)
    sure, likely, hinted, extreme = _labels(columns)
    ids, named = _keys(names, columns)
    keys = np.array([*ids.values()] or named[:1] or [np.ones(n, dtype=bool)])
    nameless, numbered = ~keys.max(axis=0), keys.min(axis=0) & bool(ids)
    numeric = [one.values for j, one in enumerate(columns) if one.numeric and j not in ids]
    most = _MOST_COLUMNS if n <= _MOST_ROWS else _MOST_COLUMNS // 2  # long sums prove more
    numbers = np.array(numeric[-most:]).reshape(-1, n)
    if named and len(np.unique(numbers[:, :_MOST_ROWS])) > min(n, _RATINGS):  # Top above Bottom
        top, low = ((f.reduce(numbers, axis=1) == numbers.T).all(1) for f in (np.fmax, np.fmin))
        extreme |= (top & np.roll(low, -1)) | (low & np.roll(top, 1))
    suspect = nameless | sure | likely | ((hinted | extreme) & ~numbered)
    ends = suspect.copy()
    ends[np.argmin(suspect) : n - np.argmin(suspect[::-1])] = False
    blank = np.isnan(numbers).min(axis=0, initial=True)
    known = sure | ((likely | (hinted & bool(ids))) & ends & ~numbered) | (nameless & blank)
    # The rows at the ends that have no id are totals, unless some sample has none either.
    for out in (known | (nameless & ends), known):
        for step in (1, -1):  # a total stands below its samples or above them
            flags = (out, suspect, ends, extreme & ~nameless, numbered)
            _scan(numbers[:, ::step], *(flag[::step] for flag in flags))
        if not (nameless & ~out).any():
            break
    first = np.argmax(out & ~blank)  # what follows the only totals goes too
    if not out[-1] and n - first <= min(_MOST_FOOTERS, n / 3):
        out[first:] |= ~numbered[first:]
    return out & ~out.all()


def _labels(columns: list[Column]) -> np.ndarray:
    """For each kind of word in `SUMMARIES`, the rows that hold one."""
    found = np.zeros((len(SUMMARIES), len(columns[0].values)), dtype=bool)
    for column in [column for column in columns if len(column.words)][:_MOST_COLUMNS]:
        encoded = column.text.take(column.words).dictionary_encode()
        cells, index = encoded.dictionary, encoded.indices.to_numpy()
        is_class = not column.numeric and 3 * len(cells) <= len(index)
        repeated = is_class & (np.bincount(index, minlength=len(cells)) > 1)
        counted = matches(cells, "|".join(SUMMARIES)) & ~repeated
        counted[repeated] = matches(cells.filter(repeated), "(?i)total|[小合]计")
        for kind, pattern in enumerate(SUMMARIES if counted.any() else ()):
            found[kind, column.words] |= (counted & matches(cells, pattern))[index]
    return found


def _keys(names: list[str], columns: list[Column]) -> tuple[dict[int, np.ndarray], list]:
    """The columns of ids, and those of names, each as the rows that have one."""
    ids, named = {}, []
    for j, (name, column) in enumerate(zip(map(spaced, names), columns, strict=True)):
        if j >= _KEY_COLUMNS and not (ID.fullmatch(name) or NAME.fullmatch(name)):
            continue
        head = [cell for cell in column.text[:_MOST_ROWS].to_pylist() if cell.strip()]
        whole = [int(cell) for cell in head if re.fullmatch(r"\d{1,15}", cell)]
        # Ids rise, in small steps unless the column's name says what they are.
        most = np.inf if name and ROW.fullmatch(name) else max(1, min(whole, default=0) / 1e4)
        steps = (np.diff(whole) > 0) & (np.diff(whole) <= most)
        if ID.fullmatch(name) or steps.sum() > max(0.8 * len(steps), 4 * (most < np.inf)):
            has = ~np.isnan(column.values)
            has[column.words] = matches(column.text.take(column.words), CODE)
            if 2 * has[:_MOST_ROWS].sum() > len(head) and has.mean() > 1 / 3:
                ids[j] = has
        varied = 2 * len(set(head)) > min(len(column.values), _MOST_ROWS)
        if varied and not column.numeric and (not j or NAME.fullmatch(name)):
            text = pc.utf8_trim_whitespace(column.text)
            named.append(~np.asarray(pc.or_(pc.equal(text, ""), pc.equal(text, names[j]))))
    return ids, named


def _scan(numbers: np.ndarray, out: np.ndarray, suspect: np.ndarray, *flags: np.ndarray) -> None:
    """Mark in `out` each row that sums up the group of samples before it, or all of them."""
    (ends, extreme, numbered), n, start = flags, len(out), 0
    examined = suspect | np.roll(suspect, 1)
    examined[-_EDGE if n > _MOST_ROWS else 0 :] = True
    present = ~np.isnan(numbers) & ~out
    values = np.where(present, numbers, 0)
    for row in np.flatnonzero(examined).tolist():
        last = ends[row] or row >= n - _EDGE
        for begin in {start if row - start <= _MOST_ROWS else row, 0 if last else row} - {row}:
            group = values[:, begin:row], present[:, begin:row]
            # A whole number near the mean is what an ordinary student has, too.
            rounded = bool(suspect[row] or (out[row + 1 :].all() and not numbered[row]))
            bits = 0 if out[row] else _evidence(numbers[:, row], *group, rounded, extreme[row])
            out[row] |= bits >= (_SUPPORT if suspect[row] else _PROOF)
        follows = row > 0 and out[row - 1]
        out[row] |= follows and ends[row] and row > np.argmin(ends)  # Max below Mean
        if out[row]:
            values[:, row], present[:, row] = 0, False
        elif follows:
            start = row


def _evidence(
    row: np.ndarray, group: np.ndarray, present: np.ndarray, rounded: bool, extreme: bool
) -> float:
    """How unlikely it is, in bits, that a row matches a group's sums, means or extremes by chance.

    Each matching column counts by the number of values that the row could have had instead. So a
    tiny table, one of round numbers, and the middle of a symmetric one prove nothing.
    """
    totals, counts, slack = group.sum(axis=1), present.sum(axis=1), rounding(row)
    summed = np.abs(row - totals) <= slack * np.where((row % 1 > 0) & (counts > 2), 3, 1)
    agree = (summed | (np.abs(row - totals / counts) <= slack)) & (counts > 1)
    if extreme:
        samples = np.where(present, group, np.nan)
        tops = (row == reduce(samples, axis=1) for reduce in (np.fmax.reduce, np.fmin.reduce))
        return _PROOF * (len(row) > 1 and counts.min() > 2 and any(map(np.all, tops)))
    if 2 * agree.sum() <= np.isfinite(row).sum():
        return 0
    bits = -_SUPPORT * float((np.isfinite(row) & ~agree).sum())
    for j in np.flatnonzero(agree):
        offsets = group[j, present[j]] - row[j]
        unit = max(np.gcd.reduce(np.round(offsets * 1e6).astype(np.int64)) / 1e6, 2 * slack[j])
        ordinary = not summed[j] and slack[j] >= rounding(group[j, :_MOST_ROWS]).min()
        symmetric = np.allclose(np.sort(offsets), np.sort(-offsets)) and counts[j] > 2
        if not ((ordinary and not rounded) or symmetric or (offsets == 0).mean() > _COMMON):
            excess = summed[j] * 3 * np.log2(max(1, abs(row[j]) / np.abs(offsets + row[j]).max()))
            bits += np.log2(max(1, np.ptp([*offsets, 0]) / unit)) + excess
    return bits
