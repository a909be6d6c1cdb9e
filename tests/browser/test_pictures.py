"""A photo and the digits: what is painted is what the engine found."""

import base64
import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from sklearn.datasets import load_digits

import cmeans

FLAG = np.array([[255, 255, 255], [0, 0, 0], [200, 20, 40], [220, 40, 20]], np.uint8)


def painted(tab):
    href = tab.player.locator(".cm-aside image").get_attribute("href")
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(href.split(",")[1]))).convert("RGB"))


def ink_of(tile):
    """From 0 to 16, line by line."""
    squares = "all => all.map(one => [one.getBBox().y, one.getBBox().x, "
    squares += "one.getAttribute('fill-opacity')])"
    ink = np.zeros((8, 8))
    for row, column, share in tile.locator("path").evaluate_all(squares):
        ink[row, column] = 16 * float(share)
    return ink


def test_an_uploaded_photo_is_repainted_saved_and_kept(visitor):
    tab, file = visitor(), io.BytesIO()
    stripes = FLAG[np.arange(40) // 10][None].repeat(20, axis=0)
    Image.fromarray(stripes).save(file, "PNG")
    # With two axes there is no WebGL to wait for.
    tab.open("/?data=upload&k=5&init=farthest&axes=1_2&scale=zscore", player=False)
    tab.send(file.getvalue(), "flag.png")
    expect(tab.page.get_by_text("have only 4 colors, too few for k = 5")).to_be_visible()
    tab.page.get_by_role("button", name="Use k = 4").click()
    tab.page.wait_for_selector(".cmeans-player[data-step] .cm-aside image")
    tab.rest()
    with tab.new_run():
        tab.action("fewer").click()
    tab.to_end()
    merged = np.where(np.arange(40)[None, :, None] < 20, stripes, [210, 30, 30])
    assert np.array_equal(painted(tab), merged)
    numbers = tab.player.locator(".cm-center").evaluate_all(
        "all => all.map(g => [...g.querySelectorAll('circle + circle, circle + text')]"
        ".slice(0, 2).map(one => one.getAttribute('fill')).join())"
    )
    assert sorted(numbers) == ["#000000,#ffffff", "#d21e1e,#ffffff", "#ffffff,#000000"]
    tab.player.locator(".cm-hold").hover()
    tab.page.mouse.down()
    assert np.array_equal(painted(tab), stripes)
    tab.page.mouse.up()
    assert np.array_equal(painted(tab), merged)
    expect(tab.page.get_by_text("Adjust the data")).to_have_count(0)

    tab.unfold("Use another photo")
    tab.send(file.getvalue()[:-20], "cut.png")
    expect(tab.page.get_by_text("damaged or cut short").first).to_be_visible()
    tab.rest()
    tab.page.reload()
    tab.page.wait_for_selector(".cmeans-player[data-step] .cm-aside image")
    tab.rest()
    tab.unfold("Result")
    expect(tab.page.locator(".cm-savings")).to_contain_text("209 bytes in place of 2,400")
    expect(tab.page.get_by_role("row").filter(has_text="#d21e1e")).to_contain_text("50%")
    assert np.array_equal(Image.open(tab.download("Repainted photo").path()).convert("RGB"), merged)
    stranger = visitor().open(tab.page.url.removeprefix(tab.url), player=False)
    expect(stranger.page.get_by_text("table or photo is not here")).to_be_visible()


def test_centers_and_samples_of_the_digits_are_pictures(tab):
    digits = load_digits()
    history = cmeans.fit(digits.data, 10, init="partition")
    tab.open("/?data=digits")
    for step in (0, len(history) - 1):
        tab.press("End" if step else "Home", step)
        drawn = ink_of(tab.player.locator('.cm-aside [data-cluster="6"] .cm-tile'))
        assert drawn.ravel() == pytest.approx(history[step].centers[6], abs=0.25)
    tab.page.mouse.move(*tab.pixel(*tab.drawn()[0][0]))
    tip = tab.player.locator(".cm-tip")
    sample = int(tip.locator("b").inner_text().removeprefix("#")) - 1
    assert ink_of(tip.locator(".cm-tile")) == pytest.approx(digits.images[sample], abs=0.25)
    expect(tip).not_to_contain_text("Pixel")


def test_the_cards_of_a_photo_show_it_in_their_own_colors(tab):
    tab.open("/choose_k?data=photo&max_k=4", player=False)
    expect(cards := tab.page.locator(".cm-card img")).to_have_count(4)
    for k, card in enumerate(cards.all(), 1):
        file = io.BytesIO(base64.b64decode(card.get_attribute("src").split(",")[1]))
        assert len(Image.open(file).getcolors()) == k
