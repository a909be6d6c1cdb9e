"""The Watch page, checked by what is drawn against what the engine's API gives."""

import re
import sys
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

import cmeans
from tests.browser.driver import MOTION, serve


def query(tab):
    return {name: values[0] for name, values in parse_qs(urlsplit(tab.page.url).query).items()}


def assert_draws(tab, X, step):
    drawn = tab.drawn()
    assert sorted(drawn) == sorted(set(step.labels.tolist()))
    for label, points in drawn.items():
        np.testing.assert_allclose(
            np.array(points)[:, : X.shape[1]], X[step.labels == label], atol=1e-4
        )
    np.testing.assert_allclose(tab.centers(), step.centers, atol=1e-9)


def test_the_first_visit_plays_every_step_of_its_run(visitor):
    tab = visitor(**MOTION)
    X = cmeans.example("blobs")
    history = cmeans.fit(X, k=3)
    tab.open()
    assert history.n_iter >= 4
    assert (tab.step, tab.steps) == (0, len(history))
    expect(tab.player).to_contain_text("k-means, one step at a time. Drag a center, or press →.")
    expect(tab.player.locator(".cm-cell")).to_have_count(3)
    expect(tab.page.locator(".cm-primary, [data-testid$=-primary]")).to_have_count(1)
    assert_draws(tab, X, history[0])
    for step in history[1:]:
        names = {"assign": "Assign samples", "update": "Update centers"}
        expect(tab.action("forward")).to_have_text(names[step.phase])
        tab.action("forward").click()
        tab.wait_for_step(step.index)
        assert tab.jc == step.jc
        assert_draws(tab, X, step)
        curve = tab.player.locator(".cm-curve-plot").evaluate("node => node.data[0].x")
        assert curve == list(range(1, step.index + 1))
        changed = int((step.labels != history[step.index - 1].labels).sum()) * (step.index > 1)
        rings = tab.player.locator(".cm-rings").evaluate_all("all => all.map(r => r.dataset.count)")
        assert sum(map(int, rings)) == changed
    expect(tab.player).to_contain_text("converged")
    tab.press("ArrowLeft", len(history) - 2)
    assert_draws(tab, X, history[-2])


def test_keys_scrubber_and_curve_all_move_the_step(tab):
    tab.open("/?data=twenty-points")
    for key, step in [("PageDown", 1), ("ArrowRight", 2), ("PageUp", 1), ("End", 5), ("Home", 0)]:
        tab.press(key, step)
    tab.action("iteration").click()
    tab.wait_for_step(2)
    tab.player.locator(".cm-scrub").fill("4")
    tab.wait_for_step(4)
    cursor = tab.player.locator(".cm-cursors i").bounding_box()
    tab.press("Home", 0)
    tab.page.mouse.click(cursor["x"] + 6, cursor["y"] + 6)
    tab.wait_for_step(4)
    tab.page.get_by_role("spinbutton", name="Clusters, k").click()
    tab.page.keyboard.press("Home")  # typing, so it is not for the player
    tab.press("PageDown", 5)


def test_playing_sends_nothing_to_the_server(visitor):
    tab = visitor(**MOTION)
    sent = []
    tab.page.on(
        "websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame))
    )
    tab.open()
    tab.rest()
    before = len(sent)
    tab.press("Space", 1)
    tab.player.locator(".cm-speed").select_option("8")
    tab.wait_for_step(tab.steps - 1)
    tab.page.wait_for_url(re.compile("step="))
    assert before > 0
    assert len(sent) == before


def test_a_transfer_shows_both_rho_values(tab):
    tab.open("/?data=five-points&then=transfer&step=4")
    caption = tab.player.locator(".cm-story .cm-caption")
    expect(caption).to_contain_text("ρii = 2/1 × 6.25 = 12.5")
    expect(caption).to_contain_text("ρil = 3/4 × 8 = 6")
    expect(tab.player.locator(".cm-tie-label")).to_have_text(["ρii = 12.5", "ρil = 6"])
    caption.locator(".cm-symbol").first.click()
    expect(tab.player.locator(".cm-meaning")).to_contain_text("loses when the sample leaves")


