"""What a page shows, and whether its controls, its address and its picture name the same run."""

import math
import re
import time
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from playwright.sync_api import Error

import cmeans
from cmeans.data.dataset import Dataset
from cmeans.data.examples import as_points
from cmeans.data.sampling import sampled
from cmeans.data.scaling import rescale
from cmeans.experiment import Query, comparison, from_query
from cmeans.experiment.params import spell
from cmeans.text import words
from cmeans.view.lessons import PLACES, Place
from cmeans.view.player.spec import player_id
from cmeans.view.sidebar.choices import main_choices
from tests.browser.driver import PATIENCE_MS

# Controls are known by the class that Streamlit makes of their key, less its random ending.
LOOK = """() => {
    const all = (selector, root = document) => [...root.querySelectorAll(selector)];
    const controls = {};
    for (const node of all('[data-testid=stElementContainer][class*="st-key-"]')) {
        const name = node.className.match(/st-key-(\\S+)-[0-9a-f]{8}(\\s|$)/)?.[1];
        const input = node.querySelector("input");
        const chosen = all('[data-selected=true]:is(label, button)', node);
        if (!name) continue;
        if (node.querySelector("[data-testid=stRadio], [data-testid=stButtonGroup]"))
            controls[name] = chosen.map((one) => one.textContent).join("|");
        else if (node.querySelector("[data-testid=stSlider]"))
            controls[name] = node.querySelector("[data-testid=stSliderThumbValue]").textContent;
        else if (input) controls[name] = input.type === "checkbox" ? input.checked : input.value;
    }
    for (const radio of all(".cm-languages :checked")) controls.lang = radio.value;
    for (const menu of all(".cmeans-menus select")) controls[menu.name] = menu.value;
    for (const dial of all(".cm-restart:not([hidden]) .cm-k"))
        controls[dial.dataset.setting] = dial.querySelector("input").value;
    const pictures = document.querySelector(".cmeans-data");
    // The chosen data is marked where it can be seen, and named.
    const marked = all(".cmeans-data :checked").filter((radio) => !radio.closest("[hidden]"));
    controls.data = marked.map((radio) => radio.value).join("|");
    controls["data-name"] = pictures?.querySelector(":scope > b").textContent;
    const player = document.querySelector(".cmeans-player");
    const plot = all(".cm-samples").at(-1);
    return {
        url: location.href,
        controls,
        player: player && { ...player.dataset },
        drawn: plot?.data?.reduce((count, { name, x }) => count + (name ? x.length : 0), 0),
        alerts: all("[data-testid=stAlert], [data-testid=stException]").map((n) => n.innerText),
        errors: all("[data-testid=stAlertContentError]").map((node) => node.innerText),
        crashed: all("[data-testid=stException]").length > 0,
        sidebar: document.querySelector("[data-testid=stSidebar]")?.textContent ?? "",
        invited: all(".st-key-cm-invitation").length > 0,
        nothing_to_restart: all(".cm-no-start").length > 0,
        offers_sample: all(".st-key-sample button").length > 0,
        gallery: all(".cmeans-gallery button").length,
    };
}"""
WITH_RUN_PANEL = ("watch", "compare", "starts")
WITH_DATA = (*WITH_RUN_PANEL, "choose_k")


@dataclass
class Table:
    """A file that the visitor gave, and the samples that it should make."""

    name: str
    text: str
    X: np.ndarray


