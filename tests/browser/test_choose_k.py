"""The Choose k page, as a visitor uses it."""

import gzip
import re
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

import cmeans
from tests.browser.driver import PHONE, serve
from tests.browser.layout import hidden_controls


def verdict(tab):
    return tab.page.locator(".cm-suggestion")


def finish(tab):
    """Wait until the search is over."""
    expect(verdict(tab)).not_to_have_attribute("data-reason", "unfinished")
    expect(tab.page.get_by_role("progressbar")).to_have_count(0)
    tab.settle()
    return tab


def visit(tab, query=""):
    return finish(tab.open(f"/choose_k?{query}", player=False))


def chart(tab, name):
    return tab.page.locator(f'.cmeans-chart[data-drawn="{name}"]')


def test_three_blobs_get_three_and_a_thumbnail_plays_its_run(tab):
    visit(tab)
    expect(verdict(tab)).to_contain_text("Suggested: k = 3")
    expect(tab.page.locator(".cm-measure mark")).to_have_text(["k = 3"] * 3)
    expect(tab.page.locator(".cm-card")).to_have_count(20)
    expect(tab.page.locator(".cm-card[aria-current]")).to_be_in_viewport(ratio=1)
    jcs = chart(tab, "Elbow").evaluate("node => node.data[0].y")
    assert jcs == sorted(jcs, reverse=True)
    tab.page.locator('.cm-card[data-id="12"]').click()
    tab.page.wait_for_selector('.cmeans-player[data-step]:not([data-step="0"])')
    tab.to_end()
    assert (tab.jc, len(tab.centers())) == (jcs[11], 12)


def test_iris_shows_disagreement_the_other_measures_and_one_k_up_close(tab):
    page = visit(tab, "data=iris&max_k=6").page
    expect(verdict(tab)).to_contain_text("The elbow is clear, so it decides.")
    expect(verdict(tab)).to_contain_text("For k = 3: Pseudo-F, Mixed F.")
    box = chart(tab, "Silhouette").locator(".point").nth(1).bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.get_by_text("mean 0.5528")).to_be_visible()
    expect(page).to_have_url(re.compile("look_k=3"))
    assert chart(tab, "Silhouette plot").evaluate("node => node.data.length") == 3
    expect(chart(tab, "Ward’s dendrogram")).to_be_visible()
    expect(chart(tab, "Ward")).to_contain_text("79.297")
    tab.unfold("Five more measures")
    expect(chart(tab, "Partition entropy")).to_be_visible()
    tab.unfold("The numbers")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download (CSV)").click()
    scores = pd.read_csv(Path(download.value.path()), index_col="k")
    assert scores.loc[3, "Mixed F"] == pytest.approx(166.095, abs=1e-3)
    tab.choose_data("blobs")
    expect(verdict(tab)).to_have_attribute("data-k", "3")
    expect(page).not_to_have_url(re.compile("look_k"))


def test_noise_has_no_clear_k_on_a_phone_in_chinese(visitor):
    tab = visit(visitor(**PHONE), "data=noise&lang=zh")
    expect(verdict(tab)).to_contain_text("没有明确的 k")
    expect(tab.page.locator(".cm-measure mark").first).to_have_text("没有肘部")
    assert chart(tab, "肘部法").evaluate("node => node.data[1].x") == []
    tab.page.locator(".cm-measure summary").first.tap()
    expect(tab.page.get_by_text("噪声的曲线也会弯")).to_be_visible()
    main = tab.page.get_by_test_id("stMain")
    assert main.evaluate("node => node.scrollWidth <= node.clientWidth")


def test_a_tap_on_a_curve_brings_the_close_up_onto_a_phone(visitor):
    tab = visit(visitor(**PHONE), "data=iris&max_k=6")
    for k in (3, 4):  # the second time, the fold is open already
        point = chart(tab, "Elbow").locator(".point").nth(k - 1)
        point.scroll_into_view_if_needed()
        box = point.bounding_box()
        tab.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(tab.page).to_have_url(re.compile(f"look_k={k}"))
        expect(chart(tab, "Silhouette plot")).to_be_in_viewport(ratio=0.9)
        tab.page.keyboard.press("Shift")  # any input ends the scrolling
    assert hidden_controls(tab) == []


