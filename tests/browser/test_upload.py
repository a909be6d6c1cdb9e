"""Bringing a table, checked by what is drawn."""

import io
import re
from pathlib import Path

import numpy as np
import openpyxl
from playwright.sync_api import expect

import cmeans
from tests.browser.driver import PHONE

FILES = Path(__file__).parents[1] / "data" / "files"
START = "/?data=upload&k=2&init=first"
PEOPLE = (
    "who,height,weight,age\nAl,162,54,20\nBo,178,,31\nCy,181,80,25\nDi,158,50,22\nMean,170,61,24\n"
)


def start(tab, text, path=START, name="data.csv"):
    tab.open(path, player=False).send(text, name)
    tab.page.wait_for_selector(".cmeans-player[data-step]")
    tab.settle()
    return tab


def assert_shows(tab, points):
    drawn = sorted(point for cluster in tab.drawn().values() for point in cluster)
    np.testing.assert_allclose(np.array(drawn)[:, : len(points[0])], sorted(points), atol=1e-4)


def text(tab, words):
    return tab.page.get_by_text(words).first


def test_a_link_asks_for_the_file_and_runs_it_with_its_settings(tab):
    tab.open(START + "&algorithm=transfer", player=False)
    expect(text(tab, "never travels in a link")).to_be_visible()
    tab.send((FILES / "grades_gbk.csv").read_bytes())
    expect(text(tab, "6 samples · 3 features · 1 row left out")).to_be_visible()
    table = cmeans.read_table(FILES / "grades_gbk.csv")
    X = table.frame[table.features].to_numpy(float)
    history = cmeans.fit(X, k=2, algorithm="transfer", init="first")
    tab.page.wait_for_selector(".cmeans-player[data-step]")
    tab.to_end()
    assert (tab.steps, tab.jc) == (len(history), history.jc)
    assert_shows(tab, X.tolist())
    tab.page.get_by_role("button", name="Check the table").click()
    expect(tab.page.locator(".cm-preview")).to_be_in_viewport()
    tab.page.reload()
    expect(text(tab, "6 samples · 3 features")).to_be_visible()


def test_a_plain_table_is_folded_away_until_it_is_asked_for_from_any_page(tab):
    start(tab, "who,x,y\nAnna,1,2\nArno,3,5\nAxel,9,4\n")
    expect(tab.page.locator("summary").filter(has_text="Your table")).to_be_visible()
    expect(tab.page.locator(".cm-preview")).to_have_count(0)
    tab.go_to("Compare")
    expect(tab.page.get_by_test_id("stSidebar")).to_contain_text("Check the table")
    tab.page.get_by_role("button", name="Check the table").click()
    expect(tab.page.locator(".cm-preview")).to_be_in_viewport()


def test_a_first_visit_has_lost_no_table_and_an_empty_paste_is_no_file(visitor):
    tab = visitor().open("/?data=upload&lang=en", player=False)
    tab.page.locator("textarea").fill(" ,\t,\n")
    tab.page.get_by_role("button", name="Use this table").click()
    alerts = tab.page.get_by_test_id("stAlert")
    expect(alerts).to_have_text(["The box holds no cells; paste or type them first."])
    tab.send(PEOPLE)
    tab.wait_for_step(0)
    tab.page.evaluate("sessionStorage.clear()")  # as if the table had been erased
    tab.page.reload()
    expect(alerts).to_contain_text("never travels in a link")


def test_choices_change_the_picture_and_outlast_page_and_language(tab):
    start(tab, PEOPLE)
    assert_shows(tab, [[162, 54, 20], [181, 80, 25], [158, 50, 22]])
    with tab.new_run():
        tab.choose("Known classes", "age")
    with tab.new_run():
        tab.choose("Totals", "Keep")
    with tab.new_run():
        text(tab, "Fill in the column’s mean").click()
    points = [[162, 54], [178, 61.25], [181, 80], [158, 50], [170, 61]]
    assert_shows(tab, points)

    tab.page.get_by_role("link", name="Compare").click()
    tab.page.wait_for_url(re.compile("/compare"))
    tab.settle()
    tab.choose_language("zh")
    tab.page.get_by_role("link", name="演示").click()
    expect(text(tab, "一个缺失值已用所在列的均值填补")).to_be_visible()
    tab.page.wait_for_selector(".cmeans-player[data-step]")
    assert_shows(tab, points)


