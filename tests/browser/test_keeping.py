"""Nothing that a visitor brought is lost: not by a reload, another file or other data."""

import random
import re

import numpy as np
from playwright.sync_api import expect

from tests.browser.screen import Table, until_true, without
from tests.browser.walk import grade_sheet

SHEET = next(s for s in map(grade_sheet, map(random.Random, range(9))) if s.X.shape[1] == 4)


def with_a_column_left_out(tab):
    tab.open("/?data=upload&seed=4", player=False).send(SHEET.text, SHEET.name)
    until_true(tab, SHEET)
    tab.page.locator("[data-tag]", has_text="Math").get_by_role("button").click()
    until_true(tab, without(SHEET, 1))
    return without(SHEET, 1)


def test_a_table_and_its_choices_outlast_a_reload_and_the_same_file_again(tab):
    table = with_a_column_left_out(tab)
    for _ in range(2):
        tab.page.reload()
        until_true(tab, table)
    tab.unfold("Use another table")
    tab.send(SHEET.text, "again.csv")
    until_true(tab, Table("again.csv", "", table.X))

    link, first = tab.page.url, tab.page
    tab.page = tab.context.new_page()  # the same browser, as on a shared computer
    tab.page.goto(link)
    expect(tab.page.get_by_text("never travels in a link")).to_be_visible()
    tab.page = first
    tab.unfold("Use another table")
    tab.page.get_by_role("button", name="Remove my table").click()
    until_true(tab, None)
    tab.page.reload()
    expect(tab.page.get_by_text("never travels in a link")).to_be_visible()


def test_after_a_wrong_file_the_earlier_table_is_one_click_away_with_its_start(tab):
    table = with_a_column_left_out(tab)
    tab.choose("Start", "Type them")
    expect(tab.page).to_have_url(re.compile("centers="))
    link = until_true(tab, table).link
    for name, text in [("wrong.csv", "a,b\n1,2\n3,9\n7,4\n8,8\n"), ("one.csv", "a,b\n1,2\n")]:
        tab.unfold("Use another table")
        tab.send(text, name)
        tab.page.get_by_role("main").get_by_role("button", name=SHEET.name).click()
        assert until_true(tab, table).link == link


def test_a_file_past_the_limit_is_named_with_the_limit_in_the_pages_language(visitor, tmp_path):
    tab = visitor(locale="zh-CN").open("/?data=upload&k=101", player=False)
    expect(tab.page.get_by_text("超过了上限 100")).to_be_visible()
    tab.send("only,words\nin,here\n", "words.csv")
    expect(tab.page.get_by_test_id("stAlertContentError")).to_contain_text("words.csv")
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(57 << 20)
    tab.page.locator("input[type=file]").set_input_files(tmp_path / "big.csv")
    said = re.compile("^“big.csv”有 57 MB，超过了 50 MB 的上限")
    expect(tab.page.get_by_test_id("stAlertContentError")).to_have_text([said])


def test_unlike_units_are_asked_about_once_before_the_first_run(tab):
    X = np.array([(20 + 7 * i % 45, 30_000 + 9_100 * i % 70_000) for i in range(30)], float)
    table = Table("people.csv", "age,income\n" + "\n".join(f"{a:g},{b:g}" for a, b in X), X)
    tab.open("/?data=upload", player=False).send(table.text, table.name)
    expect(tab.page.get_by_text("Should every column count alike?")).to_be_visible()
    expect(tab.player).to_have_count(0)
    tab.page.get_by_role("button", name="Keep them as they are").click()
    until_true(tab, table)
    tab.page.reload()
    until_true(tab, table)
    tab.page.get_by_role("button", name="Use z-scores").click()
    expect(tab.page).to_have_url(re.compile("scale=zscore"))
    until_true(tab, table)
    tab.unfold("Use another table")
    tab.send(SHEET.text, SHEET.name)
    assert until_true(tab, SHEET).link["scale"] == "none"
    tab.page.get_by_role("button", name=table.name).click()
    assert until_true(tab, table).link["scale"] == "zscore"


def test_sprayed_points_outlast_other_data_and_a_reload_and_get_no_dead_link(tab):
    tab.open("/?data=five-points")
    tab.action("edit").click()
    tab.action("spray").click()
    tab.page.mouse.move(450, 250)
    tab.page.mouse.down()
    for stroke in range(1, 68):
        tab.page.mouse.move(450 + 45 * (stroke % 8), 250 + 20 * (stroke // 8))
    with tab.new_run():
        tab.page.mouse.up()
    points = tab.drawn()
    assert len(points[-1]) > 800
    run = tab.player.get_attribute("data-run")
    tab.page.reload()
    expect(tab.player).to_have_attribute("data-run", run)
    with tab.new_run():
        tab.choose_data("iris")
    tab.page.reload()
    tab.wait_for_step(0)
    tab.rest()
    with tab.new_run():
        tab.choose_data("points")
    assert tab.drawn() == points
    tab.unfold("Share and export")
    expect(tab.page.get_by_text("so it has no link")).to_be_visible()
    expect(tab.page.get_by_role("button", name="Save as PNG")).to_be_visible()
    expect(tab.page.get_by_role("button", name="Copy link")).to_have_count(0)
