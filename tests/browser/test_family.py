"""Fuzzy C-means, k-medians and ISODATA in the player, checked against the engine's API."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cmeans
from tests.browser.test_watch import query

TEN = "/?algorithm=isodata&clusters=4&start_k=10"
BUTTONS = {
    "assign": "Assign samples",
    "update": "Update centers",
    "delete": "Delete small clusters",
    "split": "Split wide clusters",
    "merge": "Merge close clusters",
}


def four_clusters(**settings):
    X = cmeans.example("clusters=4")
    return X, cmeans.fit(X, 4, "isodata", **settings)


def curves(tab):
    script = "node => node.data.map(trace => [trace.name, trace.y])"
    return dict(tab.player.locator(".cm-curve-plot").evaluate(script))


def assert_draws(tab, X, step):
    """Samples are drawn in the color of their cluster's id."""
    drawn = tab.drawn()
    assert sorted(drawn) == sorted(set(step.ids[step.labels].tolist()))
    for cluster, points in drawn.items():
        np.testing.assert_allclose(points, X[step.ids[step.labels] == cluster], atol=1e-4)
    np.testing.assert_allclose(tab.centers(), step.centers, atol=1e-9)
    expect(tab.player.locator(".cm-center")).to_have_text([str(i + 1) for i in step.ids])


@pytest.mark.parametrize("dim", [2, 3])
@pytest.mark.parametrize(
    ("algorithm", "settings"),
    [("fuzzy", {"m": 1.3}), ("medians", {}), ("isodata", {"start_k": 10})],
)
def test_each_plays_to_its_end(tab, algorithm, settings, dim):
    link = f"clusters=4&n=80&dim={dim}"
    X = cmeans.example(link)
    history = cmeans.fit(X, 4, algorithm, "k-means++", **settings)
    more = "".join(f"&{name}={value}" for name, value in settings.items())
    tab.open(f"/?{link}&algorithm={algorithm}&init=k-means%2B%2B{more}")
    buttons = BUTTONS | ({"assign": "Update memberships"} if algorithm == "fuzzy" else {})
    for step in history[1:]:
        expect(tab.action("forward")).to_have_text(buttons[step.phase])
        tab.press("ArrowRight", step.index)
        assert tab.jc == step.jc
        assert_draws(tab, X, step)
    expect(tab.player.locator(".cm-story .cm-caption")).to_contain_text("has converged")
    drawn = curves(tab)
    assert drawn["criterion"][2:] == history.criteria[3:].tolist()  # the first may be off the scale
    if algorithm == "isodata":
        assert drawn["clusters"] == history.ks.tolist()
    else:
        assert drawn["jc"] == history.jcs[1:].tolist()


def test_fuzzy_shades_and_lists_memberships_and_follows_its_slider(tab):
    X = cmeans.example("spread=2")
    end = cmeans.fit(X, 3, "fuzzy")[-1]
    tab.open("/?algorithm=fuzzy&spread=2")
    tab.to_end()

    def blueness():
        """How far the red channel of cluster 1's samples is from gray, sample by sample."""
        script = "node => node.data.find(trace => trace.name === '0').marker.color"
        colors = tab.player.locator(".cm-samples").evaluate(script)
        return np.array([1 - int(re.findall(r"\d+", color)[0]) / 0xD0 for color in colors])

    sureness = (3 * end.memberships[end.labels == 0, 0] - 1) / 2
    np.testing.assert_allclose(blueness(), sureness, atol=0.07)
    torn = end.memberships.max(axis=1).argmin()
    tab.page.mouse.move(*tab.pixel(*X[torn]))
    for cluster, share in enumerate(end.memberships[torn], 1):
        expect(tab.player.locator(".cm-tip")).to_contain_text(f"in {cluster}{share:.2f}")
    tab.unfold("More")
    with tab.new_run():
        tab.page.get_by_role("slider", name="Fuzziness").press("ArrowRight")
    assert query(tab)["m"] == "2.1"
    assert tab.jc == cmeans.fit(X, 3, "fuzzy", m=2.1).jc
    assert blueness().mean() < sureness.mean() - 0.01
    earlier = tab.player.locator(".cm-ghosts button")
    expect(earlier.locator("sub")).to_have_text("c")
    assert "_" not in earlier.inner_text() + earlier.get_attribute("title")


