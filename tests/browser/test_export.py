"""The Export menu: its files are opened, and held against the run and the screen."""

import io
import re
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageSequence
from playwright.sync_api import expect
from pptx import Presentation

from cmeans.view.palette import PALETTE
from tests.browser.driver import PHONE

HOSTILE = "<b>&amp;%{x}"
TABLE = f"name,{HOSTILE},y\n</svg>,0,0\nb\x0b,1,0\nc,5,1\nd,6,0\ne,6,2\n"


def opened(tab, link, **options):
    tab.open(link, **options).unfold("Share and export")
    return tab


def picture(tab, name):
    return ElementTree.parse(tab.export(name, "svg").path()).getroot()


def words(root):
    return [re.sub("\u200b", "", "".join(text.itertext())) for text in root.iterfind(".//{*}text")]


def panels(root):
    """For each, the pixels of its samples."""
    return [
        np.array([p for path in one for p in re.findall(r"M(\S+) ([-\d.]+)", path.get("d"))], float)
        for one in root.iterfind(".//*[@class='cm-samples']")
    ]


def is_gray(download):
    return np.ptp(np.asarray(Image.open(download.path()).convert("RGB")), axis=2).max() <= 8


def test_pictures_of_a_run_are_whole_and_keep_the_user_s_text(visitor):
    tab = visitor(color_scheme="dark", **PHONE).open("/?data=upload&k=2", player=False)
    tab.send(TABLE)
    tab.wait_for_step(0)
    tab.press("ArrowRight", 1)
    tab.unfold("Share and export")
    step = picture(tab, "step")
    assert {HOSTILE, "</svg>", "Iteration 1 · assign"} <= set(words(step))
    assert [len(pixels) for pixels in panels(step)] == [5]
    assert step.find("{*}rect").get("fill") == "#ffffff"
    both = picture(tab, "before-after")
    assert {"Before", "After"} <= set(words(both))
    assert [len(pixels) for pixels in panels(both)] == [5, 5]
    curve = picture(tab, "curve")
    assert "Sum of squared errors Jc" in words(curve)
    assert len(curve.findall(".//*[@class='point']")) == tab.steps - 1
    assert not is_gray(tab.export("step", "png"))
    tab.page.get_by_label("For print").check()
    assert is_gray(tab.export("step", "png"))
    assert "Iteration 1 · assign" not in words(picture(tab, "step"))
    expect(tab.page.locator(".cm-easel")).to_have_count(0)


def test_compare_is_saved_with_all_panels_and_the_camera(tab):
    opened(tab, "/compare?data=gaussians-3d&step=2&camera=0_0_0.4")
    saved = picture(tab, "step")
    headings = tab.player.locator(".cm-heading").all_inner_texts()
    assert len(headings) == 3
    assert set(headings) <= set(words(saved))
    # From far along the x axis, y runs to the right and z upward.
    centers = saved.findall(".//*[@class='cm-center']")
    points = np.array([center.get("data-at").split() for center in centers], float)
    pixels = np.array([center.get("transform")[10:-1].split() for center in centers], float)
    assert np.corrcoef(points[:, 1], pixels[:, 0])[0, 1] > 0.99
    assert np.corrcoef(points[:, 2], pixels[:, 1])[0, 1] < -0.99
    assert [len(one) for one in panels(saved)] == [150] * 3


def test_every_chart_on_a_page_can_be_saved(tab):
    opened(tab, "/starts?unfold=lineup_odds_methods_basins&restarts=20", player=False)
    expect(tab.page.locator('.cm-offers [value^="figure"]')).to_have_count(6)
    tab.rest()
    labels = tab.page.locator('.cm-offers label:has([value^="figure"])').all_inner_texts()
    gallery, *charts, basins = (words(picture(tab, label)) for label in labels)
    for title in tab.page.locator(".cm-card b > span").all_text_contents():
        assert any(text.endswith(title) for text in gallery)
    assert [chart[0] for chart in charts] == labels[1:-1]
    assert any(text.startswith("A · Jc ") for text in basins)
    tab.page.get_by_label("For print").check()
    assert all(is_gray(tab.export(label, "png")) for label in labels)


