import io
import math
import re
from urllib.parse import urlencode

import pandas as pd
import pytest
from playwright.sync_api import expect

import cmeans
from cmeans.engine import ALGORITHMS
from cmeans.experiment.model import RESTARTABLE
from tests.browser.driver import PHONE
from tests.browser.layout import hidden_controls

EVERYTHING = "unfold=odds_methods_basins_numbers"


def open_starts(tab, query):
    tab.open(f"/starts?{query}", player=False)
    tab.page.wait_for_selector(".cm-card")
    wait_for_jobs(tab)
    return tab.page.locator(".cm-card")


def wait_for_jobs(tab):
    tab.settle()
    expect(tab.page.get_by_test_id("stProgress")).to_have_count(0)
    tab.settle()


def sentence(tab):
    return tab.page.locator(".cm-starts-headline h2")


def shown_value(text):
    """The criterion in a card or a hover label, to the digits that are shown."""
    digits = re.search(r"J\W?c\W*?([\d.]+)", text)[1]
    return pytest.approx(float(digits), abs=0.51 * 10.0 ** -len(digits.partition(".")[2]))


def final_jc(tab):
    """Where the player ends by itself."""
    tab.page.wait_for_selector(".cmeans-player[data-step]")
    tab.wait_for_step(tab.steps - 1)
    return tab.jc


def table(tab, button):
    with tab.page.expect_download() as started:
        tab.page.get_by_role("button", name=button).click()
    return pd.read_csv(io.BytesIO(started.value.path().read_bytes()))


def test_iris_shows_the_courses_two_accuracies_and_a_card_plays_its_run(tab):
    cards = open_starts(tab, "data=iris")
    expect(cards.first).to_contain_text("Accuracy 89.33%")
    expect(cards.first).to_contain_text("best found")
    expect(sentence(tab)).to_have_text(
        "4 starts in 5 end within 0.1% of the best; the worst ends 85% higher."
    )
    expect(tab.page.get_by_test_id("stMain")).not_to_contain_text(re.compile("CI|ARI|index"))
    stuck = cards.filter(has_text="Accuracy 66.67%").nth(1)
    expected = shown_value(stuck.inner_text())
    stuck.click()
    assert final_jc(tab) == expected
    assert tab.jc > 142
    assert sorted(tab.link["colors"].split("_")) == ["1", "2", "3"]
    tab.open(f"/?{urlencode(tab.link | {'colors': '3_1_2', 'step': '99'})}")
    labels = cmeans.fit(cmeans.example("iris"), k=3, run=int(tab.link["run"])).labels
    sizes = {place: len(points) for place, points in tab.drawn().items()}
    assert sizes == {place: (labels == cluster).sum() for cluster, place in enumerate([2, 0, 1])}


def test_a_fixed_start_is_framed_among_random_ones_and_plays_from_the_keyboard(tab):
    cards = open_starts(tab, "data=iris&init=rows&rows=8_36_53")
    expect(tab.page.get_by_text("is the same every time")).to_be_visible()
    assert cards.count() > 3
    framed = cards.evaluate_all("all => all.findIndex(card => card.ariaCurrent)")
    cards.last.focus()
    for key in ("Home", *["ArrowRight"] * framed, "Enter"):
        tab.page.keyboard.press(key)
    assert final_jc(tab) == pytest.approx(145.45269176485)
    assert "rows=8_36_53" in tab.page.url


def test_a_best_that_no_start_reached_has_a_card_that_plays_it(tab):
    cards = open_starts(tab, "data=iris&k=10&restarts=20")
    expect(cards.first).to_contain_text("None of these starts")
    expect(tab.page.get_by_text("Not drawn: 11 more")).to_be_visible()
    cards.first.click()
    tab.page.wait_for_selector(".cmeans-player[data-step]")
    tab.to_end()
    assert tab.jc == pytest.approx(25.83405482)