def test_isodata_shows_what_went_and_where_a_new_center_came_from(tab):
    _, history = four_clusters(start_k=10)
    tab.open(TEN)
    caption = tab.player.locator(".cm-story .cm-caption")
    expect(caption).to_contain_text(f"{history.stages[0].settings['max_std']:.4g}")
    for phase in ("delete", "merge"):
        index = history.phases.tolist().index(phase)
        tab.player.locator(".cm-scrub").fill(str(index))
        expect(caption).to_contain_text(re.compile(f"{phase}.*threshold"))
        gone = int(history.ks[index - 1] - history.ks[index])
        expect(tab.player.locator(".cm-gone")).to_have_count(gone)
    X, history = four_clusters(start_k=1)
    tab.open("/?algorithm=isodata&clusters=4&start_k=1&step=3")
    expect(caption).to_contain_text(re.compile("split.*threshold"))
    assert_draws(tab, X, history[3])
    begins = tab.player.locator(".cm-trail").last.evaluate(
        "path => path.getPointAtLength(0).matrixTransform(path.getScreenCTM()).y"
    )
    assert begins == pytest.approx(tab.pixel(*history[2].centers[0])[1], abs=1)


def test_the_result_and_its_downloads_number_clusters_as_the_plot_does(tab):
    _, history = four_clusters(start_k=10)
    numbers = history[-1].ids + 1
    assert numbers.tolist() != [1, 2, 3, 4]
    tab.open(TEN)
    tab.unfold("Result")
    expect(tab.page.locator(".st-key-cm-result")).to_contain_text(f"Cluster {numbers[-1]}")
    expect(tab.page.locator(".st-key-cm-result")).to_contain_text("Thresholds")
    tab.rest()

    def download(name):
        with tab.page.expect_download() as started:
            tab.page.get_by_role("button", name=f"{name} (CSV)").click()
        return pd.read_csv(started.value.path())

    assert download("Table with clusters")["Cluster"].tolist() == numbers[history.labels].tolist()
    assert download("Centers")["Cluster"].tolist() == numbers.tolist()
    last = download("Steps").iloc[-1].dropna()
    assert [int(re.search(r"\d+", name)[0]) for name in last.index[4::2]] == numbers.tolist()


@pytest.mark.parametrize("algorithm", ["fuzzy", "medians", "isodata&start_k=10"])
def test_a_dragged_center_starts_a_run_that_its_link_repeats(tab, algorithm):
    tab.open(f"/?clusters=4&step=3&algorithm={algorithm}")
    centers = tab.centers()
    with tab.new_run():
        tab.drag(tab.pixel(*centers[1]), tab.pixel(0, 0))
    moved = np.array(tab.centers())
    np.testing.assert_allclose(moved, [centers[0], (0, 0), *centers[2:]], atol=0.06)
    tab.page.reload()
    tab.wait_for_step(0)
    tab.to_end()
    assert tab.jc == cmeans.fit(cmeans.example("clusters=4"), 4, query(tab)["algorithm"], moved).jc


def test_merged_centers_get_a_verdict_whose_button_parts_them(tab, server):
    tab.open("/?data=wine&scale=zscore&k=5&algorithm=fuzzy")
    tab.to_end()
    verdict = tab.player.locator(".cm-verdict")
    expect(verdict).to_contain_text("centers have merged")
    with tab.new_run():
        verdict.get_by_role("button", name="Run again with m = 1.").click()
    tab.to_end()
    expect(tab.player.locator(".cm-story .cm-caption")).to_contain_text("has converged")
    expect(verdict).to_be_hidden()
    assert "MergedCentersWarning" not in server.log()
