"""One k up close: its silhouette plot, Ward's dendrogram, and the two partitions side by side."""

from __future__ import annotations

import numpy as np

from cmeans.analysis.choose_k.hierarchy import WardCut, WardTree
from cmeans.analysis.choose_k.solutions import Solution
from cmeans.data.dataset import Dataset
from cmeans.text import Words, number
from cmeans.view.choose_k.labels import projection_notes, sample_note
from cmeans.view.figures import chart, literal
from cmeans.view.markup import Html, tag
from cmeans.view.palette import PALETTE
from cmeans.view.projection import Projection
from cmeans.view.specs.widgets import ChartSpec, PlotlyDict

HEIGHT = 320
MOST_BARS = 200  # of one cluster; more would not show
MOST_NAMED = 30  # up to so many samples, each is a leaf
BRANCHES = 16  # as many as a phone has room to label


def silhouette_plot(
    values: np.ndarray, solution: Solution, rows: np.ndarray, t: Words
) -> ChartSpec:
    """`values` are the silhouettes of the samples in `rows`."""
    labels, space = solution.labels[rows], 0.15 * len(values) / solution.k
    traces, middles, numbers, top = [], [], [], 0.0
    for cluster in np.argsort(solution.colors).tolist():
        own = np.sort(values[labels == cluster])[::-1]
        if not len(own):
            continue
        bars = own[np.linspace(0, len(own) - 1, min(len(own), MOST_BARS)).astype(int)]
        edges = np.linspace(top, top + len(own), len(bars) + 1)
        place = int(solution.colors[cluster])
        facts = {"number": place + 1, "size": len(own), "value": number(float(own.mean()), 2)}
        traces.append(
            {
                "x": np.concatenate([[0], bars.repeat(2), [0]]).astype(np.float32),
                "y": edges.repeat(2).astype(np.float32),
                "mode": "none",
                "fill": "toself",
                "fillcolor": f"@cluster{place}",
                "text": literal(t("choose_k.plot.cluster", **facts)),
                "hoverinfo": "text",
                "hoveron": "fills",
            }
        )
        middles.append(top + len(own) / 2)
        numbers.append(str(place + 1))
        top += len(own) + space
    mean = float(values.mean())
    title = {"text": literal(t("choose_k.name.silhouette"))}
    ticks = {"tickvals": middles, "ticktext": numbers, "showticklabels": solution.k <= 20}
    layout = {
        "xaxis": {"range": [min(float(values.min()), 0) - 0.03, 1], "title": title},
        "yaxis": {"range": [top, -space], "showgrid": False, **ticks},
        "shapes": [_dashed({"x0": mean, "x1": mean, "y0": 0, "y1": 1, "yref": "paper"})],
    }
    return chart(traces, layout, label=t("choose_k.plot.title"), height=HEIGHT)


def _dashed(place: PlotlyDict) -> PlotlyDict:
    return {"type": "line", "line": {"color": "@ink", "width": 1.5, "dash": "dash"}, **place}


