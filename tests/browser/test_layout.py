"""Every page at every size: no control is clipped or covered, and axe-core finds no fault."""

import os
import shutil

import pytest
from playwright.sync_api import expect

from cmeans.text import words
from cmeans.ui.shell import PAGES
from tests.browser.driver import PHONE
from tests.browser.layout import fetch_axe, hidden_controls, out_of_sight, serious_faults

SIZES = {
    "mouse": [(1366, 657), (1024, 768), (1920, 1080)],
    "touch": [(390, 660), (360, 640), (820, 1180)],
}
# A run that ends with the longest verdict and its button.
STUCK = "data=grid&seed=3&then=transfer&step=999"
PLAYER = (".cm-scene", ".cm-k", "[data-action=restart]", ".cm-steps", ".cm-story .cm-caption")
UNTIL_STILL = """async () => {
    const frame = () => new Promise(requestAnimationFrame);
    const isSliding = (one) => one instanceof CSSTransition;
    for (let still = 0; still < 5; await frame())
        still = document.getAnimations().some(isSliding) ? 0 : still + 1;
}"""
BESIDE = (".cm-curve", ".cm-track", ".cm-verdict", ".cm-verdict .cm-button")


@pytest.fixture(scope="session")
def axe(pytestconfig, worker_id):
    if not shutil.which("npm") and not os.environ.get("CMEANS_ALL_BROWSERS"):
        return None
    return fetch_axe(pytestconfig.cache.mkdir(f"axe-{worker_id}"))


def resize(tab, width, height):
    tab.page.set_viewport_size({"width": width, "height": height})
    tab.page.evaluate(UNTIL_STILL)


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("device", SIZES)
def test_every_control_of_every_page_can_be_seen_and_reached(visitor, axe, device, lang):
    """English is tried in the light theme and Chinese in the dark one."""
    options = PHONE if device == "touch" else {}
    tab = visitor(**options, **({"color_scheme": "dark"} if lang == "zh" else {}))
    tab.open(f"/?{STUCK}&lang={lang}")
    faults, sizes = [], list(SIZES[device])
    for name in PAGES:
        tab.go_to(words(lang)(f"shell.page.{name}"))
        tab.rest()
        expect(tab.page.get_by_role("progressbar")).to_have_count(0)
        for size in sizes:
            resize(tab, *size)
            faults += [f"{name} at {size}: {fault}" for fault in hidden_controls(tab)]
        faults += [f"{name}: {fault}" for fault in (serious_faults(tab, axe) if axe else ())]
        sizes.reverse()  # which spares a change of size
    assert not faults, "\n".join(faults)
    if not axe:
        pytest.skip("axe-core needs npm")


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_watch_needs_no_scrolling_and_its_menu_and_tools_fit(visitor, lang):
    tab = visitor().open(f"/?{STUCK}&lang={lang}")
    expect(tab.player.locator(".cm-verdict .cm-button")).to_be_visible()
    for size in SIZES["mouse"]:
        resize(tab, *size)
        assert out_of_sight(tab, *PLAYER, *BESIDE) == [], size
    resize(tab, 1366, 768)
    phone = visitor(**PHONE).open(f"/?step=3&lang={lang}")
    for size in SIZES["touch"]:
        resize(phone, *size)
        assert out_of_sight(phone, ".cm-headline", *PLAYER) == [], size
        phone.action("edit")
        assert hidden_controls(phone, ".cm-menu") == [], size
        phone.action("edit").tap()
        expect(phone.action("done")).to_be_visible()
        assert hidden_controls(phone, ".cmeans-player") == [], size
        phone.action("done").tap()
    for size in [(844, 390), (667, 375), (800, 500)]:
        resize(phone, *size)
        assert out_of_sight(phone, ".cm-headline", *PLAYER[:4]) == [], size
    phone.open(f"/?{STUCK}&lang={lang}")
    expect(phone.player.locator(".cm-verdict .cm-cure")).to_be_visible()
    assert out_of_sight(phone, ".cm-verdict", ".cm-verdict .cm-cure") == []
    resize(phone, 390, 660)
    assert out_of_sight(phone, ".cm-scene", ".cm-steps .cm-cure", ".cm-verdict") == []
    targets = phone.player.locator(
        ".cm-transport button:visible, .cm-toolbar > button:visible"
    ).all()
    assert min(min(b.bounding_box()["width"], b.bounding_box()["height"]) for b in targets) >= 44


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_presenter_mode_hides_nothing(visitor, lang):
    tab = visitor(viewport={"width": 1280, "height": 720})
    for path in (f"/?{STUCK}", "/compare?algorithm=transfer&step=4", "/lessons?lesson=5"):
        tab.open(f"{path}&lang={lang}").rest()
        tab.action("present").click()
        expect(tab.page.locator(".cm-presenting")).to_be_visible()
        tab.page.evaluate(UNTIL_STILL)
        assert hidden_controls(tab, ".cm-presenting") == [], path
        assert out_of_sight(tab, *(PLAYER + BESIDE if "grid" in path else [".cm-steps"])) == []
        assert tab.player.locator(".cm-scene").first.bounding_box()["height"] > 300, path
        spills = "all => all.filter(n => n.scrollWidth > n.clientWidth + 1 "
        spills += "|| n.scrollHeight > n.clientHeight + 1).map(n => n.innerText)"
        assert tab.player.locator(".cm-caption").evaluate_all(spills) == [], path


def test_the_check_finds_a_control_that_is_clipped_cut_or_covered(tab):
    tab.page.set_content("""
        <style>* { white-space: nowrap }</style><button>fine</button>
        <div style="width: 50px; overflow: auto">past its edge <button>far</button></div>
        <div><button style="width: 30px; overflow: hidden">a long name</button></div>
        <div><button>under</button></div><p style="position: relative; margin-top: -24px">over</p>
    """)
    found = [fault.split(",")[0] for fault in hidden_controls(tab)]
    assert found == ["clipped: far", "cut: a long name", "covered: under"]