def test_a_run_becomes_a_gif_slides_and_a_pdf(tab):
    opened(tab, "/?data=eight-points&algorithm=transfer&k=3&init=first")
    count, captions = tab.steps, []
    for step in range(count):
        tab.wait_for_step(step)
        captions.append(tab.player.locator(".cm-story .cm-text").text_content())
        tab.page.keyboard.press("PageDown")
    with Image.open(tab.export("gif").path()) as gif:
        frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(gif)]
    assert len(frames) == count
    first, last = (
        {f"#{bytes(c).hex()}" for _, c in f.getcolors()} for f in (frames[0], frames[-1])
    )
    assert {"#ffffff", PALETTE["light"]["muted"]} <= first
    assert {"#ffffff", *PALETTE["light"]["clusters"][:3]} <= last

    slides = Presentation(io.BytesIO(tab.export("pptx").path().read_bytes())).slides
    assert [slide.placeholders[1].text for slide in slides] == captions
    assert len({slide.shapes[2].image.sha1 for slide in slides}) == count

    tab.page.get_by_label("To step").fill("1")
    tab.page.get_by_label("From step").fill("2")
    tab.page.get_by_role("button", name="Download").click()
    expect(tab.page.locator(".cmeans-export")).to_contain_text("lies after the last")
    expect(tab.page.get_by_label("From step")).to_have_value("2")
    for label, value in (("From step", 0), ("To step", 3), ("In steps of", 2)):
        tab.page.get_by_label(label).fill(str(value))
    expect(tab.page.locator(".cmeans-export")).to_contain_text("Pictures: 3,")
    assert re.findall(rb"/Count (\d+)", tab.export("pdf").path().read_bytes())[-1] == b"3"


def test_a_long_run_is_thinned_and_its_drawing_outlasts_the_page_until_stopped(tab):
    opened(tab, "/?data=iris&algorithm=transfer&record_stays=yes")
    menu, studio = tab.page.locator(".cmeans-export"), tab.page.locator(".cmeans-studio")
    menu.get_by_label("PDF").check()
    stride = int(menu.get_by_label("In steps of").input_value())
    assert (tab.steps - 1) / stride <= 99 < (tab.steps - 1) / (stride - 1)
    menu.get_by_role("button", name="Download").click()
    expect(studio).to_contain_text("pictures drawn")
    tab.go_to("Exercises")
    expect(menu).to_have_count(0)
    studio.get_by_role("button", name="Stop").click()
    expect(tab.page.locator(".cmeans-studio, .cm-easel")).to_have_count(0)


def test_pictures_come_in_batches_and_a_failure_is_told(tab):
    # Noise, as large as the pictures of many thousands of samples.
    heavy = """() => {
        const plain = HTMLCanvasElement.prototype.toDataURL;
        HTMLCanvasElement.prototype.toDataURL = function () {
            if (window.broken) return "data:,";
            const noise = new ImageData(700, 700);
            noise.data.forEach((_, i) => (noise.data[i] = i % 4 === 3 ? 255 : 256 * Math.random()));
            this.getContext("2d").putImageData(noise, 0, 0);
            return plain.call(this);
        };
    }"""
    opened(tab, "/?data=five-points").page.evaluate(heavy)
    slides = Presentation(io.BytesIO(tab.export("pptx").path().read_bytes())).slides
    assert len({slide.shapes[2].image.sha1 for slide in slides}) == tab.steps >= 4
    tab.page.evaluate("window.broken = true")
    tab.page.get_by_role("button", name="Download").click()
    expect(tab.page.get_by_text("could not draw the pictures")).to_be_visible()
