"""Numbers as students type them, and whether they are right to the digits given."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

_DECIMAL = r"(?:\d+\.?\d*|\.\d+)"
_NUMBER = re.compile(rf"([+-]?) ?(?:(\d+) (?=\d+/))?({_DECIMAL})(?:/({_DECIMAL}))?", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_SIGNS = str.maketrans("−–—。·٫⁄∕÷", "---...///", "≈=~")


@dataclass(frozen=True)
class Typed:
    value: float
    decimals: int | None  # None for a fraction, which is meant exactly

    def is_exactly(self, true: float) -> bool:
        return abs(self.value - true) <= 1e-9 + 1e-14 * abs(true)

    def rounds(self, true: float) -> bool:
        """Whether this is `true`, rounded or cut off after the digits that were typed."""
        if self.decimals is None:
            return False
        unit, lost = 10.0**-self.decimals, abs(true) - abs(self.value)
        rounded = abs(self.value - true) <= unit * (0.5 + 1e-6)
        return rounded or (self.value * true >= 0 and 0 <= lost < unit * (1 - 1e-6))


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


def judge(text: str, accepted: Iterable[float], places: int, slack: float = 0.0) -> str:
    """One of "right", "coarse" (right, but to fewer decimals than `places`) and "wrong".

    `slack` is the relative error allowed for rounding along the way.
    """
    verdict, typed = "wrong", readings(text)
    for true in accepted:
        for one in typed:
            if one.is_exactly(true) or abs(one.value - true) <= slack * abs(true):
                return "right"
            if one.rounds(true):
                if (one.decimals or 0) >= places:
                    return "right"
                verdict = "coarse"
    return verdict
