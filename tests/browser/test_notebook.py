"""`cmeans.show` in a real JupyterLab, and the file that it saves."""

import nbformat
import pytest
from playwright.sync_api import expect

import cmeans
from tests.browser.driver import Tab
from tests.browser.jupyter import command, jupyter_lab, wait_for_kernel, write_notebook

NAME = "$a$ <b>b</b></script>"
CELLS = (
    f"""import cmeans, pandas
frame = pandas.DataFrame(cmeans.example("iris")[:, :2], columns=[{NAME!r}, "width"])
result = cmeans.cluster(frame, 3)
result""",
    "cmeans.show(result)",
    """runs = [cmeans.fit(frame, 3, name) for name in ("batch", "transfer", "fuzzy")]
cmeans.show(runs, lang="zh", step=-1)""",
    "x = 1",
)
SCROLLING = """root => [root, ...root.querySelectorAll(".cmeans-player, .cm-story, .cm-caption")]
    .filter((node) => !node.matches(".cm-caption") || getComputedStyle(node).overflowY !== "hidden")
    .filter((node) => node.clientHeight && node.scrollHeight > node.clientHeight + 1)
    .map((node) => node.className)"""
HISTORY = cmeans.fit(cmeans.example("iris")[:, :2], 3)


@pytest.fixture
def tab(browser):
    # Unless it is told not to, Playwright forces one theme on every frame.
    size = {"width": 1366, "height": 2000}
    tab = Tab(browser, "", viewport=size, color_scheme="null", reduced_motion="reduce")
    yield tab
    tab.context.close()
    assert tab.problems == []


def players(page):
    return [page.frame_locator("iframe").nth(i).locator(".cmeans-player") for i in (0, 1)]


def test_two_players_in_a_notebook_that_is_saved_and_opened_again(tab, tmp_path):
    page = tab.page
    write_notebook(tmp_path / "lab.ipynb", *CELLS)
    with jupyter_lab(tmp_path) as address:
        page.goto(address("lab.ipynb"))
        wait_for_kernel(page)
        command(page, "notebook:run-all-cells")
        one, three = players(page)
        expect(one).to_have_attribute("data-step", "0")
        expect(one).to_have_attribute("data-theme", "light")
        expect(three).to_have_attribute("lang", "zh-CN")
        expect(three).to_have_attribute("data-ended", "")
        expect(one.locator(".xtitle").first).to_have_text(NAME)
        expect(page.locator(".jp-OutputArea th", has_text=NAME)).to_be_visible()

        # The keys go to the player that was clicked, and to no player from a cell.
        one.locator(".cm-primary").click()
        page.keyboard.press("ArrowRight")
        expect(one).to_have_attribute("data-step", "2")
        assert float(one.get_attribute("data-jc")) == pytest.approx(HISTORY[2].jc)
        editor = page.locator(".jp-Cell .cm-content").last
        editor.click()
        for key in ("End", "Space", "2", "ArrowLeft", "+", "Home", "y"):
            page.keyboard.press(key)
        expect(editor).to_have_text("yx = 1 +2")
        expect(one).to_have_attribute("data-step", "2")
        expect(three).to_have_attribute("data-ended", "")

        for width in (900, 1150, 1366):
            page.set_viewport_size({"width": width, "height": 2000})
            page.wait_for_timeout(300)
            for frame in page.frames[1:]:
                assert frame.locator("html").evaluate(SCROLLING) == []
                expect(frame.locator(".cm-primary")).to_be_in_viewport(ratio=1)

        command(page, "docmanager:save")
        assert (tmp_path / "lab.ipynb").stat().st_size < 2 * 1_100_000
        command(page, "apputils:change-theme", theme="JupyterLab Dark")
        expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
        command(page, "application:close-all")
        expect(page.locator("iframe")).to_have_count(0)
        command(page, "docmanager:open", path="lab.ipynb")
        expect(one).to_have_attribute("data-step", "0")
        expect(one).to_have_attribute("data-theme", "dark")
        one.locator(".cm-primary").click()
        expect(one).to_have_attribute("data-step", "1")

        # Somebody else's notebook runs no script, so it says what to do.
        theirs = nbformat.read(tmp_path / "lab.ipynb", 4)
        theirs.cells = theirs.cells[1:2]
        nbformat.write(theirs, tmp_path / "theirs.ipynb")
        command(page, "docmanager:open", path="theirs.ipynb")
        expect(page.get_by_text("once this cell is run again").last).to_be_visible()


def test_a_saved_run_plays_from_its_file(tab, tmp_path):
    tab.page.goto(cmeans.show(HISTORY, step=1).save(tmp_path / "run.html").as_uri())
    expect(tab.player).to_have_attribute("data-step", "1")
    tab.page.keyboard.press("End")
    expect(tab.player).to_have_attribute("data-step", str(len(HISTORY) - 1))
    assert float(tab.player.get_attribute("data-jc")) == HISTORY.jc