def test_another_sheet_is_chosen_and_a_bad_file_changes_nothing(tab):
    start(tab, (FILES / "grades.xlsx").read_bytes(), name="grades.xlsx")
    with tab.new_run():
        tab.choose("Sheet", "体测")
    points = [[1.625, 50], [1.755, 68], [1.705, 61]]
    assert_shows(tab, points)
    tab.unfold("Use another table")
    tab.send("only,words\nin,here\n")
    expect(text(tab, "No column holds numbers")).to_be_visible()
    tab.settle()
    assert_shows(tab, points)


def test_a_pasted_table_that_is_unclear_asks_first_on_a_phone(visitor):
    tab = visitor(**PHONE).open(START, player=False)
    tab.page.locator("textarea").fill("a\tb\n1,234\t7\n2,500\t8\n3,750\t2\n")
    tab.page.get_by_role("button", name="Use this table").click()
    expect(text(tab, "Does the mark in “1,234” set off decimals")).to_be_in_viewport()
    expect(tab.player).to_have_count(0)
    tab.page.get_by_role("button", name="Commas set off decimals").click()
    tab.page.wait_for_selector(".cmeans-player[data-step]")
    assert_shows(tab, [[1.234, 7], [2.5, 8], [3.75, 2]])


def test_users_text_appears_literally(tab):
    odd = ["<b>x</b>", "%{y}", "$a$", "[a](b)", "=1+1"]
    rows = [f"{i},{i * i},{odd[i]},{odd[i % 2 + 2]},{odd[i]}" for i in range(5)]
    start(tab, "\n".join([",".join(odd), *rows, "7,[a](b),z,$a$,"]), name="$a$ <b>x [a](b).csv")
    preview, notes = tab.page.locator(".cm-preview"), tab.page.locator("body")
    for name in odd:
        expect(preview.locator("thead")).to_contain_text(name)
        expect(preview.locator("tbody")).to_contain_text(name)
        expect(tab.player.locator(".cm-scene")).to_contain_text(name)
    expect(notes).to_contain_text("$a$ <b>x [a](b).csv")
    expect(notes).to_contain_text("“%{y}” has a cell that is not a number")
    expect(notes).to_contain_text("“[a](b)” in row 6")
    expect(notes).to_contain_text("“$a$” names the samples")
    expect(notes).to_contain_text("not features: [a](b), =1+1")
    tab.unfold("Result")
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name=re.compile("xlsx|Excel")).click()
    sheet = openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes())).worksheets[0]
    assert [cell.value for cell in sheet[1]] == [*odd, "Cluster"]
    assert [cell.value for cell in sheet["C"][1:6]] == odd
    assert not [cell for row in sheet for cell in row if cell.data_type == "f"]
    expect(tab.page.locator("a[href=b], b:text-is('x')")).to_have_count(0)


def test_two_visitors_with_files_of_one_name_never_see_each_others_data(visitor):
    first = start(visitor(), "who,x,y\nAnna,1,2\nArno,3,5\nAxel,9,4\n")
    # The same numbers under other names would expose a cache that knows data by its numbers.
    second = start(visitor(), "who,x,y\nBert,1,2\nBill,3,5\nBoyd,9,4\n")
    third = start(visitor(), "who,x,y\nCleo,7,7\nCarl,8,1\nCurt,2,6\n")
    with first.new_run():
        first.choose_algorithm("transfer")
    for tab, own in [(first, "Anna"), (second, "Bert"), (third, "Cleo")]:
        expect(tab.player).to_contain_text(own)
        assert set(re.findall("Anna|Bert|Cleo", tab.page.locator("body").text_content())) == {own}
    assert_shows(first, [[1, 2], [3, 5], [9, 4]])
    assert_shows(third, [[7, 7], [8, 1], [2, 6]])
    stranger = visitor().open(first.page.url.removeprefix(first.url), player=False)
    expect(text(stranger, "never travels in a link")).to_be_visible()


def test_an_upload_outlasts_a_dropped_connection(tab):
    start(tab, "x,y\n1,2\n3,5\n9,4\n")
    with tab.page.expect_websocket():
        tab.page.evaluate("window.socket.close()")
    tab.page.wait_for_function("window.socket.readyState === WebSocket.OPEN")
    with tab.new_run():
        tab.choose_algorithm("transfer")
    assert_shows(tab, [[1, 2], [3, 5], [9, 4]])
