"""A seeded random walk through the app, which checks the screen whenever it has settled.

For a long one: ``python3 lab.py walk SEED ACTIONS [phone]``.
"""

import random
import re
import sys
from collections import Counter
from contextlib import suppress

import numpy as np
from playwright.sync_api import Error, sync_playwright

from cmeans.engine import ALGORITHMS
from cmeans.experiment.comparison import is_like_k_means
from tests.browser.driver import LAPTOP, PHONE, THRIFTY, Tab, launch, serve
from tests.browser.screen import WITH_DATA, WITH_RUN_PANEL, Screen, Table, until_true, without

HURRIED = 0.3  # the share of actions that do not wait for the page
CLICK_MS = 2_500
SIDEBAR, MAIN = '[data-testid="stSidebar"]', '[data-testid="stMain"]'
# The controls of a table change which samples there are, so they have actions of their own.
OF_TABLES = '[class*="st-key-upload-"] *, [class*="st-key-back-to-"] *'
# These would make each later action take seconds, and find nothing new.
HEAVY = re.compile(r"^(\d+,\d{3}|200 × 200)$")
TYPED = {"tol": ["0.01", "0.5", ""], "max_std": ["1.5", ""], "min_distance": ["2", ""]}
TYPED |= {"min_samples": ["1", "4", "500", ""]}
UNLIKE_K_MEANS = [name for name, row in ALGORITHMS.items() if not is_like_k_means(row)]
PICTURED = ("photo", "digits")


def grade_sheet(pick):
    """As a school exports it, with a title, ids and a row of totals."""
    rng = np.random.default_rng(pick.randrange(2**32))
    n, d = pick.randint(12, 40), pick.randint(2, 4)
    X = (rng.choice([45, 65, 85], (n, 1)) + rng.integers(-9, 10, (n, d))).astype(float)
    rows = [["Final marks"], ["ID", "Name", *["Reading", "Math", "Science", "Art"][:d]]]
    rows += [[f"S{100 + i}", f"Student {i}", *map(int, row)] for i, row in enumerate(X)]
    rows += [["Total", "", *map(int, X.sum(axis=0))]]
    text = "\n".join(",".join(map(str, row)) for row in rows)
    return Table(f"marks{pick.randrange(10**6)}.csv", text, X)


