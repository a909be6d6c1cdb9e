"""A Gaussian mixture: the E-step shares out the samples, and the M-step refits the components."""

import math
from collections.abc import Iterator

import numpy as np

from cmeans.engine import FLOOR, Refitted, Step, Weighed
from cmeans.text import number
from cmeans.view.worksheet.explanation import Explanation, Phase
from cmeans.view.worksheet.iterations import (
    MOST_TERMS,
    assignment_table,
    cluster_heading,
    new_centers,
    sample_term,
    written_samples,
)
from cmeans.view.worksheet.sentences import (
    LISTED_UP_TO,
    start_title,
    started,
    with_empties,
    written_out,
)
from cmeans.view.worksheet.sheet import (
    MOST_CLUSTERS,
    MOST_FEATURES,
    Block,
    Formulas,
    Sheet,
    abridged,
    center,
    cheapest,
    numeral,
    tex,
)
from cmeans.view.worksheet.story import Story

_LARGEST_LOG = 600  # beyond it, a float cannot hold the number itself
_LEVEL = 1e-12  # a smaller change of ln L per sample is rounding


def pseudocode(sheet: Sheet) -> dict[str, bool]:
    phase = sheet.step.phase
    return {
        "start": phase == "start",
        "expect": phase == "assign",
        "settled": sheet.has_converged,
        "maximize": phase == "update",
        "repeat": False,
    }


def _parameters(step: Step) -> tuple[np.ndarray, np.ndarray]:
    assert step.weights is not None and step.covariances is not None
    return step.weights, step.covariances


def began(story: Story, step: Step) -> str:
    variance = float(_parameters(step)[1][0].max())
    shape = story.t("captions.round", k=len(step.centers), variance=variance)
    return story.t("common.space").join([started(story, step), shape])


def shared(story: Story, step: Step) -> str:
    event: Weighed = step.event
    if event.rise is None:
        return story.t("captions.share.first", count=story.dataset.n)
    return story.t(f"captions.share.{'changed' if event.changed else 'same'}", count=event.changed)


def refitted(story: Story, step: Step) -> str:
    event: Refitted = step.event
    t, weights = story.t, _parameters(step)[0].tolist()
    way = "level" if abs(event.rise) < _LEVEL else "rose" if event.rise > 0 else "fell"
    said = t(
        f"captions.refit.{'few' if len(weights) <= LISTED_UP_TO else 'many'}",
        weights=[number(weight, 3) for weight in weights],
        least=number(min(weights), 3),
        most=number(max(weights), 3),
        change=t(f"captions.refit.{way}", rise=written_out(abs(event.rise))),
    )
    return with_empties(story, step, said)


def _power(log: float) -> str:
    """The number with this logarithm."""
    return tex(math.exp(log)) if abs(log) < _LARGEST_LOG else f"e^{{{tex(log, 6)}}}"


def _matrix(values: np.ndarray) -> str:
    """Of many features, the corner."""
    spreads = np.sqrt(np.diag(values)[:MOST_FEATURES])
    corner = values[:MOST_FEATURES, :MOST_FEATURES]
    corner = np.where(np.abs(corner) < 1e-13 * np.outer(spreads, spreads), 0.0, corner)
    rows = (abridged(map(tex, row), len(values), " & ") for row in corner)
    inner = abridged(rows, len(values), r" \\ ")
    return rf"\begin{{pmatrix}} {inner} \end{{pmatrix}}" if len(values) > 1 else inner


def start(sheet: Sheet) -> Iterator[Block]:
    step, k = sheet.step, len(sheet.step.centers)
    covariance = _parameters(step)[1][0]
    yield sheet.say("worksheet.start")
    shown = enumerate(step.centers[:MOST_CLUSTERS])
    rule = r"\frac{1}{n d} \sum_i \min_j \lVert x_i - z_j \rVert^2"
    yield Formulas(
        [
            *(f"{center(step, j)} = {sheet.point(z)}" for j, z in shown),
            rf"\pi_j = \frac{{1}}{{{k}}}",
            rf"\sigma^2 = {rule} = {tex(covariance.max())}",
            rf"\Sigma_j = \sigma^2 I = {_matrix(covariance)}",
        ]
    )
    if sheet.picked is not None:
        yield sheet.introduce(sheet.picked)


