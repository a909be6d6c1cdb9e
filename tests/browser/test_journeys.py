"""From page to page and back: the controls, the address bar and the picture name one run."""

import csv
import io
import random
import re

import numpy as np
import pytest
from playwright.sync_api import expect

import cmeans
from benchmarks.visitor import crowd
from cmeans.text import words
from cmeans.view.lessons import Place
from tests.browser.screen import until_true
from tests.browser.walk import grade_sheet


def k_field(tab):
    return tab.page.get_by_role("spinbutton", name="Clusters, k")


def on(page, **link):
    def check(screen):
        assert screen.page == page
        assert {name: screen.link.get(name) for name in link} == link

    return check


def test_a_student_takes_a_grade_sheet_through_every_page_while_a_class_clicks(visitor, server):
    sheet, tab = grade_sheet(random.Random(5)), visitor(lag_ms=100).open()
    tab.choose_data("upload")
    tab.send(sheet.text, sheet.name)
    until_true(tab, sheet)
    pages = {"Many starts": "starts", "Compare": "compare", "Choose k": "choose_k"}
    pages |= {"Lessons": "lessons", "Exercises": "exercises"}
    for label, page in pages.items():
        tab.go_to(label)
        until_true(tab, sheet, on(page, data="upload"))
    for page in [*reversed(pages.values()), "watch"][1:]:
        tab.page.go_back()
        until_true(tab, sheet, on(page, data="upload"))
    tab.to_end()
    tab.unfold("Result")

    def late(route):
        """Between the answer to a click and the request for the file, others' pages run."""
        seen = len(waits)
        while len(waits) < seen + 4:
            tab.page.wait_for_timeout(20)
        route.continue_()

    with crowd(server.url, 3, 0.2) as waits:
        tab.context.route("**/media/**", late)
        text = tab.download("Table with clusters").path().read_text("utf-8-sig")
    *students, total = csv.DictReader(io.StringIO(text))
    labels = cmeans.fit(sheet.X, k=3).labels
    assert [int(row["Cluster"]) - 1 for row in students] == labels.tolist()
    assert (total["ID"], total["Cluster"]) == ("Total", "")


def test_the_sidebar_is_true_after_a_change_of_page_at_once_and_after_back(tab):
    link = {"data": "iris", "k": "5", "algorithm": "transfer"}
    tab.page.goto(f"{tab.url}/?data=iris&k=5&algorithm=transfer")
    tab.go_to("Compare")
    until_true(tab, also=on("compare", **link))
    tab.go_to("Many starts")
    tab.page.wait_for_url(re.compile("/starts"))
    tab.page.go_back()
    until_true(tab, also=on("compare", **link))
    tab.action("more").click()
    until_true(tab, also=on("compare", k="6"))
    tab.page.go_back()
    until_true(tab, also=on("compare", k="5"))
    tab.unfold("Result")
    tab.page.get_by_role("link", name="Open B in Watch").click()
    until_true(tab, also=on("watch", k="5", algorithm="batch"))
    tab.press("ArrowRight", 1)
    until_true(tab, also=on("watch", step="1"))
    tab.go_to("Watch")
    until_true(tab, also=on("watch", step="1"))


def test_a_link_that_overtakes_the_answer_to_a_click_is_what_the_address_names(visitor):
    tab = visitor(lag_ms=700).open("/compare?data=iris")
    tab.unfold("Result")
    tab.page.get_by_role("button", name="New start").click()
    tab.page.wait_for_timeout(300)  # so that the server answers before it hears of the link
    tab.page.get_by_role("link", name="Open B in Watch").dispatch_event("click")
    until_true(tab, also=on("watch", algorithm="sequential"))