def test_a_3d_run_keeps_its_camera_and_puts_centers_on_their_samples(tab):
    link = "data=blobs&dim=3&n=30"
    X = cmeans.example(link)
    history = cmeans.fit(X, k=3)
    tab.open(f"/?{link}")
    plot = tab.player.locator(".cm-samples")
    camera = "node => node._fullLayout.scene._scene.getCamera().eye"
    before, box = plot.evaluate(camera), plot.bounding_box()
    tab.drag((box["x"] + 60, box["y"] + 60), (box["x"] + 200, box["y"] + 110))
    tab.page.wait_for_timeout(400)
    turned = plot.evaluate(camera)
    assert turned != pytest.approx(before, abs=0.1)
    tab.to_end()
    assert_draws(tab, X, history[-1])
    assert plot.evaluate(camera) == pytest.approx(turned, abs=1e-3)
    # The overlay projects centers itself, so compare with Plotly's own matrices.
    matrices, scale = plot.evaluate(
        """node => { const { glplot, dataScale } = node._fullLayout.scene._scene;
        const c = glplot.cameraParams;
        return [[c.projection, c.view, c.model].map(m => [...m]), dataScale]; }"""
    )
    projection, view, model = (np.reshape(matrix, (4, 4)).T for matrix in matrices)
    x, y, _, w = projection @ view @ model @ [*(history.centers[0] * scale), 1]
    grip = tab.player.locator(".cm-grip").first.bounding_box()
    assert grip["x"] + 22 - box["x"] == pytest.approx((1 + x / w) / 2 * box["width"], abs=2)
    assert grip["y"] + 22 - box["y"] == pytest.approx((1 - y / w) / 2 * box["height"], abs=2)


def test_zoom_survives_steps(tab):
    tab.open()
    plot = tab.player.locator(".cm-samples")
    ranges = "node => node._fullLayout.xaxis.range"
    whole, box = plot.evaluate(ranges), plot.bounding_box()
    tab.drag((box["x"] + 70, box["y"] + 20), (box["x"] + 300, box["y"] + 200))
    tab.page.wait_for_timeout(300)
    zoomed = plot.evaluate(ranges)
    assert np.ptp(zoomed) < 0.7 * np.ptp(whole)
    tab.to_end()
    assert plot.evaluate(ranges) == pytest.approx(zoomed)


def test_dragging_a_center_runs_again_from_that_step(tab):
    X = cmeans.example("blobs")
    centers = cmeans.fit(X, k=3)[2].centers
    tab.open("/?step=2")
    with tab.new_run():
        tab.drag(tab.pixel(*centers[1]), tab.pixel(1, 1))
    moved = np.array(tab.centers())
    assert tab.step == 0
    np.testing.assert_array_equal(moved[[0, 2]], centers[[0, 2]])
    np.testing.assert_allclose(moved[1], [1, 1], atol=0.06)
    tab.page.reload()
    tab.wait_for_step(0)
    tab.to_end()
    assert tab.jc == cmeans.fit(X, init=moved).jc


def test_placing_centers_by_clicks(tab):
    tab.open()
    with tab.new_run():
        tab.choose("Start", "Place them")
    wanted = [(-2, -2), (2, 0), (0, 3)]
    with tab.new_run():
        for number, point in enumerate(wanted, 1):
            expect(tab.player).to_contain_text(f"place center {number} of 3")
            tab.page.mouse.click(*tab.pixel(*point))
    np.testing.assert_allclose(tab.centers(), wanted, atol=0.06)
    expect(tab.player).not_to_contain_text("Click to place")


def test_new_start_keeps_five_earlier_runs_and_a_click_brings_one_back(tab):
    tab.open("/?data=iris")
    for _ in range(6):
        with tab.new_run():
            tab.page.get_by_role("button", name="New start").click()
    X = cmeans.example("iris")
    finals = [cmeans.fit(X, k=3, seed=seed).jc for seed in (5, 4, 3, 2, 1)]
    chips = tab.player.locator(".cm-ghosts button")
    assert [float(text) for text in chips.all_inner_texts()] == pytest.approx(finals, rel=1e-4)
    assert tab.player.locator(".cm-curve-plot").evaluate("node => node.data.length") == 6
    tab.press("ArrowRight", 1)  # the clicker works straight after a click on a button
    with tab.new_run():
        chips.nth(2).click()
    assert (query(tab)["seed"], tab.jc) == ("3", finals[2])


