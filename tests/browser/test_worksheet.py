import pytest
from playwright.sync_api import expect

from tests.browser.driver import PHONE


def opened(tab, path, label="Worksheet"):
    tab.open(path).unfold(label)
    sheet = tab.page.locator(".st-key-cm-sheet")
    expect(sheet.locator(".katex").first).to_be_visible()
    return sheet


def wait_for_sheet(tab, step):
    expect(tab.page.locator(".cm-sheet-title")).to_have_attribute("data-step", str(step))
    tab.settle()


def test_it_follows_the_keys_and_the_picked_sample(tab):
    sheet = opened(tab, "/?data=eight-points&step=1")
    lit = sheet.locator("li mark")
    expect(lit).to_contain_text("Put each")
    tab.page.mouse.click(*tab.pixel(7, 5))
    expect(sheet.locator("tr.cm-picked")).to_contain_text("B2(7, 5)501345")
    tab.rest()
    sheet.locator(".cm-matrix-U").scroll_into_view_if_needed()
    tab.press("ArrowRight", 2)
    expect(lit).to_contain_text("Move each center")
    expect(sheet.locator(".cm-matrix-P tbody tr").last).to_contain_text("1.53.5")
    expect(sheet.locator(".cm-matrix-U")).to_be_in_viewport()


@pytest.mark.parametrize("algorithm", ["transfer", "fuzzy&max_iter=1", "isodata"])
def test_every_step_is_typeset_and_fits_a_phone(visitor, algorithm):
    tab = visitor(**PHONE)
    more = "&init=random&start_k=1&max_std=1&max_iter=2" * (algorithm == "isodata")
    sheet = opened(tab, f"/?data=five-points&lang=zh&algorithm={algorithm}{more}", "演算过程")
    for step in range(1, tab.steps):
        sheet.get_by_role("button", name="下一步").tap()
        wait_for_sheet(tab, step)
        expect(sheet.locator(".katex-error")).to_have_count(0)
        assert sheet.evaluate("node => node.scrollWidth <= node.clientWidth")
