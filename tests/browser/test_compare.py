"""Compare, and the verdict on Watch."""

import re

import pytest
from playwright.sync_api import expect

import cmeans


def final_jcs(tab):
    tab.to_end()
    return [
        float(panel.get_attribute("data-jc")) for panel in tab.player.locator(".cm-panel").all()
    ]


def test_three_algorithms_then_three_starts_on_one_clock(tab):
    X = cmeans.example("iris")
    tab.open("/compare?data=iris&seed=2")
    assert tab.centers(0) == tab.centers(1) == tab.centers(2)
    histories = [cmeans.fit(X, 3, name, seed=2) for name in ("batch", "sequential", "transfer")]
    assert final_jcs(tab) == [history.jc for history in histories]
    curves = tab.player.locator(".cm-curve-plot").evaluate("node => node.data.map(t => t.x.length)")
    assert curves == [len(history) - 1 for history in histories]
    with tab.new_run():
        tab.page.get_by_text("Three starts").click()
    assert final_jcs(tab) == [cmeans.fit(X, 3, seed=seed).jc for seed in (2, 3, 4)]


def test_own_runs_differ_in_k_and_their_disagreement_is_marked(tab):
    tab.open("/compare?data=points&points=0_0~1_0~10_0~11_0~20_0&init=rows&rows=1_3&compare=custom")
    tab.to_end()
    expect(tab.player).to_contain_text("same clusters")
    with tab.new_run():
        field = tab.page.get_by_test_id("stMain").get_by_role("spinbutton", name="Clusters, k").last
        field.fill("5")
        field.press("Enter")
    tab.page.locator(".cm-heading").first.click()
    assert final_jcs(tab)[1] == 0
    expect(tab.player.locator(".cm-heading").last).to_contain_text("k = 5")
    expect(tab.player.locator(".cm-disputed").first).to_have_attribute("data-count", "3")


def test_a_control_that_changes_nothing_leaves_the_step_in_the_address(tab):
    example = tab.open("/compare").page.get_by_role("button", name="one far outlier")
    with tab.new_run():
        example.click()
    tab.rest()
    tab.action("forward").click()
    tab.page.wait_for_url(re.compile("step=1"))
    example.click()
    tab.rest()
    expect(tab.page).to_have_url(re.compile("step=1"))
    tab.page.reload()
    tab.wait_for_step(1)


def test_one_outlier_drags_the_mean_and_not_the_median(tab):
    tab.open("/compare")
    with tab.new_run():
        tab.page.get_by_role("button", name="one far outlier").click()
    tab.to_end()
    X = cmeans.example(tab.page.url)
    clean = cmeans.fit(X[:-1], 2, "swap").centers

    def drift(panel):
        return max(min(((clean - center) ** 2).sum(axis=1)) for center in tab.centers(panel)) ** 0.5

    assert 1.5 < drift(0) < 5
    assert drift(1) < 0.7


def test_a_low_j_c_that_cuts_the_moons_is_not_called_good(tab):
    tab.open("/?data=moons&step=999")
    expect(tab.player.locator(".cm-verdict")).to_contain_text("need not give the true groups")


def test_each_verdict_leads_to_the_next_until_the_best(tab):
    tab.open("/?data=iris&init=rows&rows=8_36_53&max_iter=1")
    verdict = tab.player.locator(".cm-verdict")
    expect(verdict).to_be_hidden()
    for kind in ("cut_short", "transfer", "misplaced"):
        tab.to_end()
        expect(verdict).to_have_attribute("data-kind", kind)
        steps = tab.steps
        expect(tab.player.locator(".cm-blamed")).to_have_count(int(kind == "misplaced"))
        with tab.new_run():
            verdict.locator(".cm-button").click()
        assert steps - 1 <= tab.step < tab.steps
    tab.to_end()
    expect(verdict).to_contain_text("equals the best found")
    assert tab.jc == pytest.approx(78.851441426146)
    expect(tab.page).to_have_url(re.compile("then=batch_transfer_swap"))


def test_dbscan_takes_the_start_away_is_set_beside_k_means_and_gives_the_start_back(tab):
    tab.open("/starts?data=moons&k=4&init=first", player=False)
    tab.choose_algorithm("dbscan")
    expect(tab.page.get_by_text("nothing to restart")).to_be_visible()
    expect(tab.page.locator('select[name="start"]')).to_have_count(0)
    tab.page.get_by_role("link", name="Compare DBSCAN with k-means").click()
    expect(tab.player).to_contain_text("A matches the known classes best, with an accuracy of 100%")
    X = cmeans.example("moons")
    assert final_jcs(tab)[1] == cmeans.fit(X, 4, init="first").jc
    with tab.new_run():
        tab.choose_algorithm("hierarchical")
    with tab.new_run():
        tab.page.locator('select[name="linkage"]').select_option("single")
    assert final_jcs(tab)[0] == cmeans.fit(X, 4, "hierarchical", linkage="single").jc
    tab.choose_algorithm("mixture")
    menus = tab.page.locator(".cmeans-menus select")
    expect(menus.last).to_have_value("first")
    assert menus.evaluate_all("all => all.map(m => m.name)") == ["algorithm", "covariance", "start"]