def expect(sheet: Sheet) -> Iterator[Block]:
    step, sample, k = sheet.step, sheet.focus, len(sheet.step.centers)
    weights, covariances = _parameters(step)
    logs, shares = _log_densities(step, [sample])[0], sheet.memberships([sample])[0]
    shown, total = cheapest(-shares), _power(_log_likelihoods(step, [sample])[0])
    yield sheet.introduce(sample)
    key = "worksheet.densities" if len(shown) == k else "worksheet.likeliest"
    yield sheet.say(key, count=len(shown), k=k)
    yield Formulas(line for j in shown for line in _density_lines(sheet, sample, j, logs[j]))
    if not np.diag(covariances[0]).all():
        yield sheet.say("worksheet.constant")
    yield sheet.say("worksheet.shares")
    terms = {j: rf"{tex(weights[j])} \times {_power(logs[j])}" for j in shown}
    lines = [
        rf"p(x) = \sum_j \pi_j N(x \mid z_j, \Sigma_j) = {abridged(terms.values(), k)} = {total}"
    ]
    for j, term in terms.items():
        value = rf"\boxed{{{tex(shares[j])}}}" if j == step.labels[sample] else tex(shares[j])
        lines.append(rf"\gamma_{{{numeral(step, j)}}} = \frac{{{term}}}{{{total}}} = {value}")
    yield Formulas(lines)
    yield assignment_table(sheet, sheet.t("worksheet.table.shares"), sheet.memberships(sheet.rows))
    yield _criterion(sheet)


def _density_lines(sheet: Sheet, sample: int, j: int, log_density: float) -> Iterator[str]:
    step, covariance = sheet.step, _parameters(sheet.step)[1][j]
    varying = np.flatnonzero(np.diag(covariance))
    # In standard deviations, because the features' units may lie many powers of ten apart.
    spreads = np.sqrt(np.diag(covariance)[varying])
    correlations = covariance[np.ix_(varying, varying)] / np.outer(spreads, spreads)
    gap = (sheet.dataset.X[sample] - step.centers[j])[varying] / spreads
    squared = tex(gap @ np.linalg.solve(correlations, gap))
    volume = _power(np.linalg.slogdet(correlations)[1] + 2 * np.log(spreads).sum())
    z, own = center(step, j), f"_{{{numeral(step, j)}}}"
    yield (
        rf"\delta^2 = (x - {z})^T \Sigma{own}^{{-1}} (x - {z}) = {squared},"
        rf"\quad\allowbreak \lvert \Sigma{own} \rvert = {volume}"
    )
    root = rf"\sqrt{{(2\pi)^{{{len(varying)}}} \times {volume}}}"
    worked = rf"\frac{{e^{{-{squared}/2}}}}{{{root}}}"
    yield rf"N(x \mid {z}, \Sigma{own}) = {worked} = {_power(log_density)}"


def _log_densities(step: Step, samples: list[int]) -> np.ndarray:
    found = step.log_densities_of(np.array(samples))
    assert found is not None
    return found


def _log_likelihoods(step: Step, samples: list[int]) -> np.ndarray:
    """Each sample's ln p(x)."""
    with np.errstate(divide="ignore"):  # a weight can be 0
        logs = np.log(_parameters(step)[0]) + _log_densities(step, samples)
    return np.logaddexp.reduce(logs, axis=1)


def maximize(sheet: Sheet) -> Iterator[Block]:
    totals, X = sheet.total_weights(), sheet.dataset.X
    floors = FLOOR * np.array([(column - column[0]).var() for column in X.T])
    yield from new_centers(sheet, lambda j: _component(sheet, j, float(totals[j]), floors))
    yield sheet.say("worksheet.floor")
    yield _criterion(sheet)


