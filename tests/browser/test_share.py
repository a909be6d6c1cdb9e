import base64
import io
import re
import subprocess
import sys

import segno
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driver import ROOT, serve


def test_a_copied_link_restores_run_step_and_view_in_a_new_context(visitor):
    tab = visitor(permissions=["clipboard-read", "clipboard-write"])
    tab.open("/?data=overlap&algorithm=transfer&order=shuffled&seed=3")
    with tab.new_run():
        tab.drag(tab.pixel(*tab.centers()[0]), tab.pixel(0.5, 0.5))
    tab.action("lines").click()
    tab.unfold("Share and export")
    for step in range(1, 6):
        tab.press("PageDown", step)
    expect(tab.page.get_by_label("Link to this step")).to_have_value(re.compile("step=5"))
    tab.page.get_by_role("button", name="Copy link").click()
    expect(tab.page.get_by_text("opens on this computer only")).to_be_visible()
    expect(tab.page.locator(".cm-qr")).to_have_count(0)
    link = tab.page.evaluate("navigator.clipboard.readText()")
    other = visitor().open(link.removeprefix(tab.url))
    assert (other.step, other.jc, other.centers()) == (5, tab.jc, tab.centers())
    expect(other.player.locator(".cm-lines")).to_have_count(3)

    code = tab.page.get_by_test_id("stCode").locator("code").inner_text()
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    other.to_end()
    assert float(printed.split()[0]) == other.jc


def test_the_html_file_plays_offline(visitor, tmp_path):
    tab = visitor().open("/?data=points&points=0_0~1_0~5_1~6_0&names=%3C/script%3E_b_c_d&step=2")
    tab.unfold("Share and export")
    tab.export("offline").save_as(tmp_path / "run.html")
    offline = visitor(offline=True)
    offline.page.goto((tmp_path / "run.html").as_uri())
    offline.wait_for_step(2)
    assert (offline.jc, offline.drawn()) == (tab.jc, tab.drawn())
    offline.to_end()
    expect(offline.player).to_contain_text("converged")
    expect(offline.page.locator("dl")).to_contain_text("max_iter300")


def test_a_public_address_gets_a_qr_code_of_the_link(visitor):
    with serve("--public-url=https://lab.example/c/") as hosted:
        tab = visitor(hosted.url).open("/?data=iris")
        tab.unfold("Share and export")
        field = tab.page.get_by_label("Link to this step")
        expect(field).to_have_value(re.compile(r"^https://lab\.example/c/\?v=1&data=iris.*view="))
        tab.settle()
        link, source = field.input_value(), tab.page.locator(".cm-qr").get_attribute("src")
    expected = [list(row) for row in segno.make_qr(link, error="L").matrix_iter()]
    image = Image.open(io.BytesIO(base64.b64decode(source.split(",")[1]))).convert("L")
    small = image.resize((len(expected),) * 2, Image.Resampling.NEAREST)
    span = range(len(expected))
    assert [[small.getpixel((x, y)) == 0 for x in span] for y in span] == expected


def test_presenter_mode_fills_the_screen_and_the_clicker_works(tab):
    tab.open()
    title = tab.player.locator(".cm-title")
    size = "node => parseFloat(getComputedStyle(node).fontSize)"
    before = title.evaluate(size)
    tab.action("present").click()
    tab.press("PageDown", 1)
    assert tab.player.bounding_box() == {"x": 0, "y": 0, **tab.page.viewport_size}
    assert title.evaluate(size) >= 1.4 * before
    tab.page.keyboard.press("Escape")
    expect(tab.player).not_to_have_class(re.compile("presenting"))
