"""How far above the best a run ends, in words: a percentage, or a difference per sample."""

from __future__ import annotations

import math
from collections.abc import Iterable

from cmeans.analysis.starts.success import NEARLY, Gauge, Target
from cmeans.text import Words, number, small_percent


def amount_text(excess: float, gauge: Gauge, t: Words) -> str:
    if gauge.is_per_sample:
        return t("starts.per_sample", value=number(excess, 2))
    return small_percent(excess)


def margin_text(gauges: Iterable[Gauge], t: Words) -> str:
    """How near the best a success must end, for each kind of criterion among these."""
    one, *other = dict.fromkeys(amount_text(NEARLY, gauge, t) for gauge in gauges)
    return t("starts.either", one=one, other=other) if other else one


def excess_text(excess: float, gauge: Gauge, t: Words) -> str:
    return "+∞" if math.isinf(excess) else "+" * bool(excess) + amount_text(excess, gauge, t)


def distance_text(target: Target, value: float, comparable: bool, t: Words) -> str:
    if not comparable:
        return t(f"starts.card.{target.gauge.unfit}")
    excess = float(target.excess(value))
    return excess_text(excess, target.gauge, t) if excess else t("starts.card.best")