def test_quick_taps_on_a_curve_are_no_double_click(visitor):
    """Plotly would redraw for one, and could lose the second tap."""
    tab = visit(visitor(lag_ms=700, **PHONE), "data=iris&max_k=6")
    elbow = chart(tab, "Elbow")
    elbow.evaluate("node => { node.on('plotly_doubleclick', () => (window.doubled = true)) }")
    elbow.scroll_into_view_if_needed()
    for box in [elbow.locator(".point").nth(k - 1).bounding_box() for k in (3, 5)]:
        tab.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        tab.page.wait_for_timeout(100)
    expect(tab.page).to_have_url(re.compile("look_k=5"))
    assert not tab.page.evaluate("window.doubled")


GROW = "fold => fold.append(Object.assign(document.createElement('p'), {style: 'height: 900px'}))"


def test_a_close_up_that_fills_late_is_followed_until_the_visitor_takes_over(visitor):
    tab = visit(visitor(**PHONE), "data=iris&max_k=6")
    chart(tab, "Elbow").locator(".point").nth(2).tap(force=True)
    expect(chart(tab, "Silhouette plot")).to_be_in_viewport(ratio=0.9)
    fold = tab.page.locator("details").filter(has=chart(tab, "Silhouette plot"))
    main = tab.page.locator('[data-testid="stMain"]')
    tab.page.wait_for_timeout(2000)  # as on a slow phone
    main.evaluate("node => node.scrollTo(0, 0)")
    fold.evaluate(GROW)
    expect(chart(tab, "Silhouette plot")).to_be_in_viewport(ratio=0.9)
    tab.page.keyboard.press("Shift")
    main.evaluate("node => node.scrollTo(0, 0)")
    fold.evaluate(GROW)
    tab.rest()
    assert main.evaluate("node => node.scrollTop") == 0


def test_a_range_that_is_too_short_offers_a_wider_one(tab):
    visit(tab, "data=blobs&clusters=5&max_k=5")
    tab.page.get_by_role("button", name="Try up to k = 10").click()
    expect(verdict(tab)).to_have_attribute("data-k", "5")


def test_an_uploaded_benchmark_gets_fifteen(tab, corpus):
    raw = gzip.decompress((corpus / "benchmarks/r15.data.gz").read_bytes())
    page = tab.open("/choose_k?data=upload", player=False).page
    file = {"name": "r15.txt", "mimeType": "text/plain", "buffer": raw}
    page.locator("input[type=file]").set_input_files(file)
    expect(verdict(tab)).to_have_attribute("data-k", "15")
    expect(page.locator(".cm-card[aria-current]")).to_be_in_viewport(ratio=0.9)


@pytest.fixture
def patient_server():
    """On a slow machine, the usual time limit would stop the search before the visitor does."""
    with serve(env={"CMEANS_JOB_SECONDS": "600"}) as running:
        yield running


def test_a_long_search_shows_results_as_they_come_stops_and_goes_on(patient_server, visitor):
    tab, query = visitor(patient_server.url), "data=noise&n=100000&max_k=100"
    page = tab.open(f"/choose_k?{query}", player=False).page
    expect(page.locator('.cm-card[data-id="2"]')).to_be_visible()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_role("button", name="Stop").dispatch_event("click")
    expect(page.get_by_text("Unfinished: you stopped this.")).to_be_visible()
    expect(verdict(tab)).to_contain_text("No suggestion yet")
    expect(page.get_by_text("a seeded sample of 5,000 of the 100,000")).to_be_visible()
    assert page.url.endswith(query)
    solved = page.locator(".cm-card").count()
    expect(chart(tab, "Silhouette").locator(".point")).to_have_count(solved - 1)
    page.get_by_role("button", name="Go on").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    assert page.locator(".cm-card").count() >= solved
    expect(page.locator(f'.cm-card[data-id="{solved + 1}"]')).to_be_attached()
    page.get_by_role("button", name="Stop").dispatch_event("click")
    expect(page.get_by_role("button", name="Go on")).to_be_visible()
    jcs = chart(tab, "Elbow").evaluate("node => node.data[0].y")
    assert jcs[0] == pytest.approx(100_000 * cmeans.example(query).var(axis=0).sum())
    page.locator('.cm-card[data-id="2"]').click()
    page.wait_for_selector(".cmeans-player[data-step]")
    tab.to_end()
    assert tab.jc == jcs[1]
