"""Naming clusters: where the names show, and which run keeps them."""

import re

from playwright.sync_api import expect

ODD, CHINESE = "<b>%{x}_=1+1", "held-大客户"
TABLE = "who,x,y\nAl,1,2\nBo,2,1\nCy,9,8\nDi,8,9\n"


def field(tab, number):
    return tab.page.get_by_role("textbox", name=f"Name of cluster {number}")


def give(tab, number, name):
    field(tab, number).fill(name)
    field(tab, number).press("Enter")


def expect_named(tab, *names):
    labels = tab.player.locator(".cm-center .cm-number").filter(has_text="·")
    expect(labels).to_have_text(list(names))
    tab.rest()


def test_names_show_everywhere_and_stay_with_their_run(tab):
    named = (f"1 · {ODD}", f"3 · {CHINESE}")
    tab.open("/?data=iris&k=3").press("ArrowRight", 1)
    tab.unfold("Result")
    give(tab, 1, "x" * 31)
    expect(tab.page.get_by_test_id("stAlert")).to_contain_text("the limit is 30")
    give(tab, 1, f" {ODD}\u202e ")
    give(tab, 3, CHINESE)
    expect_named(tab, *named)
    assert tab.step == 1
    expect(tab.player.locator(".cm-legend")).to_contain_text(named[0])
    tab.player.scroll_into_view_if_needed()
    tab.page.mouse.move(*tab.pixel(*min(tab.drawn()[2])))
    expect(tab.player.locator(".cm-tip")).to_contain_text(named[1])
    rows = tab.download("Table with clusters").path().read_text("utf-8-sig").splitlines()
    assert rows[0].endswith('"Cluster","Cluster name"') and rows[1].endswith(f'3,"{CHINESE}"')

    for come_back in (tab.page.go_back, tab.player.locator(".cm-ghosts button").first.click):
        with tab.new_run():
            tab.page.get_by_role("button", name="New start").click()
        expect(field(tab, 1)).to_have_value("")
        expect_named(tab)
        assert "called" not in tab.link
        come_back()
        expect_named(tab, *named)
    link = tab.page.url.removeprefix(tab.url)
    expect_named(tab.open(link), *named)  # a new session has only the address
    expect_named(tab.open(link.replace("seed=0", "seed=5")))


def test_names_do_not_pass_to_another_table_under_the_same_settings(tab):
    tab.open("/?data=upload&k=2&init=first", player=False).send(TABLE, "first.csv")
    tab.unfold("Result")
    give(tab, 1, "Small")
    expect_named(tab, "1 · Small")
    tab.unfold("Use another table")
    with tab.new_run():
        tab.send(TABLE.replace("9", "7"), "second.csv")
    expect_named(tab)
    assert "called" not in tab.link
    tab.page.get_by_role("button", name="Back to").click()
    expect_named(tab, "1 · Small")


def test_result_warns_of_a_poor_run_and_its_cure_keeps_the_names_that_still_fit(tab):
    # The first two centers share one group, and the third holds two. The fourth is right.
    points = "0_0~0_1~10_0~10_1~14_0~14_1~50_0~50_1"
    tab.open(f"/?data=points&points={points}&init=rows&rows=1_2_3_7").unfold("Result")
    doubt = tab.page.locator(".st-key-cm-result-doubt")
    expect(doubt).to_contain_text("above the best found")
    give(tab, 3, "Mixed")
    give(tab, 4, "Far")
    expect_named(tab, "3 · Mixed", "4 · Far")
    tab.unfold("Share and export")
    assert "above the best found" in tab.export("report").path().read_text("utf-8")
    with tab.new_run():
        doubt.get_by_role("button").click()
    expect(doubt.get_by_role("button")).to_have_count(0)
    expect(tab.page.get_by_label("Link to this step")).to_have_value(re.compile("called=_*Far&"))