def test_views_cells_lines_classes_and_before_and_after(tab):
    tab.open("/?data=eight-points&view=cells_lines_equal&step=1")
    expect(tab.player.locator(".cm-cell")).to_have_count(3)
    assert (
        "".join(p.get_attribute("d") for p in tab.player.locator(".cm-lines").all()).count("M") == 8
    )
    inside = (
        tab.player.locator(".cm-cell")
        .nth(2)
        .evaluate(
            """(cell, pixels) => pixels.map(([x, y]) => cell.isPointInFill(
            new DOMPoint(x, y).matrixTransform(cell.getScreenCTM().inverse())))""",
            [tab.pixel(*point) for point in cmeans.example("eight-points")],
        )
    )
    assert inside == [False, True, False, False, False, False, True, False]
    tab.open("/?data=iris&init=rows&rows=46_52_121")
    expect(tab.action("cells")).to_have_count(0)  # a projection has no true cells
    expect(tab.player).to_contain_text("uses all 4 features")
    tab.action("both").click()
    tab.wait_for_step(tab.steps - 1)
    assert list(tab.drawn(0)) == [-1]
    assert sorted(map(len, tab.drawn(1).values())) == [38, 50, 62]
    tab.action("classes").click()
    expect(tab.player.locator(".cm-wrong")).to_have_attribute("data-count", "16")
    assert sorted(map(len, tab.drawn().values())) == [50, 50, 50]
    tab.unfold("Result")
    expect(tab.page.locator(".st-key-cm-result")).to_contain_text("89.33%")


def test_timestamps_on_a_line_stay_apart_and_hover_tells_them(tab):
    points = "~".join(str(1_700_000_000 + x) for x in (0, 1, 2, 10, 11, 12))
    tab.open(f"/?data=points&points={points}&init=rows&rows=2_5&step=99")
    assert tab.jc == pytest.approx(4)
    marks = tab.player.locator(".cm-samples .point")
    assert len({round(mark.bounding_box()["x"] / 10) for mark in marks.all()}) == 6
    tab.page.mouse.move(*tab.pixel(11, 0))
    expect(tab.player.locator(".cm-tip")).to_contain_text("1700000011")


def test_a_large_run_says_what_it_leaves_out_and_opens_at_any_step(tab):
    link = "data=noise&n=30000&k=12&algorithm=transfer"
    history = cmeans.fit(cmeans.example(link), k=12, algorithm="transfer")
    tab.open(f"/?{link}&step=1234")
    tab.wait_for_step(1234)
    assert (tab.steps, tab.jc) == (len(history), history[1234].jc)
    assert sum(map(len, tab.drawn().values())) == 20_000
    expect(tab.player.locator(".cm-notes")).to_contain_text(re.compile("20,000 is drawn.*grouped"))


def test_on_many_samples_a_step_is_sketched_first_and_then_drawn_whole(tab):
    link = "data=blobs&n=3000&k=6"
    X = cmeans.example(link)
    history = cmeans.fit(X, k=6)
    tab.open(f"/?{link}&step=2")
    tab.player.evaluate("""node => new MutationObserver(() => {
        const dots = [...node.querySelectorAll(".cm-recolored")].map(p => p.getAttribute("d"));
        window.sketched ||= dots.join("").split("M").length - 1;
    }).observe(node, { subtree: true, childList: true })""")
    tab.press("ArrowRight", 3)
    assert tab.page.evaluate("sketched") == (history[3].labels != history[2].labels).sum() > 0
    for key in ["ArrowRight"] * 5 + ["ArrowLeft"]:
        tab.page.keyboard.press(key)
    tab.wait_for_step(7)
    assert_draws(tab, X, history[7])
    expect(tab.player.locator(".cm-recolored")).to_have_count(0)


def test_bad_values_are_reported_and_refusals_keep_the_data(tab):
    tab.open("/?k=banana&algorithm=**x**&seed=4")
    expect(tab.page.get_by_test_id("stAlert")).to_have_text(
        [re.compile(r"“\*\*x\*\*”"), re.compile("banana")]
    )
    assert tab.steps == len(cmeans.fit(cmeans.example("blobs"), k=3, seed=4))
    assert "k" not in query(tab)
    tab.open("/?data=points&points=0_0~0_0~5_5&k=3")
    expect(tab.page.get_by_test_id("stSidebar")).to_contain_text("2 distinct")
    assert len(tab.drawn()[-1]) == 3


