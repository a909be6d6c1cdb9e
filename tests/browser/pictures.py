"""What a picture's labels cover and seem to name, measured on the page."""

from itertools import combinations

import numpy as np

# Boxes are [left, top, right, bottom]. A text's box is as high as its letters, not as its line.
MEASURE = """node => {
    const all = (selector, root = node) => [...root.querySelectorAll(selector)];
    const box = (one) => {
        const { left, top, right, bottom } = one.getBoundingClientRect();
        return [left, top, right, bottom];
    };
    const onPage = (one, x, y) => {
        const point = new DOMPoint(x, y).matrixTransform(one.getScreenCTM());
        return [point.x, point.y];
    };
    const label = (text) => {
        const { x, width } = text.getBBox();
        const [y, size] = ["y", "font-size"].map((name) => Number(text.getAttribute(name)));
        const line = text.previousElementSibling;
        const start = line?.matches(".cm-leader") && line.points[0];
        return {
            text: text.textContent,
            kind: text.getAttribute("class"),
            box: [...onPage(text, x, y - 0.4 * size), ...onPage(text, x + width, y + 0.4 * size)],
            leader: start ? onPage(line, start.x, start.y) : null,
        };
    };
    const [first, second] = all(".scatterlayer .trace");
    const inPlayer = node.matches(".cm-scene");
    const { x, y, w, h } = all(".nsewdrag").map((one) => one.getBoundingClientRect())
        .map(({ x, y, width, height }) => ({ x, y, w: width, h: height }))[0] ?? {};
    return {
        area: inPlayer && w ? [x, y, x + w, y + h] : box(node),
        samples: all(".point", inPlayer ? node : first).map(box),
        centers: inPlayer
            ? all(".cm-center").map((g) => box(all("circle:not(.cm-grip)", g).at(-1)))
            : all(".point", second).map(box),
        labels: all(".cm-name, .cm-number, .cm-tie-label").map(label),
    };
}"""


def middle(box):
    return (np.array(box[:2]) + box[2:]) / 2


def distance(box, point):
    return float(np.hypot(*(np.clip(point, box[:2], box[2:]) - point)))


def overlap(a, b):
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


class Picture:
    def __init__(self, node):
        seen = node.evaluate(MEASURE)
        self.area, self.samples, self.centers = seen["area"], seen["samples"], seen["centers"]
        self.labels = seen["labels"]
        self.names = {one["text"]: one for one in self.labels if one["kind"] == "cm-name"}

    def holds(self, box):
        return max(distance(self.area, box[:2]), distance(self.area, box[2:])) < 1

    def faults(self):
        """Labels that are cut or cover something. In a crowd, some samples must be covered."""
        discs = self.centers + (self.samples if len(self.samples) <= 30 else [])
        found = [
            f"{a['text']} covers {b['text']}"
            for a, b in combinations(self.labels, 2)
            if overlap(a["box"], b["box"])
        ]
        for label in self.labels:
            text, box = label["text"], label["box"]
            if not self.holds(box):
                found.append(f"{text} is cut")
            if any(distance(box, middle(disc)) < (disc[2] - disc[0]) / 2 - 0.5 for disc in discs):
                found.append(f"{text} covers a sample or a center")
        return found

    def cut_centers(self):
        return [f"a center at {box} is cut" for box in self.centers if not self.holds(box)]

    def seems_to_name(self, label, boxes):
        """The middle of the box that a reader would take the label for."""
        near = label["leader"] * 2 if label["leader"] else label["box"]
        return min(map(middle, boxes), key=lambda point: distance(near, point))


def pictures(tab):
    return [Picture(scene) for scene in tab.player.locator(".cm-scene").all()]
