"""The odds of restarts: where they end, how many it takes, and which method does best."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from cmeans.analysis.starts.lineup import Lineup
from cmeans.analysis.starts.methods import MethodScore
from cmeans.analysis.starts.outcomes import ShownOutcomes
from cmeans.analysis.starts.success import Rate, chance_within, tries_for
from cmeans.experiment import Experiment
from cmeans.text import Words, number, percent
from cmeans.view.figures import chart, literal
from cmeans.view.markup import Html, explained, table, tag
from cmeans.view.player.captions import symbol_of
from cmeans.view.specs.widgets import ChartSpec, PlotlyDict
from cmeans.view.starts.excess import excess_text
from cmeans.view.starts.outcomes import (
    DARK,
    GRAY,
    SURE,
    groups_of,
    interval_text,
    marks_for,
    share_text,
)

BINS = 30
TRIES = (10, 1_000)  # the curve's axis ends between these numbers of starts
LEAST_SPAN = 0.3  # of the rates over which the heat map's shades are stretched
HEIGHT = 300
MARKS = ("circle-open", "x-thin", "square-open", "cross-thin", "diamond-open", "triangle-up-open")
TICKS = {"exponentformat": "e", "minexponent": 6}
MARGIN = {"l": 8, "r": 12, "t": 8, "b": 8}


def distribution(shown: ShownOutcomes, symbol: str, t: Words) -> ChartSpec:
    """A histogram of the final criterion, stacked in the colors of the gallery's outcomes."""
    ends, tally, best = shown.found.ends, shown.found.tally, shown.target.best
    values = tally.value[tally.of_run] if ends.converged.all() else ends.criterion
    low = min(best, values.min())
    width = max(values.max() - low, tally.gauge.unit(low) / 100) / (BINS - 1) or 1.0
    bins = np.round((values - low) / width).astype(int)

    def bars(runs: np.ndarray, name: str, color: str) -> PlotlyDict:
        filled, counts = np.unique(bins[runs], return_counts=True)
        shares = counts / len(ends)
        return {
            "type": "bar",
            "x": low + filled * width,
            "y": shares,
            "width": 0.92 * width,
            "marker": {"color": color},
            "text": [name if len(name) == 1 and share > 0.06 else "" for share in shares],
            "textposition": "inside",
            "textangle": 0,
            "constraintext": "none",
            "textfont": {"color": DARK},
            "hovertext": [literal(f"{name}: {share_text(share)}") for share in shares],
            "hoverinfo": "text",
        }

    marks = marks_for(groups_of(shown))
    data = [bars(ends.partition == np.uint64(key), *mark) for key, mark in marks.items()]
    rest = ~np.isin(ends.partition, np.array([*marks], np.uint64))
    data.append(bars(rest, t("starts.others"), GRAY))
    layout: PlotlyDict = {
        "barmode": "stack",
        "margin": MARGIN | {"t": 22},
        "xaxis": _axis(t("starts.odds.final", symbol=symbol))
        | {"range": [low - width, low + BINS * width], "showgrid": False, **TICKS},
        "yaxis": _axis(t("starts.odds.share")) | {"tickformat": "~%", "rangemode": "tozero"},
    }
    if best < math.inf:
        where = {"x": best, "y": 1, "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
        text = "▾ " + literal(t("starts.odds.best"))
        layout["annotations"] = [{**where, "text": text, "showarrow": False, "xshift": -5}]
        if best > low + width * BINS / 2:  # collapsed runs lie to its left
            turned = {"text": literal(t("starts.odds.best")) + " ▾", "xanchor": "right"}
            layout["annotations"][0] |= turned | {"xshift": 5}
    return chart(data, layout, label=t("starts.odds.distribution"), height=HEIGHT)


def chance(rate: Rate, t: Words) -> ChartSpec:
    """The chance of one success within r starts, in the band that the rate's interval gives."""
    needed = tries_for(rate.share, SURE)
    most = int(np.clip(1.3 * (needed or rate.count), *TRIES))
    tries = np.arange(1, most + 1)
    low, high = (chance_within(share, tries) for share in rate.interval)
    middle = chance_within(rate.share, tries)
    edge = {"x": tries, "mode": "lines", "line": {"width": 0}, "hoverinfo": "skip"}
    hover = [
        literal(t("starts.odds.within", count=int(r), chance=percent(share)))
        for r, share in zip(tries, middle, strict=True)
    ]
    data: list[PlotlyDict] = [
        edge | {"y": low},
        edge | {"y": high, "fill": "tonexty", "fillcolor": "rgba(90,120,230,0.2)"},
        {
            "x": tries,
            "y": middle,
            "mode": "lines+markers" if most <= 40 else "lines",
            "line": {"color": "@accent", "width": 2.5},
            "hovertext": hover,
            "hoverinfo": "text",
        },
    ]
    layout = {
        "margin": MARGIN | {"t": 22},
        "hovermode": "x",
        "xaxis": _axis(t("starts.odds.tries")) | ({"dtick": 1} if most <= 12 else {}),
        "yaxis": _axis(t("starts.odds.chance")) | {"tickformat": ".0%", "range": [-0.02, 1.04]},
    }
    return chart(data, layout, label=t("starts.odds.chance_label"), height=HEIGHT)


def by_start(lineup: Lineup, t: Words) -> ChartSpec:
    """The final value from each listed start. Marks are open, so that equal ones all show."""
    count = len(lineup.listed)
    symbol = symbol_of(lineup.alike[0].experiment.algorithm)
    data: list[PlotlyDict] = []
    for place, one in enumerate(lineup.alike):
        name = one.experiment.algorithm
        shape, color = MARKS[place % len(MARKS)], f"@cluster{place}"
        marker = {"symbol": shape, "size": 11 if count <= 25 else 8, "color": color}
        data.append(
            {
                "x": np.arange(1, count + 1),
                "y": one.ends.criterion[:count],
                "mode": "markers",
                "name": literal(t(f"settings.algorithm.{name}")),
                "marker": marker | {"line": {"width": 1.6, "color": color}},
            }
        )
    layout = {
        "margin": MARGIN | {"t": 30},
        "showlegend": True,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "xaxis": _axis(t("starts.column.number"))
        | {"dtick": 1 if count <= 25 else 5, "range": [0.4, count + 0.6]},
        "yaxis": _axis(t("starts.odds.final", symbol=symbol)) | TICKS,
    }
    return chart(data, layout, label=t("starts.lineup.title"), height=260)


def _axis(title: str) -> PlotlyDict:
    return {"title": {"text": literal(title), "standoff": 6}}


def heat_chart(
    rows: list[list[Experiment]], scores: Mapping[Experiment, MethodScore], t: Words
) -> ChartSpec:
    """The `heat_map` as a picture: each cell's rate of success, without its small print."""
    shares = [[scores[one].rate.share if one in scores else None for one in row] for row in rows]
    cells = {
        "type": "heatmap",
        "x": [literal(t(f"settings.algorithm.{one.algorithm}")) for one in rows[0]],
        "y": [literal(t(f"settings.start.{row[0].start_name}")) for row in rows],
        "z": shares,
        "text": [
            ["" if one is None else literal(share_text(one)) for one in row] for row in shares
        ],
        "texttemplate": "%{text}",
        "textfont": {"color": DARK},
        "colorscale": [[0, "#f3f5f9"], [1, "#5cc49b"]],
        **{"zmin": 0, "zmax": 1, "showscale": False, "xgap": 3, "ygap": 3},
    }
    plain = {"showgrid": False, "ticks": "", "type": "category"}
    layout = {"xaxis": plain | {"side": "top"}, "yaxis": plain | {"autorange": "reversed"}}
    return chart([cells], layout, label=t("starts.methods.chart"), height=60 + 42 * len(rows))


def heat_map(
    rows: list[list[Experiment]], scores: Mapping[Experiment, MethodScore], n: int, t: Words
) -> Html:
    """A row for each start method and a column for each algorithm, shaded by its success."""

    # The shades are stretched over the rates that occur, but not so far as to show mere noise.
    shares = [s.rate.share for e, s in scores.items() if e.start_method.is_random] or [0, 1]
    span = max(max(shares) - min(shares), LEAST_SPAN)
    palest = max(0, max(shares) - span)

    def cell(experiment: Experiment) -> Html:
        if experiment not in scores:
            return tag("div", "…", class_="cm-heat-cell")
        score = scores[experiment]
        rate, excess = score.rate, score.mean_excess
        shade = np.clip((rate.share - palest) / span, 0, 1)
        needed = []
        if not experiment.start_method.is_random:
            big, small = t("starts.methods.yes" if rate.hits else "starts.methods.no"), ""
        else:
            big, small = share_text(rate.share), interval_text(rate)
            if tries := tries_for(rate.share, SURE):
                needed = [tag("p", t("starts.methods.tries", count=tries), class_="cm-tries")]
        above = "—" if excess is None else excess_text(excess, score.target.gauge, t)
        return tag(
            "div",
            tag("p", tag("b", big), tag("small", small)),
            *needed,
            tag(
                "p",
                tag("span", t("starts.methods.above", value=above)),
                tag("span", t("starts.methods.steps", value=number(score.mean_iterations, 2))),
            ),
            class_="cm-heat-cell",
            style=f"background:rgb(26 160 110 / {0.6 * shade:.2f})",
        )

    def heading(experiment: Experiment) -> Html:
        note = t("starts.methods.seeded" if experiment.is_seeded(n) else "starts.methods.fixed")
        fixed = [tag("small", note)] * (not experiment.start_method.is_random)
        return tag("span", t(f"settings.start.{experiment.start_name}"), *fixed)

    header = [t("starts.column.method"), *(t(f"settings.algorithm.{e.algorithm}") for e in rows[0])]
    body = table(header, ([heading(row[0]), *map(cell, row)] for row in rows))
    names = ("interval", "tries", "mean_excess", "iterations")
    terms = (explained(t(f"starts.term.{n}"), "", t(f"starts.meaning.{n}")) for n in names)
    return tag("div", body, tag("div", *terms, class_="cm-figures cm-terms"), class_="cm-heat")
