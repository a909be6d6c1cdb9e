"""The player in a frame on another site, the lessons as a file, and a class set."""

import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

import cmeans
from cmeans.text import words
from cmeans.view.lessons import PLACES, Place
from tests.browser.test_exercises import Student

NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
"""
# What scrolls, and the controls that are cut off. A lesson's words have pages of their own.
MISFITS = """() => [...document.querySelectorAll("html, body, body *")].filter(node => {
    const style = getComputedStyle(node), box = node.getBoundingClientRect();
    if (!node.checkVisibility({ visibilityProperty: true })) return false;
    const scrolls = /auto|scroll/.test(style.overflowY) || node.matches("html");
    if (scrolls && node.scrollHeight > node.clientHeight + 1) return true;
    if (scrolls && node.scrollWidth > node.clientWidth + 1) return true;
    if (!node.matches(":is(a, button, input, select, summary):not(.cm-quiz *)")) return false;
    const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return box.right > innerWidth || box.bottom > innerHeight || !node.contains(top);
}).map(node => node.outerHTML.slice(0, 90))"""


@contextmanager
def course_page(html):
    """The address of a page on another origin."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f"<!doctype html>{html}".encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{host.server_port}/"
        host.shutdown()


def query(url):
    return dict(parse_qsl(urlsplit(url).query))


def check_fit(frame):
    for width, height in ((360, 480), (700, 480), (1200, 700)):
        size = f"width:{width}px;height:{height}px;border:0"
        frame.frame_element().evaluate("(node, size) => (node.style = size)", size)
        frame.wait_for_function(f"innerWidth === {width} && ({MISFITS})().length === 0")
        assert frame.locator(".cmeans-player").bounding_box()["height"] == height


def test_two_frames_on_another_site_stay_embedded_and_leave_its_page_alone(visitor, server):
    tab = visitor(server.url).open("/?data=gaussians-3d&step=1")
    tab.unfold("Share")
    tab.page.get_by_role("button", name="Copy embed code").click()
    snippet = tab.page.get_by_label("HTML that embeds the player").input_value()
    lesson = f'<iframe src="{tab.url}/lessons?lesson=4&embed=true" width=900 height=600></iframe>'
    tab.context.add_init_script(NO_STORAGE)
    # Only the top edge of the second frame is in sight.
    page, lesson = tab.page, f'<p style="position:absolute;top:735px">{lesson}'
    with course_page(f"<input autofocus>{snippet}{lesson}") as url:
        page.goto(url)
        watch, slides = (one.content_frame() for one in page.query_selector_all("iframe"))
        player, slide = (frame.locator(".cmeans-player") for frame in (watch, slides))
        expect(player).to_have_attribute("data-step", "1")
        expect(slide).to_have_attribute("data-slide", str(PLACES.index(Place(4, 1))))
        expect(slide.get_by_role("combobox")).to_be_visible()
        assert page.evaluate("[scrollY, document.activeElement.tagName]") == [0, "INPUT"]
        entries = page.evaluate("history.length")

        player.locator(".cm-scene").hover()
        top = page.evaluate("scrollY")
        page.mouse.wheel(0, 40)
        page.wait_for_function(f"scrollY > {top}")
        player.locator('[data-action="more"]').click()
        watch.wait_for_url(re.compile("k=5"))
        player.get_by_role("button", name="New start").click()
        watch.wait_for_url(re.compile("seed=1"))
        with watch.expect_navigation():
            watch.evaluate("location.reload()")
        player.locator('[data-action="forward"]').click()
        expect(player).to_have_attribute("data-step", "1")
        watch.wait_for_url(re.compile("step=1"))
        assert float(player.get_attribute("data-jc")) == pytest.approx(
            cmeans.fit(cmeans.example("gaussians-3d"), 5, seed=1)[1].jc
        )
        check_fit(watch)
        way_out = watch.get_by_role("link")
        way_out.focus()
        whole = query(way_out.get_attribute("href"))
        assert {**whole, "embed": "true"} == query(watch.url) != whole

        slides.frame_element().scroll_into_view_if_needed()
        slide.locator('[data-action="next"]').click()
        center = slide.locator(".cm-grip").first
        expect(slide).to_have_attribute("data-slide", str(PLACES.index(Place(4, 2))))
        box = center.bounding_box()
        tab.drag(
            (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), (box["x"] + 50, box["y"])
        )
        slides.wait_for_url(re.compile("placed="))
        assert query(slides.url)["embed"] == "true"
        check_fit(slides)
        assert page.evaluate("history.length") == entries