def test_settings_and_step_survive_reload_page_and_language(visitor):
    tab = visitor(locale="zh-CN").open("/?data=moons&algorithm=sequential&k=4")
    expect(tab.player).to_contain_text("误差平方和准则")
    tab.press("ArrowRight", 1)
    jc = tab.jc
    tab.page.wait_for_url(re.compile("step=1"))
    tab.page.reload()
    tab.wait_for_step(1)
    tab.page.get_by_text("EN", exact=True).click()
    expect(tab.player).to_contain_text("Sum of squared errors")
    tab.page.get_by_role("link", name="Choose k").click()
    tab.page.wait_for_url(re.compile("choose_k.*moons"))
    tab.page.get_by_role("link", name="Watch").click()
    tab.wait_for_step(1)
    assert (tab.jc, query(tab)["lang"]) == (jc, "en")


def test_drawing_points(tab):
    tab.open("/?data=five-points")
    tab.action("edit").click()
    expect(tab.action("spray")).to_be_visible()
    count = lambda: sum(map(len, tab.drawn().values()))  # noqa: E731
    with tab.new_run():
        tab.page.mouse.click(*tab.pixel(3, 1))
    with tab.new_run():
        tab.drag(tab.pixel(0, 2), tab.pixel(2, 2))
    tab.action("remove").click()
    with tab.new_run():
        tab.page.mouse.click(*tab.pixel(5, 0))
    np.testing.assert_allclose(tab.drawn()[-1], [(2, 2), (0, 0), (1, 0), (5, 2), (3, 1)], atol=0.03)
    assert query(tab)["names"] == "x1_x2_x3_x5_%236"
    tab.action("spray").click()
    with tab.new_run():
        tab.page.mouse.click(*tab.pixel(3, 0.5))
    assert count() == 17
    with tab.new_run():
        tab.action("clear").click()
    tab.action("add").click()
    for x in range(1, 5):  # faster than the server answers
        tab.page.mouse.click(*tab.pixel(x, 1))
    tab.page.wait_for_url(lambda url: url.count("~") == 3)


def type_into(tab, grid, row, column_x, text):
    """Fill a cell of one of Streamlit's tables, which are drawn on a canvas."""
    grid.click(position={"x": column_x, "y": 33 * (row + 1) + 16}, force=True)
    tab.page.wait_for_timeout(400)  # the table takes the focus a moment after the click
    tab.page.keyboard.press("Enter")
    editor = tab.page.locator(".gdg-clip-region input")
    editor.fill(text)
    editor.press("Enter")


def test_drawing_from_nothing_and_typing_into_the_table(tab):
    tab.open()
    with tab.new_run():
        tab.choose_data("points")
    expect(tab.action("spray")).to_be_visible()
    for point in [(2, 2), (8, 3), (5, 9)]:
        with tab.new_run():
            tab.page.mouse.click(*tab.pixel(*point))
    np.testing.assert_allclose(tab.drawn()[-1], [(2, 2), (8, 3), (5, 9)], atol=0.05)
    with tab.new_run():
        type_into(tab, tab.page.get_by_test_id("data-grid-canvas"), 1, 60, "250")
    assert tab.drawn()[-1][1][0] == 250
    plot = tab.player.locator(".cm-samples").bounding_box()
    assert tab.pixel(250, 3)[0] < plot["x"] + plot["width"]


def test_the_table_of_gaussians_refuses_a_bad_covariance_and_takes_its_repair(tab):
    tab.open("/?n=900")
    before = tab.drawn()
    tab.unfold("Adjust the data")
    tab.page.get_by_role("button", name="Sizes, means and covariances").click()
    grid = tab.page.get_by_test_id("data-grid-canvas")
    type_into(tab, grid, 1, 440, "0.9")
    expect(tab.page.get_by_text("covariance of cluster 2 is not symmetric")).to_be_visible()
    assert tab.drawn() == before
    with tab.new_run():
        type_into(tab, grid, 1, 530, "0.9")
    changed = np.array(sorted(set(tab.drawn()[-1]) - set(before[-1])))
    assert len(changed) == 300
    assert np.corrcoef(changed.T)[0, 1] == pytest.approx(0.9, abs=0.05)


def test_a_deep_link_on_a_cold_plain_streamlit_server(visitor):
    with serve(command=[sys.executable, "-m", "streamlit", "run", "app.py"], prefix="lab") as cold:
        tab = visitor(cold.url).open("/choose_k?data=twenty-points", player=False)
        tab.page.get_by_role("link", name="Watch").click()
        expect(tab.player).to_have_attribute("data-steps", "6", timeout=300_000)
        tab.to_end()
        assert tab.jc == pytest.approx(37.7083333333)
        assert "Traceback" not in cold.log()
