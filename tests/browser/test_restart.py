"""k and New start beside the plot, and the picks before step 0."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import cmeans
from tests.browser.screen import until_true

X = cmeans.example("blobs")
HOLD = "() => { window.held = []; socket.send = (data) => held.push(data.slice()); }"
RELEASE = "() => { delete socket.send; for (const data of held) socket.send(data); }"


def test_a_new_start_shows_before_the_server_hears_of_it_and_keeps_its_step(tab):
    tab.open().rest()
    tab.page.evaluate(HOLD)
    with tab.new_run():
        tab.page.get_by_role("button", name="New start").click()
    history = cmeans.fit(X, 3, seed=1)
    np.testing.assert_array_equal(tab.centers(), history[0].centers)
    tab.press("ArrowRight", 1)
    tab.page.wait_for_timeout(300)
    assert "step" not in tab.link  # the address is still that of the run before
    tab.page.evaluate(RELEASE)
    tab.page.wait_for_url(re.compile("seed=1.*step=1"))
    screen = until_true(tab)
    assert (screen.link["seed"], tab.step, tab.jc) == ("1", 1, history[1].jc)


def test_after_one_change_of_k_the_next_needs_no_server_either(tab):
    with tab.open().new_run():
        tab.action("more").click()
    tab.rest()
    tab.page.evaluate(HOLD)
    with tab.new_run():
        tab.action("more").click()
    np.testing.assert_array_equal(tab.centers(), cmeans.fit(X, 5)[0].centers)
    tab.page.evaluate(RELEASE)
    tab.page.wait_for_url(re.compile("k=5"))
    until_true(tab)


def test_quick_presses_all_count_and_no_earlier_answer_takes_them_back(visitor):
    tab = visitor(lag_ms=120).open()
    field = tab.page.get_by_role("spinbutton", name="Clusters, k")
    for press, action in enumerate(["more", "restart"] * 6 + ["fewer"]):
        tab.action(action).click()
        assert int(field.input_value()) == (4 + press // 2 if press < 12 else 8)
    tab.rest()
    link = until_true(tab).link
    assert (link["k"], link["seed"]) == ("8", "6")


def test_a_k_that_cannot_be_is_explained_and_can_be_taken_back(tab):
    tab.open("/?data=five-points")
    field = tab.page.get_by_role("spinbutton", name="Clusters, k")
    for typed in ("0", "2.5", "", "101"):
        field.fill(typed)
        field.press("Enter")
        expect(field).to_have_value("2")
    expect(tab.page.get_by_test_id("stAlert")).to_contain_text("101 is above the limit of 100")
    field.fill("6")
    field.press("Enter")
    expect(tab.player).to_contain_text("No run yet")
    with tab.new_run():
        tab.action("fewer").click()
    assert len(tab.centers()) == 5


def test_k_means_plus_plus_picks_one_center_at_a_time_before_step_0(tab):
    history = cmeans.fit(X, 4, init="k-means++")
    tab.open("/?init=k-means%2B%2B&k=4")
    assert (tab.step, tab.steps, tab.player.get_attribute("data-pick")) == (0, len(history), None)
    tab.action("picks").click()
    for count in range(5):
        expect(tab.player).to_have_attribute("data-pick", str(count))
        assert (tab.step, tab.centers()) == (0, history[0].centers[:count].tolist())
        if count == 2:
            tab.page.wait_for_url(re.compile("pick=2"))
            tab.page.reload()
            expect(tab.player).to_have_attribute("data-pick", "2")
            squares = ((X[:, None] - history[0].centers[:2]) ** 2).sum(axis=2).min(axis=1)
            sizes = tab.player.locator(".cm-samples").evaluate("node => node.data[0].marker.size")
            areas = np.square(sizes) / max(sizes) ** 2
            assert areas == pytest.approx(squares / squares.max(), abs=0.07)
        tab.page.keyboard.press("ArrowRight")
    expect(tab.player).not_to_have_attribute("data-pick", re.compile("."))
    tab.press("ArrowRight", 1)
    assert tab.jc == history[1].jc
    tab.press("Home", 0)
    assert len(tab.centers()) == 4