@pytest.mark.parametrize("lag_ms", [0, 150])
def test_twenty_quick_presses_all_count_through_changes_of_page(visitor, lag_ms):
    tab = visitor(lag_ms=lag_ms).open()
    for press in range(20):
        tab.action("more").click()
        if press % 4 == 1:
            label, path = [("Compare", "/compare"), ("Watch", "/")][press // 4 % 2]
            tab.go_to(label)
            tab.page.wait_for_function("path => location.pathname === path", arg=path)
    tab.go_to("Watch")
    until_true(tab, also=on("watch", k="23"))


HOLD_BACK = "() => { window.held = []; socket.send = data => held.push(data.slice()); }"
LET_GO = "() => { delete socket.send; for (const data of held) socket.send(data); }"


@pytest.mark.parametrize(
    ("action", "labels", "page", "link"),
    [
        ("more", ["Compare"], "compare", {"k": "5"}),
        ("restart", ["Compare", "Many starts"], "starts", {"seed": "2"}),
    ],
)
def test_a_change_of_page_does_not_overtake_the_press_before_it(tab, action, labels, page, link):
    tab.open().rest()
    tab.page.evaluate(HOLD_BACK)  # so that all reaches the server at once
    for count in (1, 2):
        tab.action(action).click()
        tab.page.wait_for_function("count => held.length >= count", arg=count)
    for label in labels:
        tab.go_to(label)
    tab.page.evaluate(LET_GO)
    until_true(tab, also=on(page, **link))


def test_another_k_after_placing_shows_a_run_and_a_step_ends_placing(tab):
    tab.open("/?init=centers&centers=-2_-2~2_0~0_3")
    tab.action("more").click()
    until_true(tab, also=on("watch", k="4", init="random"))
    assert len(tab.centers()) == 4
    expect(tab.page.get_by_role("combobox", name="Start")).to_have_value("random")
    tab.choose("Start", "Place them")
    expect(tab.player).to_contain_text("place center 1 of 4")
    tab.action("forward").click()
    tab.wait_for_step(1)
    assert (len(tab.centers()), len(tab.drawn())) == (4, 4)


def test_centers_dragged_in_isodata_start_batch_and_the_advised_k_keeps_them(tab):
    tab.open("/?algorithm=isodata&seed=2&step=3")
    with tab.new_run():
        tab.drag(tab.pixel(*tab.centers()[0]), tab.pixel(1, 1))
    centers = tab.centers()
    assert len(centers) == 5
    tab.choose("Algorithm", "k-means")
    link = until_true(tab, also=on("watch", algorithm="batch", k="5")).link
    assert tab.centers() == centers
    tab.open(f"/?k=3&init=centers&centers={link['centers']}")
    k_field(tab).fill("5")
    k_field(tab).press("Enter")
    until_true(tab, also=on("watch", k="5", centers=link["centers"]))


def test_back_from_a_card_returns_to_the_starts_that_were_left(tab):
    tab.open("/starts?k=4", player=False)
    for card in (1, 2, 3):
        tab.page.locator(".cmeans-gallery button").nth(card).click()
        expect(tab.player).to_have_attribute("data-step", re.compile("."))
        tab.page.go_back()
        assert until_true(tab, also=on("starts")).link == {"k": "4"}


def test_the_basin_map_is_the_same_and_open_after_a_click_and_back(tab):
    tab.open("/starts?data=twenty-points&k=3&positions=15", player=False)
    tab.unfold(words("en")("starts.basins.title"))
    chart, legend = tab.page.locator(".st-key-basins [data-drawn]"), tab.page.locator(".cm-basins")
    chart.scroll_into_view_if_needed()
    address, before = until_true(tab).link, legend.inner_html()
    chart.locator(".nsewdrag").click(force=True)
    tab.page.wait_for_url(re.compile("init=centers"))
    tab.page.go_back()
    assert until_true(tab, also=on("starts")).link == address
    expect(chart).to_be_visible()
    assert legend.inner_html() == before


def test_a_run_that_goes_away_under_an_open_worksheet_and_share_leaves_no_error(tab):
    tab.open("/?data=five-points")
    tab.unfold("Worksheet")
    tab.unfold("Share and export")
    tab.press("ArrowRight", 1)
    k_field(tab).fill("9")
    k_field(tab).press("Enter")
    assert "5" in until_true(tab, also=on("watch", k="9")).seen["errors"][0]
    tab.page.go_back()
    until_true(tab, also=on("watch", data="five-points"))
    k_field(tab).fill("500")
    k_field(tab).press("Enter")
    expect(tab.page.get_by_text("500 is above the limit of 100")).to_be_visible()
    expect(k_field(tab)).to_have_value("2")
    tab.action("edit").click()
    tab.action("clear").click()
    assert until_true(tab, also=on("watch", data="points")).seen["drawn"] == 0
    tab.page.go_back()
    until_true(tab, also=on("watch", data="five-points"))
    tab.choose_data("points")
    assert until_true(tab, also=on("watch", data="points")).seen["drawn"] == 0


def test_drawing_begins_cleanly_while_before_and_after_is_shown(tab):
    tab.open("/?view=both_equal")
    tab.choose_data("points")
    expect(tab.action("spray")).to_be_visible()
    until_true(tab, also=on("watch", data="points"))
    expect(tab.player.locator(".cm-scene")).to_have_count(1)


def test_the_drawing_script_is_fetched_again_after_each_kind_of_failure(tab):
    failures = [
        lambda route: route.fulfill(status=502),
        lambda route: route.fulfill(status=404),
        lambda route: route.fulfill(body=route.fetch().body()[:9999]),
    ]
    tab.page.route("**/static/js/cmeans.*.js", lambda route: route.abort())
    tab.page.route("**/*.js.gz", lambda route: failures.pop()(route), times=3)
    tab.page.goto(tab.url)
    expect(tab.page.get_by_role("alert")).to_contain_text("could not be fetched")
    tab.wait_for_step(0)
    expect(tab.page.get_by_role("alert")).to_have_count(0)


def test_links_and_the_offline_file_keep_the_camera_the_zoom_and_a_lessons_step(visitor, tmp_path):
    def shared(tab, has):
        field = tab.page.get_by_label("Link to this step")
        expect(field).to_have_value(re.compile(has))
        return field.input_value().removeprefix(tab.url)

    def places(tab):
        boxes = [center.bounding_box() for center in tab.player.locator(".cm-center").all()]
        corner = tab.player.locator(".cm-scene").bounding_box()
        return np.array([(box["x"] - corner["x"], box["y"] - corner["y"]) for box in boxes])

    def camera(tab):
        eye = tab.player.locator(".cm-samples").evaluate("node => node.layout.scene.camera.eye")
        return np.array(list(eye.values())) / np.linalg.norm(list(eye.values()))

    tab = visitor().open("/?dim=3&n=30&step=2")
    home = camera(tab)
    tab.drag((600, 300), (720, 340))
    tab.unfold("Share and export")
    link = shared(tab, "camera=")
    turned = camera(tab)
    assert np.abs(turned - home).max() > 0.2
    tab.export("offline").save_as(tmp_path / "run.html")
    for address in (tab.url + link, (tmp_path / "run.html").as_uri()):
        tab.page.goto(address)
        tab.wait_for_step(2)
        np.testing.assert_allclose(camera(tab), turned, atol=0.005)

    home = places(tab.open("/?step=2"))
    tab.drag(tab.pixel(-3.3, 3.3), tab.pixel(1.3, -1.3))
    tab.unfold("Share and export")
    link = shared(tab, "zoom=")
    zoomed = places(tab)
    assert np.abs(zoomed - home).max() > 20
    np.testing.assert_allclose(places(tab.open(link)), zoomed, atol=2)

    tab.open("/lessons?lesson=1&part=1")
    tab.unfold("Share")
    slide = Place(1, 1).slide(words("en"))
    tab.page.locator(".cm-choice").first.click()
    tab.wait_for_step(slide.last)
    assert slide.last > slide.hold
    assert tab.open(shared(tab, f"step={slide.last}")).step == slide.last
    expect(tab.player).to_have_attribute("data-answered", "")
