"""The lessons, given in a real browser."""

from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from cmeans.engine import ALGORITHMS
from cmeans.text import words
from cmeans.view.lessons import PLACES
from cmeans.view.projection import project
from tests.browser.driver import MOTION, PHONE
from tests.browser.pictures import overlap, pictures

NAMED = {place.name: place for place in PLACES}


def open_slide(tab, name, more=""):
    place = NAMED[name]
    return tab.open(f"/lessons?lesson={place.lesson}&part={place.part}{more}")


def wait_for_slide(tab, place):
    expect(tab.player).to_have_attribute("data-slide", str(PLACES.index(place)))
    tab.settle()


def query(tab):
    return dict(parse_qsl(urlsplit(tab.page.url).query))


def assert_drawn(tab, slide, at):
    """Each panel shows the engine's clusters and centers at that step."""
    projection = project(slide.trials[0].dataset, slide.axes)
    for panel, trial in enumerate(slide.trials):
        step = trial.history[min(at, len(trial.history) - 1)]
        row, labels = ALGORITHMS[step.algorithm], step.labels
        expect(tab.player.locator(".cm-panel").nth(panel)).to_have_attribute(
            "data-step", str(step.index)
        )
        if trial.history.tree is not None and not step.index:
            labels = np.full_like(labels, -1)  # samples that are alone have no color
        drawn = tab.drawn(panel)
        assert set(drawn) == set(labels.tolist())
        for cluster, points in drawn.items():
            wanted = projection.samples[labels == cluster]
            shown = np.array(points)[:, : wanted.shape[1]]
            assert shown[np.lexsort(shown.T)] == pytest.approx(wanted[np.lexsort(wanted.T)])
        centers = (
            projection(step.centers) if row.has_centers and len(step.ids) < len(labels) else []
        )
        assert np.array(tab.centers(panel)) == pytest.approx(np.array(centers))


def assert_on_screen(tab, *selectors):
    for selector in selectors:
        expect(tab.player.locator(selector).last).to_be_in_viewport(ratio=0.99, timeout=5_000)


def assert_readable(tab, place):
    for picture in pictures(tab):
        assert picture.faults() + picture.cut_centers() == [], place


def plain(text):
    """As the browser reads it: subscripts lose their underscore."""
    return text.replace("_", "")


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_one_button_gives_the_whole_course(visitor, lang):
    tab, t = visitor().open(f"/lessons?lang={lang}"), words(lang)
    find, forward = tab.player.locator, tab.action("forward")
    for place in PLACES:
        slide = place.slide(t)

        def said(entry, place=place, slide=slide):
            return plain(t(f"lessons.{place.name}.{entry}", **slide.facts))

        wait_for_slide(tab, place)
        tab.wait_for_step(slide.opens)
        expect(find(".cm-question")).to_have_text(said("question"))
        expect(find(".cm-point")).to_be_hidden()
        step = slide.opens
        if place.name == "spread_out":
            for count in range(17):
                expect(tab.player).to_have_attribute("data-pick", str(count))
                expect(find(".cm-center")).to_have_count(count)
                tab.page.keyboard.press("PageDown")
        if slide.right:
            for step in range(slide.opens + 1, slide.hold + 1):
                tab.press("PageDown", step)
            expect(forward).to_have_text(t("lessons.ui.reveal"))
            assert find(".cm-why, .cm-exhibit > *").count() == 0
            expect(find(".cm-curve-plot")).to_be_hidden()
            assert_drawn(tab, slide, slide.hold)
            step = slide.last if slide.plays else slide.hold + 1
            tab.press("PageDown", step)
            expect(find("[data-state=right] .cm-why")).to_have_text(said(f"why_{slide.right}"))
        for later in range(step + 1, slide.last + 1):
            tab.press("PageDown", later)
        assert_drawn(tab, slide, slide.last)
        expect(find(".cm-point")).to_have_text(said("point") + (said("cure") if slide.cure else ""))
        if slide.proof:
            expect(find(".cm-exhibit").locator("table, [data-drawn] .point").first).to_be_attached()
        assert_on_screen(tab, ".cm-intro", ".cm-point", ".cm-scene", ".cm-steps")
        assert_readable(tab, place)
        expect(tab.page.locator(".stAlert")).to_have_count(0)
        tab.page.keyboard.press("PageDown")
    assert query(tab).items() >= {"lang": lang, "lesson": "14", "part": "3"}.items()
    expect(forward).to_have_attribute("aria-disabled", "true")


def test_a_wrong_guess_is_explained_and_back_takes_the_answer_away(tab):
    open_slide(tab, "stuck")
    find = tab.player.locator
    tab.press("End", 3)
    assert tab.jc == 26.5
    find(".cm-choice").first.click()
    tab.wait_for_step(4)
    expect(find("[data-state=wrong]")).to_contain_text("from 6.25 to 8")
    expect(find("[data-state=right]")).to_contain_text("falls to 20")
    find(".cm-choice").last.click()
    expect(find("[data-state=other]")).to_contain_text("far from x5")
    tab.page.get_by_role("radio", name="中文").click()
    expect(find("[data-state=wrong]")).to_contain_text("略有上升")
    assert tab.step == 4
    tab.press("PageUp", 3)
    expect(find("[data-state], .cm-why")).to_have_count(0)
    tab.press("Home", 0)
    tab.page.keyboard.press("PageUp")
    wait_for_slide(tab, NAMED["order"])


