"""Names, numbers and costs in a picture: they cover nothing, and name the right thing."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driver import MOTION, PHONE
from tests.browser.pictures import Picture, middle, pictures
from tests.browser.test_other_browsers import NO_WEBGL

GROUPS = np.repeat([(0, 0, 0), (5, 1, 2), (2, 5, 4), (7, 6, 0)], 7, axis=0)
ROWS = (GROUPS + np.random.default_rng(1).normal(size=(28, 3))).round(2)
NAMES = [f"Northern Province of Somewhere {i}" if i % 2 else f"内蒙古自治区 {i}" for i in range(28)]


def upload(tab, dims):
    lines = [["name", *"abc"[:dims]]]
    lines += [[name, *map(str, row[:dims])] for name, row in zip(NAMES, ROWS, strict=True)]
    tab.open("/?data=upload&k=3&algorithm=transfer", player=False)
    tab.send("\n".join(map(",".join, lines)))
    tab.wait_for_step(0)
    tab.settle()


def row_of(name):
    return int(re.search(r"(\d+)$", name)[1])


def assert_readable(tab, pixel_of, at_least):
    (picture,) = pictures(tab)
    assert picture.faults() == []
    assert len(picture.names) >= at_least
    for name, label in picture.names.items():
        taken_for = picture.seems_to_name(label, picture.samples)
        assert taken_for == pytest.approx(pixel_of(name), abs=2), name
    for label in picture.labels:
        if label["kind"] == "cm-number":
            own = picture.centers[int(label["text"]) - 1]
            assert picture.seems_to_name(label, picture.centers) == pytest.approx(middle(own))
    return picture


def test_long_names_in_a_run_in_presenter_mode_and_zoomed(tab):
    upload(tab, 2)

    def pixel_of(name):
        return tab.pixel(*ROWS[row_of(name), :2])

    visits = 0
    for step in range(1, min(tab.steps, 7)):
        tab.press("PageDown", step)
        picture = assert_readable(tab, pixel_of, 18)
        if moved := re.search(r"(\d+) moves from", tab.player.locator(".cm-text").inner_text()):
            visits += 1
            assert int(moved[1]) in map(row_of, picture.names)
            assert [one["kind"] for one in picture.labels].count("cm-tie-label") == 2
    assert visits
    for action in ("present", "zoomIn"):
        before = tab.pixel(0, 0)
        tab.action(action).click()
        tab.rest()
        assert tab.pixel(0, 0) != before
        assert_readable(tab, pixel_of, 12)


@pytest.mark.parametrize("dims", [1, 2])
def test_a_phone_thins_the_names_and_a_tap_shows_one(visitor, dims):
    tab = visitor(**PHONE)
    upload(tab, dims)
    tab.player.locator(".cm-scene").scroll_into_view_if_needed()

    def pixel_of(name):
        x, y = ROWS[row_of(name), :2]
        return tab.pixel(x, y if dims == 2 else 0)

    shown = set(map(row_of, assert_readable(tab, pixel_of, 2 * dims).names))
    gaps = np.sort(np.linalg.norm(ROWS[:, None, :dims] - ROWS[:, :dims], axis=2))[:, 1]
    hidden = max(set(range(28)) - shown, key=lambda row: gaps[row])
    tab.page.touchscreen.tap(*pixel_of(NAMES[hidden]))
    expect(tab.player.locator(".cm-tip b")).to_have_text(NAMES[hidden])
    expect(tab.player.locator(".cm-name", has_text=re.compile(f" {hidden}$"))).to_be_visible()
    tab.rest()
    expect(tab.player.locator(".cm-tip")).to_be_visible()
    assert tab.player.get_attribute("data-zoomed") is None
    assert pictures(tab)[0].faults() == []


def test_names_keep_clear_while_a_scene_turns(visitor, server):
    tab = visitor(server.url)  # a tab of its own, in which the samples are SVG
    tab.context.add_init_script(NO_WEBGL)
    upload(tab, 3)
    seen = [pictures(tab)[0]]
    tab.page.mouse.move(*(start := middle(seen[0].area)))
    tab.page.mouse.down()
    for turn in range(1, 4):
        tab.page.mouse.move(start[0] + 40 * turn, start[1] + 10 * turn)
        tab.rest()
        seen.append(pictures(tab)[0])
        assert seen[-1].samples != seen[-2].samples
        assert seen[-1].faults() == []
        assert len(seen[-1].names) >= 8


def test_names_hold_still_while_the_centers_glide(visitor):
    tab = visitor(**MOTION).open("/?data=twenty-points&step=1")
    tab.player.evaluate("""node => {
        window.places = {};
        new MutationObserver(() => {
            for (const name of node.querySelectorAll(".cm-name"))
                (places[name.textContent] ??= []).push(name.outerHTML);
        }).observe(node.querySelector(".cm-above"), { childList: true, subtree: true });
    }""")
    before = pictures(tab)[0].names
    tab.press("PageDown", 2)
    assert {len(set(seen)) for seen in tab.page.evaluate("places").values()} == {1}
    after = pictures(tab)[0].names
    far_from_both_centers = ["x6", "x7", "x8", "x15", "x18", "x19", "x20"]
    assert all(after[name] == before[name] for name in far_from_both_centers)


def test_names_keep_clear_of_samples_that_are_sized_by_their_chance(tab):
    tab.open("/?data=twenty-points&k=3&init=k-means%2B%2B")
    tab.action("picks").click()
    kinds = []
    for _ in range(3):
        tab.rest()
        (picture,) = pictures(tab)
        assert picture.faults() == []
        kinds += [label["kind"] for label in picture.labels]
        tab.page.keyboard.press("PageDown")
    assert kinds.count("cm-name") > 20
    assert "cm-tie-label" in kinds


def test_an_exercise_names_its_samples_on_a_phone(visitor):
    tab = visitor(**PHONE).open("/exercises?exercise=twenty-points", player=False)
    chart = tab.page.locator(".cmeans-chart[data-drawn]")
    chart.scroll_into_view_if_needed()
    picture = Picture(chart)
    names = [f"x{i + 1}" for i in range(20)]
    assert picture.faults() == []
    assert len(picture.names) >= 14
    for name, label in picture.names.items():
        own = middle(picture.samples[names.index(name)])
        assert picture.seems_to_name(label, picture.samples) == pytest.approx(own), name
    hidden = next(name for name in names if name not in picture.names)
    tab.page.touchscreen.tap(*middle(picture.samples[names.index(hidden)]))
    expect(chart.get_by_text(hidden, exact=True)).to_be_visible()
    assert Picture(chart).faults() == []


def test_a_saved_picture_typesets_its_symbols_and_holds_its_footer(visitor):
    tab = visitor(**PHONE).open("/lessons?lesson=6&step=4")
    tab.unfold("Share and export")
    path = tab.export("step", "svg").path()
    saved = ElementTree.parse(path)
    assert "_" not in "".join(saved.getroot().itertext())
    lowered = [span.text for span in saved.iterfind(".//{*}tspan[@dy='0.3em']")]
    assert lowered == ["ii", "il", "c"]
    paper = visitor(offline=True).page
    paper.set_content(path.read_text("utf-8"))
    right = "text => text.getBBox().x + text.getBBox().width"
    assert paper.locator("text").last.evaluate(right) < float(saved.getroot().get("width"))
