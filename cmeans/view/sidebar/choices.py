"""What the sidebar offers: the data sets, the algorithms and the starts, in their order."""

from __future__ import annotations

from cmeans.data.examples import EXAMPLES, OWN_DATA
from cmeans.engine import ALGORITHMS, START_METHODS
from cmeans.experiment import Experiment
from cmeans.text import Words
from cmeans.view.specs.sidebar import DataSpec, MenuSpec, MenusSpec

IN_FRONT = ("blobs", "unequal-sizes", "rings", "moons", "iris", "photo", "digits", "upload")


def data_sets(chosen: str, t: Words) -> DataSpec:
    order = dict.fromkeys([*IN_FRONT, *OWN_DATA, *EXAMPLES])
    teaches = f"data.teaches.{chosen}"
    return {
        "kind": "data",
        "names": {name: t(f"data.name.{name}") for name in order},
        "front": len(IN_FRONT),
        "chosen": chosen,
        "note": t(teaches) if teaches in t else "",
        "words": {
            "label": t("settings.data"),
            "more": t("settings.more_data"),
            "own": t("settings.own_data"),
        },
    }


def _algorithms(chosen: str, t: Words) -> MenuSpec:
    def named(core: bool) -> dict[str, str]:
        names = (name for name, row in ALGORITHMS.items() if row.core == core)
        return {name: t(f"settings.algorithm.{name}") for name in names}

    return {
        "name": "algorithm",
        "label": t("settings.algorithm_label"),
        "groups": {t("settings.group.core"): named(True), t("settings.group.family"): named(False)},
        "chosen": chosen,
        "note": t(f"settings.known_as.{chosen}"),
    }


def _starts(chosen: str, t: Words, by_hand: bool, with_groups: bool) -> MenuSpec:
    rows = sorted(START_METHODS.values(), key=lambda row: not row.core)
    methods = {row.name: t(f"settings.start.{row.name}") for row in rows}
    given = {
        "centers": t("settings.place" if by_hand else "settings.type"),
        "rows": t("settings.start.rows"),
    }
    if with_groups or chosen == "groups":
        given["groups"] = t("settings.start.groups")
    return {
        "name": "start",
        "label": t("settings.start_label"),
        "groups": {t("settings.group.methods"): methods, t("settings.group.given"): given},
        "chosen": chosen,
        "note": "",
        "inPlot": "centers" if by_hand else "",
    }


def run_menus(run: Experiment, t: Words, *, by_hand: bool, with_groups: bool) -> MenusSpec:
    """`by_hand`: centers can be placed in the plot. `with_groups`: a partition can be typed."""
    menus = [_algorithms(run.algorithm, t), _starts(run.start_name, t, by_hand, with_groups)]
    return {"kind": "menus", "menus": menus}
