"""The sidebar's pictures and menus, the drawer that it becomes, and the pages' tabs."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import LAPTOP, PHONE
from tests.browser.layout import hidden_controls
from tests.browser.screen import until_true

SIDEBAR = '[data-testid="stSidebar"]'
# The boxes of those elements that are whole within the window, and that nothing covers.
IN_SIGHT = """nodes => nodes.flatMap((node) => {
    const box = node.getBoundingClientRect();
    const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    const fits = box.left >= 0 && box.right <= innerWidth + 0.5 && box.bottom <= innerHeight + 0.5;
    return fits && node.contains(top) && node.scrollWidth <= node.clientWidth ? [box.toJSON()] : [];
})"""


def test_pictures_choose_the_data_by_click_and_by_keys_and_leave_the_player_its_arrows(tab):
    pictures = tab.open().page.get_by_role("radiogroup", name="Data")
    expect(pictures.get_by_role("radio")).to_have_count(8)
    with tab.new_run():
        pictures.get_by_role("radio", name="Rings").click()
    tab.press("ArrowRight", 1)
    assert until_true(tab).link["data"] == "rings"
    tab.page.keyboard.press("Shift+Tab")
    tab.page.keyboard.press("Tab")
    with tab.new_run():
        tab.page.keyboard.press("ArrowRight")
    assert until_true(tab).link["data"] == "moons"

    tab.page.get_by_role("button", name="More data sets").click()
    expect(pictures.get_by_role("radio")).to_have_count(22)
    with tab.new_run():
        pictures.get_by_role("radio", name="Textbook: five points").click()
    expect(pictures.get_by_role("radio")).to_have_count(8)
    expect(pictures.get_by_role("radio", name="Textbook: five points")).to_be_checked()
    tab.page.go_back()
    expect(pictures.get_by_role("radio", name="Moons")).to_be_checked()
    with tab.new_run():
        tab.choose("Start", "k-means++")
    assert until_true(tab).link["pick"] == "0"


def test_a_choice_that_changes_nothing_is_taken_back(tab):
    tab.open("/?data=points", player=False).choose("Start", "Chosen rows")
    expect(tab.page.get_by_role("combobox", name="Start")).to_have_value("random")


def test_an_empty_drawing_takes_a_click_only_with_two_features(tab):
    tab.open("/?data=points", player=False)
    features, plot = tab.page.get_by_role("radiogroup", name="Features"), tab.player
    features.get_by_role("radio", name="1").click()
    expect(plot).to_contain_text("Type the points")
    expect(tab.action("spray")).to_have_count(0)
    plot.locator(".cm-scene").click()
    assert until_true(tab).seen["drawn"] == 0
    features.get_by_role("radio", name="2").click()
    expect(tab.action("spray")).to_be_visible()
    with tab.new_run():
        plot.locator(".cm-scene").click()
    assert until_true(tab).seen["drawn"] == 1


def test_the_table_of_gaussians_is_whole_under_a_button_at_the_windows_edge(tab):
    tab.open().unfold("Adjust the data")
    button = tab.page.get_by_role("button", name="Sizes, means and covariances")
    expect(tab.page.get_by_role("button", name="New samples")).to_be_visible()
    tab.rest()
    button.evaluate("node => node.scrollIntoView({ block: 'end' })")
    button.click()
    expect(tab.page.get_by_test_id("stDataFrame")).to_be_in_viewport(ratio=0.99)


def test_a_phone_shows_all_six_pages_and_closes_its_drawer_on_the_chosen_data(visitor):
    tab = visitor(**PHONE).open()
    tab.page.get_by_role("button", name="Data and algorithm").tap()
    with tab.new_run():
        tab.page.get_by_role("radio", name="Moons").tap()
    expect(tab.page.get_by_test_id("stSidebar")).to_be_hidden()
    tab.page.set_viewport_size({"width": 844, "height": 390})  # turned on its side
    tab.page.wait_for_timeout(500)
    assert tab.page.get_by_test_id("stSidebar").is_hidden()
    tab.go_to("Exercises")
    tab.page.set_viewport_size({"width": 360, "height": 660})
    for lang in ("en", "zh"):
        tab.choose_language(lang)
        until_true(tab)
        boxes = tab.page.locator(".st-key-cm-pages a, .cm-languages label").evaluate_all(IN_SIGHT)
        assert len(boxes) == 8
        assert min(min(box["width"], box["height"]) for box in boxes) >= 44
        assert boxes[:6] == sorted(boxes[:6], key=lambda box: box["x"])
    tab.page.set_viewport_size(PHONE["viewport"])


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_with_every_fold_open_no_control_of_the_sidebar_is_clipped_or_covered(tab, lang):
    tab.open(f"/?lang={lang}&dim=3&n=30&algorithm=sequential&init=rows&rows=1_2_3")
    for fold in tab.page.locator(f"{SIDEBAR} summary").all():
        fold.click()
        tab.rest()
    tab.page.locator(".cm-data-head button").click()
    for width in (1024, 820, 360):
        tab.page.set_viewport_size({"width": width, "height": 660})
        expect(tab.page.locator(SIDEBAR)).to_be_visible(visible=width >= 1000)
        tab.show_sidebar()
        expect(tab.page.locator(SIDEBAR)).to_have_css("transform", "none")
        assert hidden_controls(tab, SIDEBAR) == [], width
    tab.page.set_viewport_size(LAPTOP["viewport"])


@pytest.mark.parametrize(("width", "height"), [(820, 1180), (800, 500)])
def test_in_a_narrow_window_the_sidebar_leaves_the_plot_its_room(visitor, width, height):
    tab = visitor(viewport={"width": width, "height": height}).open()
    sidebar, plot = tab.page.get_by_test_id("stSidebar"), tab.player.locator(".cm-scene")
    expect(sidebar).to_be_hidden()
    tab.show_sidebar()
    expect(sidebar).to_be_visible()
    expect(tab.page.get_by_role("radio", name="Gaussian blobs")).to_be_focused()
    assert plot.bounding_box()["width"] > 450
    tab.page.mouse.click(width - 150, 5)
    expect(sidebar).to_be_hidden()
