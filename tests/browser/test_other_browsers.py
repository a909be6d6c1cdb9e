"""Browsers that are old, lack WebGL or live inside another app, played by Chromium."""

from itertools import pairwise

import numpy as np
import pytest
from playwright.sync_api import expect

import cmeans
from cmeans.experiment import Query, from_query
from cmeans.text import words
from cmeans.view.export.offline import offline_page
from cmeans.view.player.spec import ShownRun, player
from cmeans.view.projection import project
from tests.browser.driver import PHONE

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148"
ANDROID = "Mozilla/5.0 (Linux; Android 14; wv) AppleWebKit/537.36 Chrome/130.0 Mobile Safari/537.36"
WECHAT = f"{IPHONE} MicroMessenger/8.0.60(0x18003c2f) NetType/WIFI Language/zh_CN"
IN_APPS = [
    WECHAT,
    f"{ANDROID} MQQBrowser/6.2 V1_AND_SQ_9.1.0 QQ/9.1.0.20695 NetType/WIFI",
    f"{ANDROID} AliApp(DingTalk/7.6.0) com.alibaba.android.rimet",
    f"{IPHONE} [FBAN/FBIOS;FBAV/480.0]",
]
ON_THEIR_OWN = [
    f"{IPHONE} Version/18.5 Safari/604.1",
    f"{ANDROID} MQQBrowser/15.5",
    f"{ANDROID} VivoBrowser/22.0",
]
PRETEND = "text => Object.defineProperty(navigator, 'userAgent', {value: text, configurable: true})"


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    """The address of an offline copy."""
    experiment, t = from_query(Query({"data": "twenty-points"})), words("en")
    dataset = experiment.source.load()
    runs = [ShownRun(experiment, cmeans.fit(dataset.X, experiment.k))]
    path = tmp_path_factory.mktemp("offline") / "run.html"
    spec = player(dataset, project(dataset), runs, t)
    path.write_bytes(offline_page(spec, "Twenty points", {}, t))
    return path.as_uri()


def test_only_the_browsers_inside_apps_get_the_hint_about_saving(tab, copy):
    tab.page.goto(copy)
    tab.wait_for_step(0)
    expect(tab.page.locator("#too-old, .cm-in-app")).to_have_count(0)
    for pair in zip(IN_APPS, [*ON_THEIR_OWN, ANDROID], strict=True):
        for agent, count in zip(pair, (1, 0), strict=True):
            tab.page.evaluate(PRETEND, agent)
            tab.action("lines").click()  # draws the toolbar again
            expect(tab.player.locator(".cm-menu .cm-in-app")).to_have_count(count)


def test_in_wechat_the_hint_is_beside_all_that_saves_in_the_browser(visitor):
    tab = visitor(user_agent=WECHAT).open()
    hints = tab.page.get_by_text("Open in browser").filter(visible=True)
    expect(hints).to_have_count(0)
    tab.unfold("Share and export")
    expect(tab.page.locator(".cmeans-export").get_by_text("Open in browser")).to_be_visible()
    tab.go_to("Exercises")
    expect(tab.page.locator(".cmeans-answers").get_by_text("Before you start")).to_be_visible()


@pytest.mark.parametrize(
    ("options", "aging"),
    [({}, "delete window.DecompressionStream"), ({"java_script_enabled": False}, "")],
    ids=["old", "preview"],
)
def test_an_offline_copy_says_which_browsers_it_needs(visitor, copy, options, aging):
    tab = visitor(offline=True, **options)
    tab.context.add_init_script(aging)
    tab.page.goto(copy)
    expect(tab.page.locator("#too-old")).to_contain_text("Safari 16.4, Chrome 111")
    expect(tab.player).to_have_count(0)


def test_an_offline_copy_follows_the_dark_theme(visitor, copy):
    tab = visitor(color_scheme="dark")
    tab.page.goto(copy)
    expect(tab.player).to_have_attribute("data-theme", "dark")
    expect(tab.page.locator("body")).to_have_css("background-color", "rgb(17, 20, 27)")


NO_WEBGL = """
const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind.includes("webgl") ? null : getContext.call(this, kind, ...rest);
};"""
MIDDLES = """all => all.map(node => node.getBoundingClientRect())
    .map(box => [box.x + box.width / 2, box.y + box.height / 2])"""


def test_without_webgl_3d_is_drawn_flat_and_turns_with_its_centers(visitor, server):
    tab = visitor(server.url)  # not a shared tab, since it is changed for good
    tab.context.add_init_script(NO_WEBGL)
    tab.open("/?dim=3")
    expect(tab.player).to_contain_text("no WebGL")
    samples, centers = (
        tab.player.locator(".cm-samples .points .point"),
        tab.player.locator(".cm-center"),
    )
    expect(samples).to_have_count(150)
    before = np.array(samples.evaluate_all(MIDDLES))
    tab.drag(before.mean(axis=0), before.mean(axis=0) + np.array([90, 0]))
    tab.page.wait_for_function("location.search.includes('camera')")
    after = np.array(samples.evaluate_all(MIDDLES))
    assert np.abs(after - before).max() > 20
    assert centers.count() == 3
    for center in centers.evaluate_all(MIDDLES):  # at the start, each lies on a sample
        assert np.hypot(*(after - center).T).min() < 1


# A click on a link makes the player write its position, here as soon as it has last done so.
WRITE_OFTEN = """async () => {
    const link = document.body.appendChild(document.createElement("a"));
    const times = [];
    history.replaceState(history.state, "", "?");
    while (times.length < 6)
        await new Promise((done) => {
            history.replaceState = () => done(times.push(performance.now()));
            link.click();
        });
    delete history.replaceState;
    return times;
}"""


def test_the_address_changes_less_often_than_safari_forbids(tab):
    tab.open("/?data=five-points&step=1").rest()
    times = tab.page.evaluate(WRITE_OFTEN)
    assert min(later - earlier for earlier, later in pairwise(times)) > 10_000 / 100


@pytest.mark.parametrize("device", [{}, PHONE], ids=["laptop", "phone"])
def test_a_page_with_no_sidebar_keeps_no_empty_one(visitor, device):
    tab = visitor(**device).open()
    opener = tab.page.get_by_role("button", name="Data and algorithm")
    sign = opener if device else tab.page.get_by_test_id("stSidebar")
    tab.go_to("Exercises")
    expect(tab.page.locator(".cmeans-answers")).to_be_visible()
    expect(sign).to_be_hidden()
    tab.page.go_back()
    expect(sign).to_be_visible()
