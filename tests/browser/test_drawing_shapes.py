"""Ellipses, merges and waves as they are drawn, held against the runs' own numbers."""

from collections import Counter

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.spatial import ConvexHull
from scipy.stats import chi2
from sklearn.cluster import DBSCAN

import cmeans
from cmeans.view.bundle import own_script
from tests.browser.dragging import Hand
from tests.browser.driver import PHONE

# Points along each of some paths in a plane, in the data's units.
ALONG = """paths => paths.map(path => {
    const { xaxis, yaxis } = path.closest(".cm-scene").querySelector(".cm-samples")._fullLayout;
    return Array.from({ length: 40 }, (_, i) => {
        const { x, y } = path.getPointAtLength((i / 40) * path.getTotalLength());
        return [xaxis.p2l(x - xaxis._offset), yaxis.p2l(y - yaxis._offset)];
    });
})"""
OUTLINE = """([center, matrix, points]) => {
    const space = Object.assign(new parts.Space(), {
        plot: { bounds: [[-4, 4], [-9, 9], [0, 6]] }, aspect: [1, 1, 1],
        layout: { width: 900, height: 700 },
    });
    space.zoomBy(1.8);
    return [parts.ovalOf(space, center, matrix).edge, points.map(space.projector())];
}"""


def along(tab, selector):
    return np.array(tab.player.locator(selector).evaluate_all(ALONG))


def test_ellipses_are_the_covariances_and_follow_a_drag(tab):
    tab.open("/?data=stretched&algorithm=mixture&k=3&step=8").rest()
    step = cmeans.fit(cmeans.example("stretched"), 3, "mixture")[8]
    shapes = zip(along(tab, ".cm-spread"), step.centers, step.covariances, strict=True)
    for points, center, covariance in shapes:
        squares = ((points - center) @ np.linalg.inv(covariance) * (points - center)).sum(axis=1)
        assert squares == pytest.approx(chi2.ppf(0.9, 2), rel=0.02)
    hand = Hand(tab)
    hand.grab(0)
    hand.move(hand.pixel(0.3, 0.7))
    expect(tab.player.locator(".cm-end-spread")).to_have_count(3)
    key, plot = (tab.player.locator(one).bounding_box() for one in (".cm-outcome-key", ".cm-scene"))
    assert key["y"] >= plot["y"] + plot["height"] - 1
    previewed = along(tab, ".cm-end-spread")
    with tab.new_run():
        hand.drop()
    tab.to_end()
    assert along(tab, ".cm-spread") == pytest.approx(previewed, abs=0.05)


@pytest.mark.parametrize("thinnest", [0.7, 0.0])
def test_an_ellipsoids_outline_is_the_edge_of_all_its_points(tab, thinnest):
    tab.page.goto("about:blank")
    tab.page.evaluate(own_script().replace("})(window.Plotly);", "window.parts={ovalOf,Space}})()"))
    random = np.random.default_rng(0)
    turn, center = np.linalg.qr(random.normal(size=(3, 3)))[0], [1, -2, 4]
    matrix = turn @ np.diag([3, 1.5, thinnest]) @ turn.T
    units = random.normal(size=(3000, 3))
    points = center + units / np.linalg.norm(units, axis=1, keepdims=True) @ matrix
    edge, pixels = tab.page.evaluate(OUTLINE, [center, matrix.ravel().tolist(), points.tolist()])
    corners = np.array([corner.split() for corner in edge[1:].split("L")], float)
    areas = [ConvexHull(some).volume for some in (corners, pixels, [*corners, *pixels])]
    assert areas == pytest.approx([areas[2]] * 3, rel=0.01)


def test_the_dendrogram_grows_and_is_saved_with_its_plot(tab):
    data = "data=points&points=0_0~2_0~1_1.8~6_0~6.5_1~9_9&names=A_B_C_D_E_F"
    tab.open(f"/?{data}&algorithm=hierarchical&linkage=centroid&k=2&step=3")
    expect(tab.action("restart")).to_have_count(0)
    assert {place: len(points) for place, points in tab.drawn().items()} == {-1: 1, 0: 3, 2: 2}
    expect(tab.player.locator(".cm-scene .cm-merged")).to_have_attribute("data-count", "3")
    aside = tab.player.locator(".cm-aside")
    assert sorted(aside.locator(".cm-leaf").all_text_contents()) == list("ABCDEF")
    # C joins A and B at 1.8, which is below their own merge at 2.
    newest = aside.locator(".cm-merged").get_attribute("d").split()[1]
    floor, level, _, other = map(float, newest.replace("H", "V").split("V"))
    assert (floor - level) / (floor - other) == pytest.approx(1.8 / 2, abs=0.01)
    expect(aside.locator(".cm-level")).to_have_count(0)
    tab.to_end()
    assert {place: len(points) for place, points in tab.drawn().items()} == {0: 5, 1: 1}
    tab.unfold("Share and export")
    saved = tab.export("step", "svg").path().read_text("utf-8")
    assert all(part in saved for part in ("cm-branches", "cm-level", "k = 2", "cm-loops"))


def test_density_has_true_circles_three_shapes_and_its_own_control(visitor):
    X, tab = np.asarray(cmeans.example("moons")), visitor(**PHONE)
    tab.open("/?data=moons&algorithm=dbscan&eps=0.3&min_samples=5&step=1&view=trails")
    opener = X[DBSCAN(0.3).fit(X).core_sample_indices_[0]]
    assert np.hypot(*(along(tab, ".cm-reach")[0] - opener).T) == pytest.approx(0.3, rel=0.02)
    expect(
        tab.player.locator('.cm-center, [data-setting="k"], [data-action="restart"]')
    ).to_have_count(0)
    tab.to_end()
    with tab.new_run():
        tab.action("farther").click()
    expect(tab.player).to_have_attribute("data-ended", "")
    peer = DBSCAN(0.35).fit(X)
    cores, noise = len(peer.core_sample_indices_), np.count_nonzero(peer.labels_ < 0)
    counts = Counter()
    for symbol, count in tab.player.locator(".cm-samples").evaluate(
        "node => node.data.map(trace => [trace.marker.symbol, trace.x.length])"
    ):
        counts["noise" if symbol == "x" else "border" if "open" in symbol else "core"] += count
    assert counts == {"core": cores, "border": len(X) - cores - noise, "noise": noise}
    line = tab.player.locator(".cm-level").bounding_box()
    with tab.new_run():
        tab.page.mouse.click(line["x"] + 50, line["y"] - 12)
    tab.rest()
    assert float(tab.link["eps"]) > 0.4
    expect(tab.player.get_by_label("Radius, ε").last).to_have_value(tab.link["eps"])


def test_a_legend_tells_how_many_entries_it_leaves_out(visitor):
    tab = visitor(**PHONE).open("/?data=blobs&k=6&step=3")
    legend, sign = tab.player.locator(".cm-legend"), tab.player.locator(".cm-left-out")
    left_out = sign.get_attribute("title").splitlines()
    assert sign.inner_text() == f"+{len(left_out)} more"
    assert legend.locator("span").count() - 1 + len(left_out) == 7
    assert "changed cluster" in left_out[-1]
    assert sign.bounding_box()["y"] == pytest.approx(legend.bounding_box()["y"], abs=2)