class Screen:
    def __init__(self, tab, long_points=None):
        """`long_points` are those that the address bar names as ``held-…``, by that name."""
        self.seen = tab.page.evaluate(LOOK)
        address = urlsplit(self.seen["url"].removeprefix(tab.url))
        self.page = address.path.strip("/") or "watch"
        self.link = dict(parse_qsl(address.query, keep_blank_values=True))
        held = (long_points or {}).get(self.link.get("points"))
        self.query = Query(self.link | ({"points": spell(as_points(held))} if held else {}))
        self.experiment = from_query(self.query)
        self.t = words(self.link.get("lang", "en"))

    def check(self, table=None):
        """Raises AssertionError unless all on screen is true. `table` is the one in use."""
        seen, t = self.seen, self.t
        assert not seen["crashed"], seen["alerts"]
        assert not self.query.problems, self.query.problems
        for key in ("shell.failed", "link.too_large", "link.bad_value", "link.above"):
            ending = re.split(r"[{}]", t._entries[key])[-1][:20]
            assert not any(ending in alert for alert in seen["alerts"]), seen["alerts"]
        assert seen["controls"].get("lang") == t.lang, seen["controls"]
        if self.page not in WITH_DATA:
            assert not seen["errors"], seen["errors"]
            return self._check_lesson() if self.page == "lessons" else None
        self._check_controls()
        if self.experiment.source.name == "upload":
            assert seen["invited"] == (table is None), "the table is gone, or is back"
            if table is None:
                return None
            assert table.name in seen["sidebar"], seen["sidebar"]
        return self._check_picture(table)

    def _check_controls(self):
        t, run, shown = self.t, self.experiment, self.seen["controls"]
        always = {"data": run.source.name, "data-name": t(f"data.name.{run.source.name}")}
        if self.page in WITH_RUN_PANEL:
            always |= {
                "algorithm": run.algorithm,
                "start": run.start_name if run.row.has_start else None,
            }
            if main_choices(run):
                always[run.main_setting] = run.settings[run.main_setting]
            has_field = self.seen["player"] or self.seen["gallery"]
            if (has_field and run.row.has_k) or "k" in shown:
                always["k"] = str(run.k)
            assert run.row.has_k or self.page == "compare" or "k" not in shown
            assert run.row.has_start or not {"seed", "run"} & shown.keys()
        folded = {"scale": t(f"scaling.name.{run.source.scale}")}
        folded |= {name: str(getattr(run, name)) for name in ("seed", "run")}
        folded |= {f"knob-{n}": str(getattr(run.source, n)) for n in ("n", "clusters", "outliers")}
        folded |= {"knob-dim": f"{run.source.dim}D", "knob-spread": f"{run.source.spread:.2f}"}
        for name, value in run.settings.items():
            if isinstance(value, str):
                value = t(f"settings.choice.{name}.{value}")
            elif not isinstance(value, bool):
                value = "" if value is None else f"{value:.2f}" if name == "m" else spell(value)
            folded[f"setting-{name}"] = value
        folded |= {name: self.link[name] for name in ("max_k",) if name in self.link}
        wanted = always | {name: value for name, value in folded.items() if name in shown}
        if "max_k" in wanted:  # small data lowers it
            assert int(shown["max_k"]) <= int(wanted.pop("max_k"))
        assert {name: shown.get(name) for name in wanted} == wanted, (shown, wanted)

    def _dataset(self, table):
        source = self.experiment.source
        if source.name != "upload":
            return source.load()
        whole = rescale(Dataset(table.X, tuple("abcdef"[: table.X.shape[1]])), source.scale)
        return sampled(whole, source.sample)

    def _runs(self):
        if self.page != "compare":
            return [self.experiment]
        changes = comparison.read_changes(self.query, self.experiment)[1]
        return [self.experiment, *(comparison.apply(self.experiment, one) for one in changes)]

    def _check_picture(self, table):
        seen, player = self.seen, self.seen["player"]
        if self.page == "starts":
            assert seen["nothing_to_restart"] != self.experiment.row.has_start
            if seen["nothing_to_restart"]:
                return
        try:
            dataset = self._dataset(table)
            runs = self._runs() if dataset.n and self.page != "choose_k" else []
            is_too_large = any(dataset.n > (run.most_samples or math.inf) for run in runs)
            assert seen["offers_sample"] == is_too_large
            if is_too_large:
                return
            histories = [by_the_api(dataset.X, run) for run in runs]
        except cmeans.InputError:
            assert self.page == "starts" or seen["errors"], "the API refuses, and the page does not"
            return
        if self.page in ("starts", "choose_k"):
            # These also run other starts and other k, which few distinct samples may not allow.
            if len(np.unique(dataset.X, axis=0)) > max(self.experiment.k, 3):
                assert not seen["errors"], seen["errors"]
                assert seen["gallery"], "no cards"
            return
        assert not seen["errors"], seen["errors"]
        assert player, "no picture"
        assert player.get("run") == player_id(dataset, runs), "the picture is of another run"
        assert seen["drawn"] == dataset.n
        if histories:
            reach = seen["controls"].get("reach")
            assert (reach and float(reach)) == histories[0].stages[0].settings.get("eps"), reach
            lead = max(histories, key=len)
            step = int(player["step"])
            assert (int(player["steps"]), step) == (len(lead), int(self.link.get("step", 0))), (
                player
            )
            jc, wanted = float(player["jc"]), lead[step].jc
            assert jc == wanted or (math.isnan(jc) and math.isnan(wanted)), (jc, wanted)

    def _check_lesson(self):
        place = Place(int(self.link.get("lesson", 0)), int(self.link.get("part", 1)))
        player = self.seen["player"] or {}
        assert player.get("slide") == str(PLACES.index(place)), player
        assert self.link.get("step", player["step"]) == player["step"]


def until_true(tab, table=None, also=lambda screen: None, look=Screen):
    """The screen, once it has come to rest and all on it is true. Fails if it never is."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while True:
        try:
            tab.rest()
            screen = look(tab)
            screen.check(table)
            also(screen)
            return screen
        except (AssertionError, Error):
            if time.monotonic() > deadline or tab.problems:
                raise


def by_the_api(X, experiment):
    """The run that a link names, from `cmeans.fit` alone."""
    first, *rest = experiment.stages
    init = np.array(experiment.init) if experiment.start_name == "centers" else experiment.init
    start = {"init": init, "seed": experiment.seed, "run": experiment.run}
    k, start = (
        experiment.k if experiment.row.has_k else None,
        start if experiment.row.has_start else {},
    )
    history = cmeans.fit(X, k, first.algorithm, **start, **first.settings)
    for stage in rest:
        history = history.then(stage.algorithm, seed=experiment.seed, **stage.settings)
    return history


def without(table, column):
    return replace(table, X=np.delete(table.X, column, axis=1))