def dendrogram(tree: WardTree, cut: WardCut, dataset: Dataset, t: Words) -> ChartSpec:
    """The last merges. A leaf is a sample's name, or the size of a branch that is not opened."""
    from scipy.cluster import hierarchy

    n, merges = len(tree.rows), tree.merges
    leaves = n if n <= MOST_NAMED else min(n, max(BRANCHES, 2 * cut.k))
    places = cut.ward.tolist()  # in the palette; a node below the cut takes its first child's
    for first in merges[: n - cut.k, 0].astype(int).tolist():
        places.append(places[first])

    def color(node: int) -> str:
        return f"@cluster{places[node]}" if node < len(places) else "@muted"

    def name(node: int) -> str:
        size = 1 if node < n else int(merges[node - n, 3])
        return literal(dataset.name(int(tree.rows[node]))[:14]) if leaves == n else str(size)

    drawn = hierarchy.dendrogram(
        merges, leaves, "lastp", no_plot=True, link_color_func=color, leaf_label_func=name
    )
    links: dict[str, PlotlyDict] = {}
    for xs, ys, shade in zip(drawn["icoord"], drawn["dcoord"], drawn["color_list"], strict=True):
        style = {"mode": "lines", "hoverinfo": "skip", "line": {"color": shade, "width": 2}}
        trace = links.setdefault(shade, {"x": [], "y": [], **style})
        trace["x"] += [*xs, None]
        trace["y"] += [*ys, None]
    ticks = list(range(5, 10 * leaves, 10))  # where SciPy puts the leaves
    feet = {"x": ticks, "y": [0] * leaves, "mode": "markers", "cliponaxis": False}
    feet |= {"text": drawn["ivl"], "hoverinfo": "text"}
    feet["marker"] = {"color": [*map(color, drawn["leaves"])], "size": 6}
    level = float(merges[n - cut.k - 1 : n - cut.k + 1, 2].mean())
    below = {"tickvals": ticks, "ticktext": drawn["ivl"], "tickfont": {"size": 11}}
    below |= {"title": {"text": "" if leaves == n else literal(t("choose_k.ward.leaves"))}}
    layout = {
        "xaxis": {"range": [0, 10 * leaves], "showgrid": False, **below},
        "yaxis": {
            "range": [0, 1.04 * merges[-1, 2] or 1],
            "title": {"text": literal(t("choose_k.ward.height"))},
            "exponentformat": "power",
        },
        "shapes": [_dashed({"x0": 0, "x1": 1, "xref": "paper", "y0": level, "y1": level})],
    }
    return chart([*links.values(), feet], layout, label=t("choose_k.ward.title"), height=HEIGHT)


def agreement(cut: WardCut, projection: Projection, n: int, t: Words) -> Html:
    count, size = int((cut.ward != cut.ours).sum()), len(cut.ward)
    sentence = t(f"choose_k.ward.{'differ' if count else 'same'}", count=count, n=f"{size:,}")
    parts = [sentence, sample_note(size, n, t), *projection_notes(projection, t)]
    return tag("p", t("common.space").join(filter(None, parts)))


def two_partitions(cut: WardCut, points: np.ndarray, t: Words) -> ChartSpec:
    """Ours and Ward's, on the tree's projected samples. On one axis, each cluster has a line."""
    flat, differs = points.shape[1] == 1, cut.ward != cut.ours
    size, shapes = float(np.clip(80 / len(points) ** 0.5, 3, 9)), PALETTE["shapes"]
    panels = [("", "ours", cut.ours, cut.our_jc), ("2", "theirs", cut.ward, cut.ward_jc)]
    traces: list[PlotlyDict] = []
    layout: PlotlyDict = {"grid": {"rows": 1, "columns": 2, "pattern": "independent", "xgap": 0.06}}
    for axis, name, places, jc in panels:
        xs, ys = points[:, 0], places if flat else points[:, 1]
        marks = [
            (
                places == p,
                {"color": f"@cluster{p}", "symbol": shapes[p % len(shapes)], "size": size},
            )
            for p in np.unique(places).tolist()
        ]
        marks.append((differs, {"color": "@soft", "symbol": "circle-open", "size": size + 5}))
        style = {"mode": "markers", "hoverinfo": "skip", "xaxis": f"x{axis}", "yaxis": f"y{axis}"}
        traces += [{"x": xs[rows], "y": ys[rows], "marker": mark, **style} for rows, mark in marks]
        title = literal(f"{t(f'choose_k.ward.{name}')} · J_c {number(jc, 5)}")
        bare = {"showticklabels": False, "showgrid": False, "showline": True, "mirror": True}
        layout[f"xaxis{axis}"] = bare | {"title": {"text": title}, "side": "top"}
        layout[f"yaxis{axis}"] = bare | ({} if flat else {"scaleanchor": f"x{axis}"})
    return chart(traces, layout, label=t("choose_k.ward.theirs"), height=HEIGHT)