class Walk:
    def __init__(self, tab, seed):
        self.tab, self.page, self.pick = tab, tab.page, random.Random(seed)
        self.is_phone = tab.page.viewport_size["width"] < 700
        self.log, self.missed, self.checks = [], [], 0
        self.tables = []  # the one in use first
        self.points = None  # the visitor's own, where the walk knows them
        self.long_points = {}
        self.screen = None  # while the page is known to have settled

    def go(self, count):
        self.tab.open()
        self.settle()
        weights = {
            self.change_page: 12, self.back: 6, self.forward: 3, self.reload: 2,
            self.choose_data: 6, self.menu: 5, self.option: 4, self.stepper: 7, self.slider: 6,
            self.type_in: 5, self.press: 8, self.fold: 9, self.step: 6, self.use_player: 7,
            self.drag: 5, self.draw: 9, self.upload: 3, self.edit_table: 3, self.card: 4,
            self.own_menu: 8, self.picture: 6, self.language: 2, self.new_start: 4,
            self.algorithm: 7, self.pictured: 2, self.reach: 8,
        }  # fmt: skip
        while len(self.log) < count:
            [action] = self.pick.choices(list(weights), list(weights.values()))
            hurried = self.pick.random() < HURRIED
            try:
                done = action()
            except Error as error:  # what it aimed at went away, or a menu covers it
                self.missed.append(f"{action.__name__}: {error.message}")
                assert len(self.missed) < 5 + len(self.log) / 5, self.missed[-3:]
                self.page.keyboard.press("Escape")
                self.screen = done = None
            if done is None:
                continue
            self.log.append(f"{action.__name__} {done}{' (hurried)' * hurried}")
            self.screen = None
            if not hurried:
                self.settle()
        self.settle()

    def settle(self, also=lambda screen: None):
        """Wait until the screen is true, or else fail with the path that led to it."""

        def look(tab):
            self.pause()
            self.note_long_points()
            return Screen(tab, self.long_points)

        try:
            screen = until_true(self.tab, next(iter(self.tables), None), also, look)
            assert not self.tab.problems, self.tab.problems
        except (AssertionError, Error) as error:
            path = "\n".join([f"{len(self.log)} actions, ending with:", *self.log[-15:]])
            raise AssertionError(f"{self.page.url}\n{path}\n{error!r}") from error
        self.screen, self.checks = screen, self.checks + 1
        if screen.experiment.source.points:
            self.points = screen.experiment.source.points
        return screen

    def settled(self):
        return self.screen or self.settle()

    def pause(self):
        """The address bar names a step only while the run stands still."""
        if self.page.locator(".cmeans-player[data-playing]").count():
            self.page.evaluate(
                "document.querySelector('[data-playing] [data-action=play]')?.click()"
            )
            self.tab.rest()

    def note_long_points(self):
        """Those too many for the address bar are taken from the plot when they first show."""
        found = re.search(r"[?&]points=(held-\w+)", self.page.url)
        if found and found[1] not in self.long_points:
            self.long_points[found[1]] = self.page.evaluate("window.lastPoints")

    def one(self, selector, where=None):
        """A visible match, at random. On a phone the sidebar is opened or closed for it."""
        where = where or self.pick.choice([SIDEBAR, SIDEBAR, MAIN])
        if self.is_phone:
            self.show_sidebar(where == SIDEBAR)
        usable = f':is({selector}):not({OF_TABLES}, [inert] *, :disabled, [data-stale="true"] *)'
        found = self.page.locator(f"{where} {usable}").filter(visible=True)
        count = found.count()
        return found.nth(self.pick.randrange(count)) if count else None

    def show_sidebar(self, wanted):
        self.tab.show_sidebar(wanted, timeout=CLICK_MS)

    def click(self, selector, where=None):
        if (target := self.one(selector, where)) is None:
            return None
        name = target.evaluate("n => n.ariaLabel || n.textContent", timeout=CLICK_MS)
        (target.tap if self.is_phone else target.click)(timeout=CLICK_MS)
        return name[:50]

    def change_page(self):
        if (link := self.one('[data-testid="stPageLink-NavLink"]', MAIN)) is None:
            return None
        href, was_settled = link.get_attribute("href", timeout=CLICK_MS), self.screen is not None
        (link.tap if self.is_phone else link.click)(timeout=CLICK_MS)
        done = self.doubt_points()

        def arrived(screen):
            assert screen.page == (href.partition("?")[0] or "watch"), href

        if was_settled and self.pick.random() < 0.5:
            self.settle(arrived)
        return done

    def doubt_points(self):
        """The action may bring up other points, which count as the visitor's once they are seen."""
        self.points = None
        return self.page.url.removeprefix(self.tab.url)[:40]

    def back(self):
        if not self.page.evaluate("navigation.canGoBack"):
            return None
        self.page.evaluate("history.back()")
        return self.doubt_points()

    def forward(self):
        if not self.page.evaluate("navigation.canGoForward"):
            return None
        self.page.evaluate("history.forward()")
        return self.doubt_points()

    def reload(self):
        self.settled()
        before = self.settle()  # a slow picture adds its view to the address a little later
        self.page.reload()

        def same(screen):
            assert (screen.page, screen.link) == (before.page, before.link), before.link

        self.settle(same)
        return ""

    def choose(self, box):
        self.tab.open_menu(box, timeout=CLICK_MS)
        options = self.page.locator('[role="option"]').filter(has_not_text=HEAVY)
        options.first.wait_for(timeout=CLICK_MS)
        option = options.nth(self.pick.randrange(options.count() or 1))
        name = option.inner_text(timeout=CLICK_MS)
        option.click(timeout=CLICK_MS)
        self.page.evaluate("document.activeElement.blur()")
        return name

    def choose_data(self, name=None):
        """The visitor's own data, which must be as it was left."""
        name = name or self.pick.choice(["points", "upload", "blobs"])
        before, points = self.settled(), self.points
        if before.page not in WITH_DATA:
            return None
        if before.experiment.source.name != name:
            self.tab.choose_data(name, timeout=CLICK_MS)

            def is_back(screen):
                assert screen.experiment.source.name == name
                assert name != "points" or points in (None, screen.experiment.source.points)

            self.settle(is_back)
        return name

    def menu(self):
        box = self.one('[role="combobox"]')
        return box and self.choose(box)

    def picture(self):
        """Any data set, or the button that shows the others."""
        if name := self.click(".cmeans-data :is(input, button)", SIDEBAR):
            self.doubt_points()
        return name

    def pictured(self):
        """Among all the pictures, these two would seldom be met."""
        return self.choose_data(self.pick.choice(PICTURED))

    def algorithm(self):
        """k and the start must outlast an algorithm that has no use for them."""
        before, name = self.settled(), self.pick.choice(UNLIKE_K_MEANS)
        if before.page not in WITH_RUN_PANEL:
            return None
        if (menu := self.one('select[name="algorithm"]', SIDEBAR)) is None:
            return None
        menu.select_option(name, timeout=CLICK_MS)

        def kept(screen):
            old, new = before.experiment, screen.experiment
            assert (new.algorithm, new.init, new.seed) == (name, old.init, old.seed)
            assert new.k == old.k or not old.needs_k_centers

        self.settle(kept)
        return name

    def language(self):
        return self.click(".cm-languages input", MAIN)

    def own_menu(self):
        """The algorithm, its main setting, the start, the speed, or the lesson."""
        if (menu := self.one("select")) is None:
            return None
        index = self.pick.randrange(menu.locator("option").count() or 1)
        menu.select_option(index=index, timeout=CLICK_MS)
        return self.doubt_points()

    def option(self):
        kinds = '[data-testid="stRadioOption"], [data-testid="stCheckbox"] label'
        return self.click(f'{kinds}, [data-testid="stButtonGroup"] [data-variant]')

    def stepper(self):
        """Several quick presses of + or − on k must all count."""
        before, way = self.screen, self.pick.choice(["Up", "Up", "Down"])
        if self.pick.random() < 0.3:
            return self.click(f'[data-testid="stNumberInputStep{way}"]')
        in_player = f'.cm-k [data-action="{"more" if way == "Up" else "fewer"}"]'
        of_other_runs = '[class*="st-key-k-B-"], [class*="st-key-k-C-"]'
        field = f'[class*="st-key-k-"]:not({of_other_runs})'
        on_page = f'{field} [data-testid="stNumberInputStep{way}"]'
        button = self.one(f"{in_player}, {on_page}", MAIN)
        if button is None or before is None:
            return None
        if before.experiment.k > 9 if way == "Up" else before.experiment.k == 1:
            return None
        count = self.pick.randint(1, 3 if way == "Up" else min(3, before.experiment.k - 1))
        for _ in range(count):
            button.click(timeout=CLICK_MS)

        def counted(screen):
            assert screen.experiment.k == before.experiment.k + (count if way == "Up" else -count)

        self.log.append(f"{count} presses of {way} on k = {before.experiment.k}")
        self.settle(counted)
        return ""

    def new_start(self):
        """Several quick presses must all count."""
        before, button = self.screen, self.one('[data-action="restart"]', MAIN)
        if button is None or before is None:
            return None
        count = self.pick.randint(1, 3)
        for _ in range(count):
            button.click(timeout=CLICK_MS)

        def counted(screen):
            assert screen.experiment.seed == before.experiment.seed + count

        self.log.append(f"{count} presses of New start at seed {before.experiment.seed}")
        self.settle(counted)
        return ""

    def reach(self):
        return self.click('.cm-k[data-setting="reach"] button:not([aria-disabled="true"])', MAIN)

    def slider(self):
        if (thumb := self.one('[data-testid="stSlider"] input')) is None:
            return None
        key = self.pick.choice(["ArrowLeft", "ArrowRight"])
        thumb.press(key, timeout=CLICK_MS)
        self.page.evaluate("document.activeElement.blur()")
        self.page.wait_for_timeout(250)  # a slider waits for further keys
        return key

    def type_in(self):
        name = self.pick.choice(list(TYPED))
        if (field := self.one(f'[class*="st-key-setting-{name}-"] input', SIDEBAR)) is None:
            return None
        text = self.pick.choice(TYPED[name])
        field.fill(text, timeout=CLICK_MS)
        self.page.evaluate("document.activeElement.blur()")
        return f"{name} = {text}"

    def press(self):
        if name := self.click('[data-testid="stButton"] button'):
            self.doubt_points()  # Compare's example brings points of its own
        return name

    def fold(self):
        return self.click('[data-testid="stExpander"] summary')

    def step(self):
        key = self.pick.choice(["ArrowRight", "ArrowRight", "ArrowLeft", "End", "Home"])
        self.page.evaluate("document.activeElement.blur()")
        self.page.keyboard.press(key)
        return key

    def use_player(self):
        usable = ':not([data-action="present"], [aria-disabled="true"])'
        buttons = f".cmeans-player :is(button, summary){usable}"
        if name := self.click(buttons, MAIN):
            self.doubt_points()
        return name

    def card(self):
        return self.click(".cmeans-gallery button", MAIN)

    def spot(self, plot):
        box = plot.bounding_box(timeout=CLICK_MS)
        if box is None:  # like any control that an earlier action has just taken away
            raise Error("The plot is gone")
        across, down = self.pick.uniform(0.25, 0.9), self.pick.uniform(0.2, 0.75)
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def plot(self):
        if (plot := self.one(".cm-scene", MAIN)) is not None:
            plot.evaluate("node => node.scrollIntoView({block: 'center'})", timeout=CLICK_MS)
        return plot

    def drag(self):
        """A center, or else a box to zoom into, or a 3D scene."""
        if (plot := self.plot()) is None:
            return None
        start, centers = self.spot(plot), plot.locator(".cm-center")
        if centers.count() and self.pick.random() < 0.75:
            center = centers.nth(self.pick.randrange(centers.count() or 1))
            if box := center.bounding_box(timeout=CLICK_MS):
                start = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.tab.drag(start, self.spot(plot))
        return self.doubt_points()

    def draw(self):
        """Points, a spray of them, or centers while those are being placed."""
        if (plot := self.plot()) is None:
            return None
        mode = self.tab.player.get_attribute("data-mode", timeout=CLICK_MS)
        if mode != "place":
            if mode != "edit":
                if not self.tab.player.locator('[data-action="edit"]').count():
                    return None
                self.tab.action("edit").click(timeout=CLICK_MS)
            tool = self.pick.choice(["add", "add", "spray", "remove"])
            self.tab.action(tool).click(timeout=CLICK_MS)
            mode = tool
        self.doubt_points()
        if mode == "spray":
            self.page.mouse.move(*self.spot(plot))
            self.page.mouse.down()
            for _ in range(self.pick.choice([2, 5, 45])):
                self.page.mouse.move(*self.spot(plot))
            self.page.mouse.up()
            self.settle()  # to see a long value while it is the last one sent
        else:
            for _ in range(self.pick.randint(1, 4)):
                self.page.mouse.click(*self.spot(plot))
            if "held-" in self.page.url:
                self.settle()
        return mode

    def upload(self):
        if self.choose_data("upload") is None:
            return None
        if self.tables:
            self.open_fold("another")
        table = grade_sheet(self.pick)
        self.tab.send(table.text, table.name)
        self.tables = [table, *self.tables[:3]]
        self.settle()
        return table.name

    def open_fold(self, name):
        self.show_sidebar(True)
        fold = self.page.locator(f'[class*="st-key-fold-{name}-"] details')
        if fold.get_attribute("open", timeout=CLICK_MS) is None:
            fold.locator("summary").first.click(timeout=CLICK_MS)

    def edit_table(self):
        """Leave out a column, or go back to the table before."""
        screen = self.settled()
        if not self.tables or screen.experiment.source.name != "upload" or screen.page != "watch":
            return None
        if self.is_phone:
            self.show_sidebar(False)
        if len(self.tables) > 1 and self.pick.random() < 0.5:
            self.page.locator(f'{MAIN} [class*="st-key-back-to-"] button').click(timeout=CLICK_MS)
            self.tables[:2] = self.tables[1::-1]
        else:
            fold = self.page.locator('[class*="st-key-fold-table-"] details')
            if fold.get_attribute("open", timeout=CLICK_MS) is None:
                fold.locator("summary").first.click(timeout=CLICK_MS)
                self.settled()
            chips = self.page.locator('[class*="st-key-upload-features"] [data-tag] button')
            if (count := chips.count()) < 3:
                return None
            column = self.pick.randrange(count)
            chips.nth(column).click(timeout=CLICK_MS)
            self.tables[0] = without(self.tables[0], column)
            self.page.evaluate("document.activeElement.blur()")
        self.settle()
        return self.tables[0].name


