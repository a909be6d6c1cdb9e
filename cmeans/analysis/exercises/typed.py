"""Numbers as students type them, and whether they are right to the digits given."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from cmeans.analysis.exercises.rounding import USUAL_PLACES

_DECIMAL = r"(?:\d+\.?\d*|\.\d+)"
_NUMBER = re.compile(rf"([+-]?) ?(?:(\d+) (?=\d+/))?({_DECIMAL})(?:/({_DECIMAL}))?", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_SIGNS = str.maketrans("−–—。·٫⁄∕÷", "---...///", "≈=~")


@dataclass(frozen=True)
class Typed:
    value: float
    decimals: int | None  # None for a fraction, which is meant exactly

    def is_near(self, true: np.ndarray, slack: float) -> bool:
        return bool((abs(self.value - true) <= 1e-9 + (1e-14 + slack) * abs(true)).any())

    def rounds(self, true: np.ndarray, places: int = 0) -> bool:
        """Whether this is one of `true`, rounded or cut off after the digits that were typed.

        Zeros are added up to `places`, since 0.40 is often written 0.4.
        """
        if self.decimals is None:
            return False
        unit, lost = 10.0 ** -max(self.decimals, places), abs(true) - abs(self.value)
        rounded = abs(self.value - true) <= unit * (0.5 + 1e-6)
        cut = (self.value * true >= 0) & (lost >= 0) & (lost < unit * (1 - 1e-6))
        return bool((rounded | cut).any())

    def is_almost_enough(self, places: int) -> bool:
        """Whether this is almost precise enough for `places` decimals: 6 for 5.7, not 0 for 0.4."""
        decimals = self.decimals or 0
        return decimals >= min(places - 1, USUAL_PLACES) and bool(self.value or decimals)


def readings(text: str) -> list[Typed]:
    """What 5.67, 5,67, 17/3, 5 2/3, 5⅔ or １７／３ can mean. 1,250 has two readings."""
    # Without the space, 5⅔ would become 52/3.
    spaced = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)
    plain = " ".join(unicodedata.normalize("NFKC", spaced).translate(_SIGNS).split())
    plain = re.sub(" ?/ ?", "/", plain)
    spellings = [plain.replace(",", ".")]
    spellings += [plain.replace(",", "")] if _THOUSANDS.fullmatch(plain) else []
    found = []
    for match in filter(None, map(_NUMBER.fullmatch, spellings)):
        sign, whole, top, bottom = match.groups()
        if float(bottom or 1):
            size = float(whole or 0) + float(top) / float(bottom or 1)
            decimals = None if bottom else len(top.partition(".")[2])
            found.append(Typed(-size if sign == "-" else size, decimals))
    return found


def judge(text: str, accepted: ArrayLike, places: int, slack: float = 0.0) -> str:
    """One of "right", "coarse" (right, but a little short of `places` decimals) and "wrong".

    `slack` is the relative error allowed for rounding along the way.
    """
    true, typed = np.asarray(accepted, dtype=float), readings(text)
    if any(one.is_near(true, slack) or one.rounds(true, places) for one in typed):
        return "right"
    is_coarse = any(one.rounds(true) and one.is_almost_enough(places) for one in typed)
    return "coarse" if is_coarse else "wrong"