def test_a_click_on_the_basin_map_plays_that_start(tab):
    open_starts(tab, "data=gaussians-2d&unfold=basins")
    tab.choose("Swept center", "3")
    expect(tab.page.get_by_text("The white one, center 3")).to_be_visible()
    wait_for_jobs(tab)
    positions = table(tab, "Every position (CSV)")
    assert len(positions) == 100 * 100
    target = positions.loc[positions["J_c"].idxmax()]
    chart = tab.page.locator(".st-key-basins .cmeans-chart[data-drawn]")
    chart.scroll_into_view_if_needed()
    pixel = chart.evaluate(
        """(node, [x, y]) => {
            const { xaxis, yaxis } = node._fullLayout;
            return { x: xaxis._offset + xaxis.l2p(x), y: yaxis._offset + yaxis.l2p(y) };
        }""",
        [target["x"], target["y"]],
    )
    chart.hover(position=pixel, force=True)
    assert target["J_c"] == shown_value(chart.locator(".hovertext").text_content())
    chart.click(position=pixel, force=True)
    tab.page.wait_for_selector(".cmeans-player[data-step]")
    tab.to_end()
    assert tab.jc == pytest.approx(target["J_c"])
    tab.press("Home", 0)
    assert tab.centers()[2] == pytest.approx([target["x"], target["y"]])


def test_the_basin_map_works_by_keyboard_and_its_legend_is_whole(tab):
    page = tab.page
    open_starts(tab, "data=gaussians-2d&unfold=basins&positions=25")
    target = table(tab, "Every position (CSV)").iloc[3 * 25 + 1]
    assert page.locator(".cm-basins tbody tr").count() > 12
    assert page.locator(".cm-basins .cm-table").evaluate("n => n.scrollHeight <= n.clientHeight")
    page.get_by_role("combobox", name="Swept center").focus()
    page.keyboard.press("Shift+Tab")
    expect(page.get_by_role("application", name="Basin map")).to_be_focused()
    for key in (*["Shift+ArrowLeft", "Shift+ArrowDown"] * 9, "Shift+ArrowUp", "ArrowRight"):
        page.keyboard.press(key)
    cursor, said = page.locator(".cm-map-cursor"), page.locator(".cmeans-map [role=status]")
    expect(cursor).to_be_in_viewport()
    assert target["J_c"] == shown_value(said.inner_text())
    box = cursor.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    under = "() => document.querySelector('.cmeans-map .cmeans-chart')._hoverdata?.[0].pointNumber"
    assert page.wait_for_function(under).json_value() == [3, 1]
    page.keyboard.press("Enter")
    page.wait_for_selector(".cmeans-player[data-step]")
    tab.to_end()
    assert tab.jc == pytest.approx(target["J_c"])
    tab.press("Home", 0)
    assert tab.centers()[0] == pytest.approx([target["x"], target["y"]])


def test_a_phone_shows_the_sentence_k_and_cards_and_a_refused_k_can_be_taken_back(visitor):
    tab = visitor(**PHONE)
    cards = open_starts(tab, "data=five-points&k=5&init=random")
    field = tab.page.get_by_test_id("stMain").get_by_role("spinbutton", name="Clusters, k")
    expect(sentence(tab)).to_have_text("All 1,000 starts find the best.")
    for part in (sentence(tab), field, cards.first):
        expect(part).to_be_in_viewport(ratio=0.99)
    field.fill("9")
    field.press("Enter")
    expect(tab.page.get_by_text("k = 9 is more than")).to_be_in_viewport()
    expect(sentence(tab)).to_have_count(0)
    field.fill("2")
    field.press("Enter")
    expect(sentence(tab)).to_contain_text("the worst ends")
    assert tab.link.get("k", "2") == "2"


