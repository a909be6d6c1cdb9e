"""A visitor follows the verdicts from k-means to its cure, and reads the worksheet and Result."""

from playwright.sync_api import expect


def test_from_missed_classes_to_density_and_from_all_noise_to_a_radius(tab):
    verdict = tab.page.locator(".cm-verdict")
    tab.open("/?data=rings&algorithm=swap&step=999")
    verdict.get_by_role("button", name="Try DBSCAN").click()
    tab.page.wait_for_url("**algorithm=dbscan**")

    tab.open("/?data=moons&algorithm=dbscan&eps=0.01")
    expect(verdict).to_contain_text("All is noise")
    tab.unfold("Result")
    expect(tab.page.locator(".st-key-cm-result")).to_contain_text("300 (100%)")
    verdict.get_by_role("button", name="Run with ε").click()
    expect(tab.page.locator(".st-key-cm-result")).to_contain_text("100.00%")

    tab.open("/?data=eight-points&algorithm=mixture&step=2")
    tab.unfold("Worksheet")
    expect(tab.page.locator(".st-key-cm-arithmetic .katex .mtable").first).to_be_visible()
    assert tab.page.locator(".katex-error").count() == 0