def test_a_small_frame_shows_all_of_a_slide_page_by_page(visitor):
    tab = visitor(viewport={"width": 360, "height": 480}).open("/lessons?lesson=8&embed=true")
    forward = tab.player.locator('[data-action="forward"]')
    for part in (".cm-intro", '[data-choice="2"]', ".cm-why", ".cm-point", ".cmeans-chart"):
        if part == ".cm-why":
            tab.player.locator('[data-choice="2"]').click()
            tab.wait_for_step(tab.steps - 1)
        elif part != ".cm-intro" and tab.player.locator(part).bounding_box()["x"] > 340:
            expect(forward).to_have_text("Read on")
            forward.click()
        expect(tab.player.locator(part)).to_be_in_viewport(ratio=0.99)
    expect(forward).to_have_text("Next question")
    tab.open("/compare?embed=true").page.wait_for_function(f"({MISFITS})().length === 0")
    tab.open("/?data=upload&embed=true", player=False)
    expect(tab.page.get_by_text("cannot be loaded in a frame")).to_be_visible()


def test_the_lessons_file_teaches_with_no_network_and_keeps_its_place(visitor, tmp_path):
    path, t = tmp_path / "lessons.html", words("zh")
    app = visitor().open("/lessons?lang=zh")
    app.unfold(t("share.title"))
    app.page.get_by_role("radio", name=t("export.offer.lessons.label")).click()
    app.download(t("export.ui.download")).save_as(path)
    tab = visitor(offline=True)
    tab.page.goto(f"{path.as_uri()}#lesson=99&step=x")
    expect(tab.player).to_have_attribute("data-slide", "0")
    tab.page.goto(f"{path.as_uri()}#lesson=4")
    expect(tab.player.locator("h2")).to_have_text(t("lessons.bad_start.heading"))
    tab.player.locator('[data-action="next"]').click()
    expect(tab.player.locator("h2")).to_have_text(t("lessons.broken_for_you.heading"))
    with tab.page.expect_download() as saved:
        tab.action("png").click()
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")
    tab.page.goto(f"{path.as_uri()}#lesson=9&part=4&step=99")
    tab.action("remedy").click()
    expect(tab.player.locator("h2")).to_have_text(t("lessons.waves.heading"))
    tab.player.get_by_role("combobox").select_option(index=11)
    expect(tab.player.get_by_role("img", name=t("photo.ui.original"))).to_be_visible()
    tab.player.get_by_role("combobox").select_option(index=1)
    expect(tab.player).to_have_attribute("data-slide", str(PLACES.index(Place(1, 1))))
    tab.press("PageDown", 1)
    tab.page.wait_for_url(re.compile(r"html#lesson=1&part=1&step=1$"))
    tab.page.reload()
    tab.wait_for_step(1)
    expect(tab.player.locator('[data-state="right"]')).to_be_visible()
    tab.action("present").click()
    tab.page.keyboard.press("PageDown")
    expect(tab.player).to_have_attribute("data-slide", str(PLACES.index(Place(1, 2))))
    expect(tab.player).to_have_class(re.compile("presenting"))


def test_a_class_set_prints_a_sheet_to_a_page_and_its_links_withhold_the_solution(tab):
    page = tab.open("/exercises?ex_method=transfer", player=False).page
    tab.unfold("a class set")
    tab.choose("Work on each sheet", "42 ρ values: 8 samples, 3 clusters, 2 moves")
    page.get_by_label("Students").fill("3")
    sheets = tab.download("Sheets to print").path().read_text("utf-8")
    key = tab.download("Answer key").path().read_text("utf-8")
    page.goto("about:blank")
    page.set_content(key)
    solutions = page.locator("a").evaluate_all("all => all.map(link => link.href)")
    page.set_content(sheets)
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 3
    links = page.locator("a").all_inner_texts()
    assert links == [f"{link}&ex_solution=no" for link in solutions]
    table = page.locator("tbody").first.locator("tr").all_inner_texts()

    student = Student(tab, links[0].removeprefix(tab.url))
    for row in table:
        expect(student.form).to_contain_text("{}({}, {})".format(*row.split()))
    student.option("sample", -1).click()
    student.check("wrong")
    expect(student.feedback).to_have_text(words("en")("exercises.mark.withheld"))
    expect(page.get_by_text(re.compile("Show the solution|For lecturers"))).to_have_count(0)
