"""The basin map: each position of one starting center, in the color of where it leads."""

from __future__ import annotations

import math

import numpy as np

from cmeans.analysis.starts.basins import Sweep
from cmeans.analysis.starts.outcomes import ShownOutcomes, Tally
from cmeans.analysis.starts.success import Target
from cmeans.text import Words, number
from cmeans.view.figures import chart, literal
from cmeans.view.gallery import dots_of
from cmeans.view.markup import Html, table, tag
from cmeans.view.projection import Projection
from cmeans.view.specs.widgets import MapSpec, PlotlyDict
from cmeans.view.starts.excess import distance_text
from cmeans.view.starts.odds import TICKS
from cmeans.view.starts.outcomes import (
    DARK,
    GRAY,
    PALE_GREEN,
    LetterAndColor,
    chip,
    group_of,
    groups_of,
    marks_for,
    share_text,
    value_text,
)

MOST_COLORED = 10
MOST_BORDERS = 4_000
HEIGHT = 520
GRAYS = ("#e2e5ea", "#cfd3db", "#bbc1cc", "#a8afbd", "#959dad")  # from better to worse
WHITE = "#ffffff"


class BasinMap:
    """The largest basins keep their marks from the gallery, or get the next ones."""

    def __init__(
        self, tally: Tally, shown: ShownOutcomes, target: Target, symbol: str, t: Words
    ) -> None:
        self.tally, self.target, self.symbol, self.t = tally, target, symbol, t
        self.groups = [
            group_of(target, *pair) for pair in zip(tally.value, tally.comparable, strict=True)
        ]
        keys = tally.partition.tolist()
        known = groups_of(shown)
        largest = np.argsort(-tally.count, kind="stable")[:MOST_COLORED]
        marks = marks_for([*known, *((keys[place], self.groups[place]) for place in largest)])
        self.marks: dict[int, LetterAndColor] = {
            p: marks[key] for p, key in enumerate(keys) if key in marks
        }

    def _value(self, place: int) -> str:
        value = self.tally.value[place]
        marked = self.tally.value[[*self.marks]]
        return value_text(value, marked) if place in self.marks else number(value, 6)

    def _distance(self, place: int) -> str:
        value, comparable = self.tally.value[place], self.tally.comparable[place]
        return distance_text(self.target, value, comparable, self.t)

    def _color(self, place: int) -> str:
        if place in self.marks:
            return self.marks[place][1]
        shade = GRAYS[place * len(GRAYS) // len(self.tally)]
        return PALE_GREEN if self.groups[place] == "near" else shade

    def figure(self, projection: Projection, sweep: Sweep) -> MapSpec:
        """A click or Enter reports the row and the column of a position."""
        side, t = math.isqrt(len(sweep.positions)), self.t
        seen = projection(sweep.positions)
        x, y = seen[:side, 0], seen[::side, 1]
        unfinished = (0, side * side - len(self.tally.of_run))
        places = np.pad(self.tally.of_run, unfinished, constant_values=-1).reshape(side, side)
        dots = projection.samples[dots_of(projection)]
        size = float(np.clip(70 / math.sqrt(len(dots)), 2, 8))
        samples = _points(dots, {"color": DARK, "size": size, "opacity": 0.7})
        outcomes = [*map(self._name, range(len(self.tally)))]
        data = [self._heat_map(x, y, places, outcomes), _borders(x, y, places), samples]
        centers = projection(sweep.centers)
        data += _centers(centers, sweep.swept)
        axes = [
            {
                "title": {"text": literal(t.show(title)), "standoff": 4},
                "range": _edges(ticks)[[0, -1]].tolist(),
            }
            | {"constrain": "domain", "showgrid": False, **TICKS}
            for title, ticks in zip(projection.titles, (x, y), strict=True)
        ]
        layout = {
            "xaxis": axes[0],
            "yaxis": axes[1] | {"scaleanchor": "x", "constraintoward": "top"},
            "annotations": self._letters(x, y, places),
        }
        label, (across, up) = t("starts.basins.label"), centers[sweep.swept]
        return {
            "kind": "map",
            "chart": chart(data, layout, label=label, height=HEIGHT, clickable=True),
            "x": x.tolist(),
            "y": y.tolist(),
            "places": places.ravel().astype(np.int32),
            "outcomes": outcomes,
            "first": [int(np.abs(y - up).argmin()), int(np.abs(x - across).argmin())],
            "keys": t("starts.basins.keys"),
            "unfinished": t("starts.basins.unfinished"),
        }

    def _name(self, place: int) -> str:
        letter = self.marks.get(place, ())[:1]
        return " · ".join([*letter, f"{self.symbol} {self._value(place)}", self._distance(place)])

    def _heat_map(
        self, x: np.ndarray, y: np.ndarray, places: np.ndarray, outcomes: list[str]
    ) -> PlotlyDict:
        every = range(len(self.tally))
        palette, colors = np.unique([self._color(place) for place in every], return_inverse=True)
        steps = enumerate(palette.tolist())
        return {
            "type": "heatmap",
            "x": x,
            "y": y,
            "z": np.where(places < 0, np.nan, colors[places] + 0.5).astype(np.float32),
            "zmin": 0,
            "zmax": len(palette),
            "colorscale": [[(i + end) / len(palette), c] for i, c in steps for end in (0, 1)],
            "showscale": False,
            "text": np.array([*map(literal, outcomes), ""], object)[places].tolist(),
            "hoverinfo": "text",
            "hoverongaps": False,
        }

    def _letters(self, x: np.ndarray, y: np.ndarray, places: np.ndarray) -> list[PlotlyDict]:
        """Each basin's letter where it is widest, so that color is not the only sign."""
        from scipy.ndimage import distance_transform_edt

        letters = []
        for place, (letter, _) in self.marks.items():
            depth = distance_transform_edt(np.pad(places == place, 1))[1:-1, 1:-1]
            row, column = np.unravel_index(depth.argmax(), depth.shape)
            if depth.max() >= len(x) / 50:
                font = {"size": 17, "weight": 700, "color": DARK}
                where = {"x": x[column], "y": y[row]}
                letters.append({**where, "text": letter, "font": font, "showarrow": False})
        return letters

    def legend(self) -> Html:
        t, tally, total = self.t, self.tally, len(self.tally.of_run)

        rows = [
            [chip(*mark), self._value(p), self._distance(p), share_text(tally.count[p] / total)]
            for p, mark in self.marks.items()
        ]
        rest = [place for place in range(len(tally)) if place not in self.marks]
        for near, color in ((True, PALE_GREEN), (False, GRAY)):
            if places := [place for place in rest if (self.groups[place] == "near") == near]:
                more = t("starts.basins.more", count=len(places))
                how = t("starts.group.near" if near else "starts.basins.grays")
                rows.append(
                    [chip("…", color), more, how, share_text(tally.count[places].sum() / total)]
                )
        header = ["", self.symbol, t("starts.term.excess"), t("starts.basins.area")]
        return tag("div", table(header, rows), class_="cm-basins")


def _points(points: np.ndarray, marker: PlotlyDict, **more: object) -> PlotlyDict:
    """A trace with no hover of its own, so that the map's shows through it."""
    x, y = points.T
    return {"x": x, "y": y, "mode": "markers", "marker": marker, "hoverinfo": "skip", **more}


def _centers(centers: np.ndarray, swept: int) -> list[PlotlyDict]:
    """The held centers as dark disks, and a white one where the swept one began."""
    held = np.delete(np.arange(len(centers)), swept)
    size = 24 if len(centers) <= 20 else 17
    kinds = ((held, DARK, WHITE), (np.array([swept]), WHITE, DARK))
    return [
        _points(
            centers[which],
            {"color": fill, "size": size, "line": {"color": ink, "width": 2}},
            mode="markers+text",
            text=[str(j + 1) for j in which],
            textfont={"color": ink, "weight": 700, "size": 0.55 * size},
        )
        for which, fill, ink in kinds
    ]


def _edges(ticks: np.ndarray) -> np.ndarray:
    half = (ticks[-1] - ticks[0]) / (len(ticks) - 1) / 2
    return np.concatenate([[ticks[0] - half], (ticks[1:] + ticks[:-1]) / 2, [ticks[-1] + half]])


def _borders(x: np.ndarray, y: np.ndarray, places: np.ndarray) -> PlotlyDict:
    """Hairlines between basins, unless there are so many that they would hide the colors."""
    xs, ys = _edges(x), _edges(y)
    rows, columns = np.nonzero(np.diff(places, axis=1))
    upright = [xs[columns + 1], ys[rows], xs[columns + 1], ys[rows + 1]]
    rows, columns = np.nonzero(np.diff(places, axis=0))
    level = [xs[columns], ys[rows + 1], xs[columns + 1], ys[rows + 1]]
    lines = np.hstack([upright, level]).T
    lines = lines[: len(lines) * (len(lines) <= min(MOST_BORDERS, places.size / 2))]
    broken = np.hstack([lines, np.full((len(lines), 2), np.nan)]).reshape(-1, 2)
    return _points(broken, {}, mode="lines", line={"color": "@edge", "width": 1})