def test_the_heat_map_follows_the_definition_of_success(tab):
    open_starts(tab, "data=iris&unfold=methods_numbers")
    cells = tab.page.locator(".cm-heat tbody tr").first.locator("b")
    expect(cells).to_have_count(3)
    near = [float(text.rstrip("%")) for text in cells.all_inner_texts()]
    assert near[::2] == pytest.approx([79.4, 80.4], abs=4)
    tab.choose("A start succeeds if it ends", "with a center in each class")
    expect(tab.page.get_by_test_id("stCaptionContainer").last).to_contain_text("each known class")
    expect(cells.first).to_have_text(f"{near[0]}%")
    tab.choose("A start succeeds if it ends", "exactly at the best")
    expect(cells.first).to_have_text(re.compile(r"^(3[6-9]|4[0-4])\."))
    expect(sentence(tab)).to_contain_text("2 starts in 5 find exactly the best")
    expect(tab.page.locator(".cm-starts-figures b").first).to_have_text(cells.first.inner_text())
    methods, starts = table(tab, "This table (CSV)"), table(tab, "Every start (CSV)")
    assert len(methods) == 8 * 3
    assert methods["Success rate"][0] == pytest.approx(starts["Success"].mean())
    needed = math.ceil(math.log(0.01) / math.log(1 - starts["Success"].mean()))
    assert methods["Starts for 99%"][0] == needed
    expect(tab.page.locator(".cm-tries").first).to_have_text(f"{needed} starts for 99%")
    outcomes = table(tab, "All outcomes (CSV)")
    assert outcomes["Starts"].sum() == len(starts) == 1000
    assert starts["Centroid index"].tolist() == (starts["J_c"] > 100).astype(int).tolist()
    on_screen = tab.page.locator(".cm-card-scores td:last-child").all_inner_texts()
    assert [*map(int, on_screen)] == outcomes["Centroid index"].tolist()


def test_one_stop_ends_every_part_and_keeps_what_was_done(tab):
    query = "n=5000&clusters=15&restarts=100000&unfold=basins_numbers&positions=200"
    tab.open(f"/starts?{query}", player=False)
    stop, go_on = (tab.page.get_by_role("button", name=name) for name in ("Stop", "Go on"))
    expect(stop).to_have_count(2)
    stop.first.dispatch_event("click")
    expect(tab.page.get_by_text("Unfinished: you stopped this")).to_have_count(2)
    tab.settle()
    kept = table(tab, "Every start (CSV)")
    assert 0 < len(kept) < 100_000
    assert tab.page.locator(".cm-card").count() > 1
    tab.choose("A start succeeds if it ends", "with a center in each class")
    expect(sentence(tab)).to_contain_text(re.compile("^So far: .* one center in each class"))
    wait_for_jobs(tab)
    assert table(tab, "Every start (CSV)")["J_c"].tolist() == kept["J_c"].tolist()
    go_on.last.dispatch_event("click")
    expect(stop).to_have_count(2)
    stop.last.dispatch_event("click")
    expect(go_on).to_have_count(2)


@pytest.mark.parametrize(
    "query",
    [f"algorithm={name}&against={name}" for name in RESTARTABLE if not ALGORITHMS[name].core]
    + ["data=points&points=0_0~0_0~5_5&k=2", "k=1&lang=zh"],
)
def test_every_fold_is_drawn_on_a_phone(visitor, query):
    tab = visitor(**PHONE)
    open_starts(tab, f"{query}&restarts=3&positions=4&{EVERYTHING}")
    expect(tab.page.locator(".cmeans-chart[data-drawn]")).to_have_count(4)
    expect(tab.page.locator(".cm-heat tbody tr")).to_have_count(8)
    assert tab.page.get_by_test_id("stMain").evaluate("n => n.scrollWidth <= n.clientWidth")
    assert hidden_controls(tab) == []


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("data=points&points=", "There are no samples yet"),
        ("data=five-points&k=9&init=random", "k = 9"),
        ("restarts=100001", "100001"),
        ("data=noise&n=2001&init=ward&restarts=10", "another seed gives another start"),
        ("data=wine&unfold=basins", "this data has 13"),
    ],
)
def test_what_cannot_be_done_gets_a_sentence(tab, query, message):
    tab.open(f"/starts?{query}", player=False)
    expect(tab.page.get_by_test_id("stMain").get_by_text(message)).to_be_visible()
