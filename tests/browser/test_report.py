import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

A4_TEXT = {"width": 673, "height": 1000}  # CSS pixels between the margins


def test_from_compare_to_a_lab_report_on_two_algorithms_over_ten_starts(tab, tmp_path):
    page = tab.open("/compare?data=iris").page
    tab.unfold("Result")
    compared = pd.read_csv(tab.download("This table (CSV)").path())
    page.get_by_role("link", name="Compare over 10 starts").click()
    heads = page.locator(".cm-lineup thead .cm-span")
    expect(heads).to_have_count(3)
    page.get_by_role("button", name="Sequential k-means").click()
    expect(heads).to_have_text(["k-means", "Transfer method"])
    tab.rest()
    starts = pd.read_csv(tab.download("Start by start (CSV)").path())
    assert len(starts) == 10
    assert starts["Starting samples"][0] == compared["Starting samples"][0]
    assert starts["Transfer method: J_c"][0] == pytest.approx(compared["J_c"][2])
    on_screen = page.locator(".cm-lineup td").all_inner_texts()

    tab.unfold("Share and export")
    page.locator(".cmeans-export label").filter(has_text="Report").click()
    tab.download("Download").save_as(file := tmp_path / "report.html")
    page.goto(file.as_uri())
    page.set_viewport_size(A4_TEXT)
    page.emulate_media(media="print")
    assert page.locator(".cm-lineup td").all_inner_texts() == on_screen
    assert page.evaluate("document.documentElement.scrollWidth") <= A4_TEXT["width"]
    expect(page.locator("img")).to_have_count(4)
    for picture in page.locator("img").all():
        assert Image.open(io.BytesIO(picture.screenshot())).convert("L").getextrema()[0] < 150

    page.goto(page.locator(".cm-link a").get_attribute("href"))
    expect(page.locator(".cm-lineup td")).to_have_text(on_screen)


def test_the_report_of_merges_has_the_tree(tab):
    tab.open("/?data=eight-points&algorithm=hierarchical").unfold("Share and export")
    tab.page.set_content(tab.export("report").path().read_text("utf-8"))
    figure = tab.page.locator("figure").filter(has_text="dendrogram").locator("img")
    picture = Image.open(io.BytesIO(figure.screenshot())).convert("L")
    width, height = picture.size
    # The line of the cut runs across the tree, and nothing in a scatter is as long.
    right = np.asarray(picture.crop((0.7 * width, 0, 0.97 * width, 0.8 * height))) < 150
    assert right.mean(axis=1).max() > 0.4
