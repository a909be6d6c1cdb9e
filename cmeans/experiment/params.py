"""How values are spelled in a link. `read` raises ValueError for what it cannot take.

Lists are joined with ``_`` and rows with ``~``, which a URL carries without escaping.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Protocol
from urllib.parse import quote, unquote

from cmeans.data.examples import Points
from cmeans.data.synthesis import LARGEST, Gaussian, square_root
from cmeans.engine import SETTINGS

MAX_POINTS = 5_000


class PastLimit(ValueError):
    """A value of the right kind that is "above" or "below" a limit, or has "too_many" parts."""

    def __init__(self, how: str, limit: float) -> None:
        super().__init__(how, limit)
        self.how, self.limit = how, limit


class Param(Protocol):
    def read(self, text: str) -> Any: ...


def spell(value: Any) -> str:
    if value is None:
        return "auto"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace("e+", "e")
    if isinstance(value, Gaussian):
        return spell((value.size, *value.mean, *(c for row in value.covariance for c in row)))
    if isinstance(value, tuple):
        nested = bool(value) and isinstance(value[0], tuple | Gaussian)
        return ("~" if nested else "_").join(map(_spell_item, value))
    return str(value)


def _spell_item(item: Any) -> str:
    if isinstance(item, str):
        return quote(item).replace("_", "%5F")
    return spell(item)


@dataclass(frozen=True)
class Number:
    low: float
    high: float
    kind: type = int

    def read(self, text: str) -> Any:
        value = self.kind(text)
        if "_" in text or value != value:
            raise ValueError(text)
        if value > self.high:
            raise PastLimit("above", self.high)
        if value < self.low:
            raise PastLimit("below", self.low)
        return value


@dataclass(frozen=True)
class Choice:
    options: Collection[str]

    def read(self, text: str) -> str:
        if text not in self.options:
            raise ValueError(text)
        return text


class Text:
    def read(self, text: str) -> str:
        return unquote(text)


class Flag:
    def read(self, text: str) -> bool:
        return Choice(("yes", "true", "1", "no", "false", "0")).read(text) in ("yes", "true", "1")


@dataclass(frozen=True)
class Several:
    item: Param
    most: int
    joint: str = "_"

    def read(self, text: str) -> tuple[Any, ...]:
        parts = text.split(self.joint) if text else []
        if len(parts) > self.most:
            raise PastLimit("too_many", self.most)
        return tuple(map(self.item.read, parts))


@dataclass(frozen=True)
class Matrix:
    most: int

    def read(self, text: str) -> Points:
        row = Several(Number(-LARGEST, LARGEST, float), 1_000)
        rows = Several(row, self.most, "~").read(text)
        if not all(rows) or len(set(map(len, rows))) > 1:
            raise ValueError(text)
        return rows


@dataclass(frozen=True)
class Mixture:
    """A row for each Gaussian: its size, its mean, and its covariance row by row."""

    most: int

    def read(self, text: str) -> tuple[Gaussian, ...]:
        rows = Matrix(self.most).read(text)
        if any(len(row) not in (7, 13) or not row[0].is_integer() for row in rows):
            raise ValueError(text)
        gaussians = tuple(map(Gaussian.from_row, rows))
        for cluster, gaussian in enumerate(gaussians):
            square_root(gaussian, cluster)
        return gaussians


@dataclass(frozen=True)
class SettingParam:
    """A setting of an algorithm, checked by the engine's own rule."""

    name: str
    optional: bool
    high: float = LARGEST

    def read(self, text: str) -> Any:
        if self.optional and text in ("auto", "off"):
            return None
        setting = SETTINGS[self.name]
        if setting.kind is bool:
            return Flag().read(text)
        number = Number(setting.low, self.high, setting.kind)
        value = text if setting.kind is str else number.read(text)
        setting.check(value)
        return value