# What the player last drew, as the server would hear it.
NOTE_POINTS = """{
    const stringify = JSON.stringify;
    JSON.stringify = (value, ...rest) => {
        const points = value?.events?.points?.[1].points;
        if (points) window.lastPoints = points.map((p) => p.map((x) => +x.toPrecision(15)));
        return stringify(value, ...rest);
    };
}"""


def walk(tab, seed, count):
    tab.context.add_init_script(NOTE_POINTS)
    walker = Walk(tab, seed)
    walker.go(count)
    return walker


def main(seed, count, device=""):
    with serve() as server, sync_playwright() as playwright:
        lag_ms = int(seed) % 3 * 60
        tab = Tab(
            launch(playwright, THRIFTY), server.url, lag_ms=lag_ms, **(PHONE if device else LAPTOP)
        )
        try:
            walker = walk(tab, int(seed), int(count))
            assert "Traceback" not in server.log()
        except BaseException:
            with suppress(Error):
                tab.page.screenshot(path=f"walk-{seed}.png")
            print(server.log()[-3000:])
            raise
        print(*(miss[:300] for miss in walker.missed), sep="\n")
        print(Counter(entry.split()[0] for entry in walker.log))
        print(f"{count} actions and {walker.checks} checks found nothing.")


if __name__ == "__main__":
    main(*sys.argv[1:])
