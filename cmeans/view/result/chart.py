"""All the clusters' profiles in one chart: a row for each feature, a column for each cluster."""

from __future__ import annotations

import textwrap

import numpy as np

from cmeans.analysis.profiles import Profile, largest
from cmeans.analysis.traits import FAR
from cmeans.data.dataset import Dataset
from cmeans.data.reading.decisions import excerpt
from cmeans.text import Words, number
from cmeans.view.figures import chart, literal
from cmeans.view.names import Names, cluster_name
from cmeans.view.result.cards import bar_reach, difference_text
from cmeans.view.result.sentence import digits_of, overall_means
from cmeans.view.result.tables import MOST_LISTED
from cmeans.view.specs.widgets import ChartSpec

MOST_ROWS = 30
WRITTEN_UP_TO = 12  # more columns leave no room for numbers, which then show on hover
# Blue to orange, and so thin that the numbers can be read on it in either theme.
_SCALE = [
    [0, "rgba(70,110,230,0.55)"],
    [0.5, "rgba(70,110,230,0)"],
    [0.5, "rgba(220,95,10,0)"],
    [1, "rgba(220,95,10,0.55)"],
]
_ROW_HEIGHT, _FRAME_HEIGHT = 32, 170
_HEAD_LETTERS, _ROW_LETTERS = 14, 22  # in a line of a label


def profiles_chart(
    dataset: Dataset, found: Profile, ids: np.ndarray, names: Names, t: Words
) -> ChartSpec:
    """The last column is the overall mean. Arrows repeat the colors, for black and white."""
    used, digits, reach = _columns(found), digits_of(found), bar_reach(found)
    telling = np.argsort(-(found.sizes[used] @ np.square(found.differences[used])), kind="stable")
    features = np.sort(telling[:MOST_ROWS])
    means = np.vstack([found.means[used], overall_means(found)]).T
    differences = np.vstack([found.differences[used], np.zeros(dataset.d)]).T
    columns = [
        *(cluster_name(names, cluster, t) for cluster in ids[used].tolist()),
        t("result.all"),
    ]
    rows = [t.show(dataset.features[feature]) for feature in features]
    is_written, written, said = len(used) <= WRITTEN_UP_TO, [], []
    for feature, row in zip(features, rows, strict=True):
        values = [number(mean, int(digits[feature])) for mean in means[feature].tolist()]
        cells = list(zip(columns, values, differences[feature].tolist(), strict=True))
        written.append([f"{_arrow(by)} {value * is_written}".strip() for _, value, by in cells])
        said.append([_hover(column, row, value, by, t) for column, value, by in cells])
    heads = columns if is_written else [str(cluster + 1) for cluster in ids[used]]
    bar = {
        "orientation": "h",
        "thickness": 10,
        "outlinewidth": 0,
        "len": 260,
        "lenmode": "pixels",
        "dtick": 1,
    }
    bar |= {"y": 0, "yref": "container", "yanchor": "bottom"}
    trace = {
        "type": "heatmap",
        "z": differences[features, : len(heads)].round(3).tolist(),
        "zmin": -reach,
        "zmax": reach,
        "colorscale": _SCALE,
        "colorbar": bar
        | {
            "title": {
                "text": t("result.chart.scale") + "<br> ",
                "side": "top",
                "font": {"size": 12},
            }
        },
        "xgap": 2,
        "ygap": 2,
        "text": written,
        "texttemplate": "%{text}",
        "textfont": {"color": "@ink"},
        "hovertext": said,
        "hoverinfo": "text",
    }
    layout = {
        "xaxis": _axis(heads, _HEAD_LETTERS, 4, side="top", tickangle=0),
        "yaxis": _axis(rows, _ROW_LETTERS, 2, autorange="reversed"),
    }
    if dataset.d > MOST_ROWS:
        layout["xaxis"]["title"] = {"text": t("result.chart.chosen", most=MOST_ROWS, d=dataset.d)}
    height = _FRAME_HEIGHT + _ROW_HEIGHT * len(rows)
    return chart([trace], layout, label=t("result.chart.label"), height=height)


def least_width(found: Profile) -> int:
    """In pixels, for the numbers to be legible. A narrower page scrolls the chart."""
    count = len(_columns(found))
    return 7 * _ROW_LETTERS + (count + 1) * (80 if count <= WRITTEN_UP_TO else 17)


def _columns(found: Profile) -> np.ndarray:
    return largest(found.sizes, min(MOST_LISTED, int(np.count_nonzero(found.sizes))))


def _lines(name: str, letters: int, most: int) -> list[str]:
    """A Chinese sign is as wide as two letters."""
    width = letters * len(name) // len(name.encode("gb18030", "replace") or b" ") or 1
    lines = textwrap.wrap(name, width)
    if len(lines) > most:
        lines[most - 1 :] = [excerpt(" ".join(lines[most - 1 :]), width)]
    return lines


def _arrow(difference: float) -> str:
    return "" if abs(difference) < FAR else "▲" if difference > 0 else "▼"


def _hover(column: str, row: str, value: str, difference: float, t: Words) -> str:
    lines = [column, t("result.chart.value", name=excerpt(row), value=value)]
    return "<br>".join(map(literal, lines + [difference_text(difference, t)] * bool(difference)))


def _axis(names: list[str], letters: int, lines: int, **more: object) -> dict[str, object]:
    ticks = ["<br>".join(map(literal, _lines(name, letters, lines))) for name in names]
    return {
        "tickvals": list(range(len(ticks))),
        "ticktext": ticks,
        "ticks": "",
        "showgrid": False,
        **more,
    }
