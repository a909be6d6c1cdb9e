"""While a center is dragged, the plot shows where the run would end."""

import numpy as np
import pytest
from playwright.sync_api import expect

import cmeans
from tests.browser.dragging import Hand
from tests.browser.driver import PHONE

ROUTE = "**/api/preview"
IS_PAINTED = "c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean)"
GHOSTS = """ends => ends.map(end =>
    [end.dataset.at.split(" ").map(Number), end.children[1].getAttribute("stroke")])"""


def hold(tab, link, center=0):
    tab.open(link).rest()
    hand = Hand(tab)
    hand.grab(center)
    return hand


def move(hand, across, down):
    """Returns the J_c that is shown for that place."""
    with hand.tab.page.expect_response(ROUTE) as answer:
        hand.move(hand.pixel(across, down))
    jc = answer.value.json()["jc"]
    shows = "([player, jc]) => player.dataset.previewJc === String(jc)"
    hand.tab.page.wait_for_function(shows, arg=[hand.tab.player.element_handle(), jc])
    return jc


def assert_no_preview(tab):
    expect(tab.player.locator(".cm-outcome, .cm-readout, .cm-previewing")).to_have_count(0)
    assert tab.player.get_attribute("data-preview-jc") is None


@pytest.mark.parametrize(
    ("link", "device"),
    [
        ("/?data=noise&k=4&algorithm=transfer&scale=zscore&step=9&colors=3_1_4_2", PHONE),
        ("/?data=grid&algorithm=isodata&step=8", {}),
        ("/lessons?lesson=4&part=2", {}),
    ],
)
def test_the_preview_is_the_end_of_the_run_that_the_drop_plays(visitor, link, device):
    tab = visitor(**device)
    hand = hold(tab, link, center=1)
    k = len(tab.centers())
    move(hand, 0.5, 0.5)
    jc = move(hand, 0.3, 0.7)
    assert tab.player.locator(".cm-outcome canvas").evaluate(IS_PAINTED)
    ends, colors = zip(*tab.player.locator(".cm-end").evaluate_all(GHOSTS), strict=True)
    start = np.array(tab.centers())
    expect(tab.player.locator("[data-center]")).to_have_count(k)
    expect(tab.player.locator(".cm-readout")).to_be_in_viewport(ratio=0.99)
    with tab.new_run():
        hand.drop()
    assert_no_preview(tab)
    tab.to_end()
    assert tab.jc == jc
    np.testing.assert_allclose(sorted(ends), sorted(tab.centers()), atol=1e-12)
    if "lesson" not in link:
        k, algorithm = int(tab.link["k"]), tab.link["algorithm"]
        assert cmeans.fit(cmeans.example(link), k, algorithm, start).jc == jc
    for color in colors:
        expect(tab.player.locator(f'.cm-center [fill="{color}"]')).not_to_have_count(0)
    assert tab.link.get("colors") == ("3_1_4_2" if "colors" in link else None)


def test_it_jumps_between_basins_and_a_canceled_drag_leaves_nothing(visitor):
    tab = visitor(**PHONE)
    hand = hold(tab, "/?data=points&points=0~1~10~11~30~31&k=3&init=centers&centers=0~10~30")
    before, readout = (tab.centers(), tab.link), tab.player.locator(".cm-readout")
    assert move(hand, 0.15, 0.5) == 1.5
    expect(readout).to_contain_text("the same as before")
    assert move(hand, 0.97, 0.5) == 101.5  # it is left empty, and two groups share a center
    expect(readout.locator("> *")).to_have_text(
        ["Would end at Jc = 101.5", "6667% higher than before"]
    )
    hand.touch("touchCancel")
    assert_no_preview(tab)
    hand.grab(0)
    move(hand, 0.5, 0.5)
    tab.page.keyboard.press("Escape")
    hand.move(hand.pixel(0.6, 0.5))
    hand.drop()
    tab.rest()
    assert_no_preview(tab)
    assert (tab.centers(), tab.link) == before


def test_a_slow_route_is_asked_once_at_a_time_and_a_failing_one_stops_no_drag(tab):
    hand, asked = hold(tab, "/"), []
    move(hand, 0.4, 0.4)
    tab.page.route(ROUTE, lambda route: asked.append(route))
    for across in (0.5, 0.6, 0.7):
        hand.move(hand.pixel(across, 0.5))
    expect(tab.player.locator(".cm-readout.cm-late")).to_be_visible()
    [first] = asked
    with tab.page.expect_request(ROUTE) as second:
        first.continue_()
    place = tab.centers()[0]
    assert second.value.post_data_json["to"] == place
    assert second.value.post_data_json["token"] not in second.value.url + tab.page.url
    asked[1].abort()
    assert_no_preview(tab)
    hand.move(hand.pixel(0.3, 0.5))
    place = tab.centers()[0]
    with tab.new_run():
        hand.drop()
    assert (tab.centers()[0], len(asked)) == (place, 2)


def test_the_picture_stays_from_the_drop_until_the_new_run(tab):
    hand = hold(tab, "/")
    move(hand, 0.6, 0.6)
    tab.page.evaluate("() => { socket.send = (data) => (window.held = data.slice()); }")
    hand.drop()
    tab.page.wait_for_function("window.held")
    expect(tab.player.locator(".cm-end")).to_have_count(3)
    assert tab.player.get_attribute("data-preview-jc") is None
    with tab.new_run():
        tab.page.evaluate("delete socket.send, socket.send(held)")
    assert tab.player.locator(".cm-end").count() == 0
