"""What the sidebar offers: the data sets, the algorithms and the starts, in their order."""

from __future__ import annotations

from cmeans.data.examples import EXAMPLES, OWN_DATA
from cmeans.engine import ALGORITHMS, PURPOSES, SETTINGS, START_METHODS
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


def algorithm_groups() -> dict[str, list[str]]:
    """By what they are good for, in the order of the menu."""
    rows = ALGORITHMS.values()
    return {good: [row.name for row in rows if row.purpose == good] for good in PURPOSES}


def _algorithms(run: Experiment, t: Words) -> MenuSpec:
    groups = {
        t(f"settings.group.{purpose}"): {name: t(f"settings.algorithm.{name}") for name in names}
        for purpose, names in algorithm_groups().items()
    }
    return {
        "name": "algorithm",
        "label": t("settings.algorithm_label"),
        "groups": groups,
        "chosen": run.algorithm,
        "note": t(f"settings.known_as.{run.algorithm}"),
    }


def main_choices(run: Experiment) -> tuple[str, ...]:
    """Those of the algorithm's main setting, if that is a choice."""
    return SETTINGS[run.main_setting].choices if run.main_setting else ()


def _main_setting(run: Experiment, t: Words) -> MenuSpec:
    name = str(run.main_setting)
    options = {choice: t(f"settings.choice.{name}.{choice}") for choice in main_choices(run)}
    return {
        "name": name,
        "label": t(f"settings.setting.{name}"),
        "groups": {"": options},
        "chosen": run.settings[name],
        "note": "",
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
    menus = [_algorithms(run, t)]
    if main_choices(run):
        menus.append(_main_setting(run, t))
    if run.row.has_start:
        menus.append(_starts(run.start_name, t, by_hand, with_groups))
    return {"kind": "menus", "menus": menus}
