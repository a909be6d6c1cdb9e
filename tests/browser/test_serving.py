"""What a browser is sent, by the `cmeans` command and by plain `streamlit run`."""

import asyncio
import gzip
import http.client
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.static_files import fetch_static_files
from cmeans.ui.serving import frontend
from cmeans.ui.shell import PAGES
from tests.browser.driver import ROOT, serve
from tests.browser.wire import counted

FETCHED = "performance.getEntriesByType('resource').map(file => [file.name, file.encodedBodySize])"
TOO_OLD = "This browser is too old"


def get(server, path, encoding):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc)
    connection.request("GET", path, headers={"Accept-Encoding": encoding})
    with connection.getresponse() as answer:
        return answer.headers, answer.read()


def fonts(tab):
    files = (name.rpartition("/")[2] for name, _ in tab.page.evaluate(FETCHED))
    return [name.partition(".")[0] for name in files if name.endswith(".woff2")]


def test_a_first_visit_is_small_and_asks_for_all_at_once_and_a_second_is_tiny(visitor, server):
    with counted(server.url) as wire:
        tab = visitor(wire.url).open()
        tab.rest()
        assert 1_000_000 < wire.take() < 2_400_000
        expect(tab.page.get_by_role("alert")).to_have_count(0)
        sizes = {urlsplit(name).path: size for name, size in tab.page.evaluate(FETCHED)}
        index = get(server, "/", "identity")[1].decode()
        announced = set(re.findall(r'"\.(/static/js/[^"]+)"', index))
        assert {path for path in sizes if ".js" in path} == announced
        tab.emptied().open().rest()
        assert wire.take() < 60_000
    # The class benchmark's visitors fetch the same. Playwright has this thread's event loop.
    with ThreadPoolExecutor(1) as thread:
        fetching = thread.submit(asyncio.run, fetch_static_files(server.url, list(sizes)))
    assert fetching.result() == sum(sizes.values())


def test_files_are_the_same_with_and_without_gzip_and_only_the_page_may_change(server):
    path = frontend.first_paths()[0]
    headers, packed = get(server, f"/{path}", "br, gzip;q=0.5")
    assert headers["Content-Encoding"] == "gzip"
    assert "immutable" in headers["Cache-Control"]
    assert gzip.decompress(packed) == (frontend.FOLDER / path).read_bytes()
    for refusal in ("identity", "gzip;q=0, br"):
        headers, plain = get(server, f"/{path}", refusal)
        assert (headers["Content-Encoding"], plain) == (None, gzip.decompress(packed))
    for page in ["", *list(PAGES)[1:]]:
        headers, body = get(server, f"/{page}?k=3", "identity")
        assert headers["Cache-Control"] == "no-cache"
        assert frontend.player_path().encode() in body


def test_no_page_needs_the_icon_font_and_another_icon_would_get_it(visitor, server):
    tab = visitor(server.url).open()
    tab.unfold("Adjust the data")
    expect(tab.page.get_by_test_id("stPopoverButton")).to_be_visible()
    tab.choose_data("upload")
    expect(tab.page.get_by_test_id("stFileUploaderDropzone")).to_be_visible()
    tab.choose_data("blobs")
    for page in ("Many starts", "Compare", "Choose k", "Exercises", "Lessons"):
        tab.go_to(page)
        expect(tab.page).to_have_title(re.compile(f"^{page}"))
        tab.settle()
    assert fonts(tab) == ["SourceSansVF-Upright"]
    tab.page.evaluate("""document.fonts.load('1em "Material Symbols Rounded"', "search")""")
    assert "MaterialSymbols-Rounded" in fonts(tab)


def test_a_browser_that_ignores_the_hints_still_gets_its_picture(visitor):
    tab = visitor(color_scheme="light")
    tab.context.add_init_script(
        "Object.defineProperty(HTMLLinkElement.prototype, 'rel', {set() {}})"
    )
    assert tab.open().step == 0


@pytest.mark.parametrize(
    ("locale", "link", "lacking", "told"),
    [
        ("en-US", "/", "delete Array.prototype.toSorted", TOO_OLD),
        ("zh-CN", "/lessons", "delete window.DecompressionStream", "浏览器版本太旧"),
        ("zh-CN", "/?k=3&lang=en", "CSS.supports = what => !what.includes(':has')", TOO_OLD),
        ("en-US", "/starts?lang=zh", "delete window.CSS", "浏览器版本太旧"),
    ],
)
def test_an_old_browser_is_told_so_where_streamlit_cannot_start(
    visitor, locale, link, lacking, told
):
    tab = visitor(locale=locale, color_scheme="light")
    tab.context.add_init_script(lacking)
    tab.page.route("**/static/js/*", lambda route: route.abort())
    tab.page.goto(tab.url + link)
    note = tab.page.get_by_role("alert")
    expect(note).to_contain_text(told)
    expect(note).to_contain_text("Safari 17")
    note.get_by_role("button").click()
    expect(note).to_have_count(0)


def test_a_browser_without_the_iterator_helpers_gets_its_picture(visitor):
    """Such as Safari 17 to 18.3, on which Streamlit alone leaves the page blank."""
    tab = visitor(color_scheme="light")
    tab.context.add_init_script("""
        for (const name of Object.getOwnPropertyNames(Iterator.prototype))
            delete Iterator.prototype[name];
        delete window.Iterator;
        delete Promise.withResolvers;""")
    tab.open().go_to("Many starts")
    expect(tab.page.locator(".cmeans-gallery")).to_be_visible()
    expect(tab.page.get_by_text(TOO_OLD)).to_have_count(0)


def test_plain_streamlit_serves_every_page_and_follows_a_push(visitor, tmp_path):
    for name in ("cmeans", "pages", ".streamlit"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "app.py", tmp_path)

    def append(name, code):
        with (tmp_path / name).open("a", encoding="utf-8") as file:
            file.write(f"\n{code}\n")

    command = [sys.executable, "-m", "streamlit", "run", "app.py"]
    with serve(command=command, cwd=tmp_path) as server:
        tab = visitor(server.url)
        tab.context.add_init_script("delete window.OffscreenCanvas")
        tab.open("/?data=twenty-points")
        tab.page.get_by_role("alert").filter(has_text=TOO_OLD).get_by_role("button").click()
        for page, picture in [
            ("Many starts", ".cmeans-gallery"),
            ("Compare", ".cmeans-player[data-step]"),
            ("Choose k", ".js-plotly-plot"),
            ("Exercises", ".cmeans-answers"),
        ]:
            tab.go_to(page)
            expect(tab.page).to_have_title(re.compile(f"^{page}"))
            tab.rest()
            expect(tab.page.locator(picture).first).to_be_visible()

        append("cmeans/ui/shell.py", "NEWS = 'Pushed today'")
        append("cmeans/view/web/main.js", "window.pushed = true;")
        append("pages/lessons.py", "import streamlit as st\nst.text(shell.NEWS)")
        tab.go_to("Lessons")  # for the first time, and before the server has noticed
        expect(tab.page.get_by_text("Pushed today")).to_be_visible()
        tab.page.wait_for_function("window.pushed")
        expect(tab.page.locator(".cm-lesson")).to_be_visible()
        assert "Traceback" not in server.log()