def test_an_answer_plays_and_forward_skips_to_its_end(visitor):
    tab = visitor(**MOTION)
    slide = NAMED["threshold"].slide(words("en"))
    open_slide(tab, "threshold")
    tab.press("End", slide.hold)
    expect(tab.player.locator(".cm-story")).to_contain_text("stops early")
    tab.page.keyboard.press("PageDown")
    expect(tab.action("play")).to_have_attribute("title", "Pause (Space)")
    tab.press("PageDown", slide.last)
    assert tab.jc == slide.facts["final"]


def test_a_failure_leads_to_its_cure_and_a_long_answer_skips_steps(tab):
    open_slide(tab, "moons")
    expect(tab.action("remedy")).to_be_hidden()
    tab.player.locator(".cm-choice").first.click()
    tab.action("remedy").click()
    wait_for_slide(tab, NAMED["waves"])
    steps = NAMED["chains"].slide(words("en")).steps
    open_slide(tab, "chains", f"&step={steps[2] + 1}").wait_for_step(steps[2])
    tab.press("PageDown", steps[3])
    assert steps[3] > steps[2] + 1


def test_the_menu_and_the_buttons_turn_pages_in_presenter_mode_too(tab):
    tab.open("/lessons")
    tab.action("present").click()
    tab.player.get_by_role("combobox", name="Lesson").select_option(index=7)
    wait_for_slide(tab, NAMED["iris"])
    tab.action("next").click()
    wait_for_slide(tab, NAMED["stuck_less"])
    tab.action("previous").click()
    wait_for_slide(tab, NAMED["iris"])
    assert tab.page.evaluate("document.fullscreenElement?.classList.contains('cm-lesson')")
    assert_on_screen(tab, ".cm-question", ".cm-steps")
    assert query(tab) == {"lesson": "7", "part": "1"}


def test_a_student_breaks_it_and_the_link_keeps_the_start(tab, visitor):
    open_slide(tab, "break_it")
    with tab.new_run():
        tab.action("place").click()
        for center in [(0, 4), (2.5, -4), (4.5, -4), (-3, -3)]:
            tab.page.mouse.click(*tab.pixel(*center))
    expect(tab.player.locator(".cm-point")).to_be_visible()
    expect(tab.player.locator(".cm-point")).to_contain_text("You broke it")
    other = visitor().open("/lessons?" + urlsplit(tab.page.url).query)
    other.to_end()
    assert other.jc == tab.jc
    with tab.new_run():
        tab.drag(tab.pixel(*tab.centers()[1]), tab.pixel(3, 4))
    expect(tab.player.locator(".cm-point")).to_contain_text("found all four groups")


def test_watch_opens_the_same_run_and_leads_back(tab):
    open_slide(tab, "threshold")
    tab.press("End", 4)
    jc, steps = tab.jc, tab.steps
    tab.unfold("Worksheet")
    expect(tab.page.locator(".cm-sheet-title")).to_have_attribute("data-step", "4")
    tab.page.get_by_role("link", name="Open this in Watch").click()
    tab.page.wait_for_selector(".cmeans-player:not(.cm-lesson)[data-step='4']")
    assert (tab.jc, tab.steps) == (jc, steps)
    tab.settle()
    tab.page.get_by_role("link", name="Lessons").click()
    wait_for_slide(tab, NAMED["threshold"])


@pytest.mark.parametrize(
    ("name", "link", "path", "data"),
    [
        ("stuck_less", "Open this in Many starts", "starts", "iris"),
        ("noise", "Open this in Choose k", "choose_k", "noise"),
    ],
)
def test_a_lesson_leads_on_to_its_page(tab, name, link, path, data):
    open_slide(tab, name).page.get_by_role("link", name=link).click()
    tab.page.wait_for_url(f"**/{path}?*data={data}*")
    expect(tab.page.locator(".cmeans-gallery canvas").first).to_be_visible()


@pytest.mark.parametrize("bad", ["lesson=99", "lesson=4&part=9", "lesson=4&part=2&placed=1_2"])
def test_a_bad_link_still_opens_a_lesson(tab, bad):
    tab.open(f"/lessons?{bad}")
    expect(tab.page.locator(".stAlert")).to_contain_text(bad.rpartition("=")[2])
    expect(tab.player.locator(".cm-question")).to_be_visible()


def test_a_phone_shows_the_question_with_its_picture(visitor):
    tab = visitor(**PHONE).open("/lessons")
    for place in PLACES:
        wait_for_slide(tab, place)
        assert_on_screen(tab, ".cm-intro", ".cm-question", ".cm-scene", ".cm-steps")
        assert tab.player.evaluate("node => node.scrollWidth <= node.clientWidth")
        assert_readable(tab, place)
        if place.name != "break_it":
            step = tab.step
            tab.player.locator(".cm-choice").first.tap()
            if place.name != "noise":  # whose picture is the same after the answer
                expect(tab.player).not_to_have_attribute("data-step", str(step))
            assert_readable(tab, place)
        if place != PLACES[-1]:
            tab.player.locator(".cm-onward").tap()


def test_on_a_phone_the_centers_leave_the_small_iris_group_in_sight(visitor):
    tab = open_slide(visitor(**PHONE), "iris")
    for picture in pictures(tab):
        setosa = sorted(picture.samples)[:50]
        clear = [box for box in setosa if not any(overlap(box, c) for c in picture.centers)]
        assert len(clear) >= 10


def test_an_upright_tablet_gives_the_picture_the_whole_column(visitor):
    tab = open_slide(visitor(viewport={"width": 820, "height": 1180}), "matrix_u", "&step=1")
    assert tab.player.locator(".cm-scene").bounding_box()["width"] > 440
    assert tab.player.locator(".cm-exhibit").evaluate("n => n.scrollWidth <= n.clientWidth")
    assert_on_screen(tab, ".cm-point", ".cm-steps", ".cm-exhibit table")
