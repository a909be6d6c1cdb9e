"""The sentence that reads the gallery, and the line that says what was done."""

from __future__ import annotations

from fractions import Fraction

from cmeans.analysis.starts.series import Ends
from cmeans.analysis.starts.success import Gauge, Rate, Target
from cmeans.experiment import Experiment
from cmeans.text import Words
from cmeans.view.markup import Html, tag
from cmeans.view.player.captions import symbol_of
from cmeans.view.starts.excess import amount_text, margin_text

FEW = 20  # so few starts are simply counted
DENOMINATORS = (2, 3, 4, 5, 6, 7, 8, 10, 20)
LEEWAY = 0.02  # by which a simple fraction may miss the share
RELATIVE_LEEWAY = 0.1  # and as a part of the successes or the failures, whichever are fewer


def headline(reading: str, method: str, is_final: bool, t: Words) -> Html:
    sentence = reading if is_final else t("starts.so_far", sentence=reading)
    parts = (tag("h2", sentence), tag("p", method))
    return tag("div", *parts, class_="cm-starts-headline", role="status")


def reading(ends: Ends, target: Target, success: str, run: Experiment, t: Words) -> str:
    """How many starts succeed, and how badly the others end."""
    rate, unfit = Rate.of(target.met(ends, success)), int((~ends.comparable).sum())
    who, count = _who(rate, t)
    if unfit == rate.count and not rate.hits:
        return t(f"starts.reading.all_{target.gauge.unfit}", who=who, count=count, k=run.k)
    exact = Rate.of(target.met(ends, "exact"))
    only_nearly = success == "near" and exact.hits < rate.hits
    if only_nearly:
        margin = margin_text([target.gauge], t)
        first = t("starts.reading.come_near", who=who, count=count, margin=margin)
    elif rate.hits:
        first = t(f"starts.reading.find.{success}", who=who, count=count)
    else:
        first = t(f"starts.reading.miss.{success}", who=who, count=count)
    if unfit:
        second = t(f"starts.reading.{target.gauge.unfit}", count=unfit, total=rate.count, k=run.k)
    elif only_nearly and rate.hits == rate.count:
        second = t(
            "starts.reading.exactly" if exact.hits else "starts.reading.none_exactly",
            count=exact.hits,
        )
    else:
        second = _the_rest(ends, target, rate, success, symbol_of(run.algorithm), t)
    if not second:
        return t("starts.reading.alone", first=first)
    return t("starts.reading.both", first=first, second=second)


def _who(rate: Rate, t: Words) -> tuple[str, int]:
    """The starts that succeed, or all if none does, and the number that their verb follows."""
    if rate.hits in (0, rate.count):
        key = "starts.who.both" if rate.count == 2 else "starts.who.all"
        return t(key, count=rate.count), rate.count
    if rate.count > FEW and (simple := _simple_fraction(rate.share)):
        return t("starts.who.in", count=simple.numerator, of=simple.denominator), simple.numerator
    return t("starts.who.of", count=rate.hits, of=rate.count), rate.hits


def _simple_fraction(share: float) -> Fraction | None:
    leeway = min(LEEWAY, RELATIVE_LEEWAY * min(share, 1 - share))
    nearest = (Fraction(round(share * whole), whole) for whole in DENOMINATORS)
    return next((fraction for fraction in nearest if abs(fraction - share) <= leeway), None)


def _the_rest(ends: Ends, target: Target, rate: Rate, success: str, symbol: str, t: Words) -> str:
    least, most = float(ends.criterion.min()), float(ends.criterion.max())
    if rate.hits == rate.count or not target.excess(most):
        return ""
    if target.best == 0 and not target.gauge.is_per_sample:
        return t("starts.reading.above_zero", symbol=symbol, value=most)
    closest, worst = (amount_text(float(target.excess(v)), target.gauge, t) for v in (least, most))
    if success == "classes":
        return t("starts.reading.above_best", worst=worst, count=rate.count)
    if rate.hits:
        return t("starts.reading.worst", worst=worst)
    if closest == worst:
        return t("starts.reading.each", worst=worst, count=rate.count)
    return t("starts.reading.between", closest=closest, worst=worst)


def method(own: Experiment, n: int, count: int, success: str, t: Words) -> str:
    """What a start is, which were made on the n samples, and how they are judged."""
    start, is_random = t(f"settings.start.{own.start_name}"), own.start_method.is_random
    key = (
        "starts.method.by" if is_random and own.init != Experiment.init else "starts.method.random"
    )
    algorithm = t(f"settings.algorithm.{own.algorithm}")
    margin = margin_text([Gauge(own.algorithm, n)], t)
    sentences = [
        t("starts.method.start"),
        t(key, algorithm=algorithm, count=count, start=start),
        t(f"starts.rule.{success}", symbol=symbol_of(own.algorithm), margin=margin),
    ]
    if not is_random:
        key = "starts.seeded" if own.is_seeded(n) else "starts.fixed"
        sentences.append(t(key, start=start, samples=own.start_method.seeded_above))
    return t("common.space").join(sentences)