def _component(sheet: Sheet, j: int, total: float, floors: np.ndarray) -> Iterator[Block]:
    step, n = sheet.step, sheet.dataset.n
    z, own, result = center(step, j), f"_{{{numeral(step, j)}}}", sheet.point(step.centers[j])
    if j in step.event.empty:
        yield cluster_heading(sheet, j, sheet.t("worksheet.empty"))
        yield Formulas([f"{z} = {result}"])
        return
    weights, covariances = _parameters(step)
    # Where only a few terms are written, its own members' are those that matter.
    order = np.arange(n) if n <= MOST_TERMS else np.argsort(step.labels != j, kind="stable")
    written = written_samples(sheet, order)
    shares = dict(zip(written, map(tex, sheet.memberships(written)[:, j]), strict=True))
    terms = (rf"{share} \cdot {sample_term(sheet, i)}" for i, share in shares.items())
    yield cluster_heading(sheet, j, sheet.t("worksheet.weighted"))
    yield Formulas(
        [
            rf"N{own} = \sum_i \gamma_i = {abridged(shares.values(), n)} = {tex(total)}",
            rf"\pi{own} = \frac{{{tex(total)}}}{{{n}}} = {tex(weights[j])}",
            rf"{z} = \frac{{1}}{{{tex(total)}}} \big[{abridged(terms, n)}\big] = {result}",
            *_covariance_lines(sheet, j, shares, total, floors),
            rf"\Sigma{own} = {_matrix(covariances[j])}",
        ]
    )


def _covariance_lines(
    sheet: Sheet, j: int, shares: dict[int, str], total: float, floors: np.ndarray
) -> Iterator[str]:
    """The first variance, and one entry off the diagonal if that is fitted too."""
    step, n, kind = sheet.step, sheet.dataset.n, sheet.settings["covariance"]
    covariance, share = _parameters(step)[1][j], rf"\frac{{1}}{{{tex(total)}}}"

    def summed(terms: list[str]) -> str:
        products = (
            rf"{{{u} \cdot {term}}}" for u, term in zip(shares.values(), terms, strict=True)
        )
        return rf"\big[{abridged(products, n)}\big]"

    if kind == "spherical" and (d := np.count_nonzero(floors)):
        squares = summed([tex(value) for value in sheet.distances(list(shares), step)[:, j]])
        rule = r"\frac{\sum_i \gamma_i \lVert x_i - z \rVert^2}{d N}"
        worked = rf"\frac{{1}}{{{d} \times {tex(total)}}} {squares} + {tex(floors.sum() / d)}"
        yield rf"\sigma^2 = {rule} + \varepsilon = {worked} = {tex(covariance.max())}"
        return
    gaps = [[f"({x} - {z})" for x, z in sheet.operands(i, step, j)] for i in shares]
    squares = summed([f"{gap[0]}^2" for gap in gaps])
    yield rf"\sigma_{{11}} = {share} {squares} + {tex(floors[0])} = {tex(covariance[0, 0])}"
    if kind == "full" and len(covariance) > 1:
        products = summed([gap[0] + gap[1] for gap in gaps])
        yield rf"\sigma_{{12}} = {share} {products} = {tex(covariance[0, 1])}"


def _criterion(sheet: Sheet) -> Formulas:
    n = sheet.dataset.n
    logs = _log_likelihoods(sheet.step, written_samples(sheet, np.arange(n)))
    terms = abridged((rf"\ln {_power(log)}" for log in logs), n)
    total = tex(sheet.step.criterion, 6)
    return Formulas([rf"-\ln L = -\sum_i \ln p(x_i) = -\big[{terms}\big] = {total}"])


EXPLANATION = Explanation(
    pseudocode=pseudocode,
    phases={
        "start": Phase(title=start_title, caption=began, writer=start, by_nearest_center=False),
        "assign": Phase(caption=shared, writer=expect, by_nearest_center=False),
        "update": Phase(caption=refitted, writer=maximize, by_nearest_center=False),
    },
)
