"""The two or three runs of the Compare page. Each is the page's experiment with some changes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from cmeans.engine import ALGORITHMS, STARTS, Algorithm
from cmeans.experiment.link import SEED, Query, setting_param
from cmeans.experiment.model import LENGTHS, MAIN_SETTINGS, Experiment, size_of_start
from cmeans.experiment.params import Choice, Number, Param, SettingParam
from cmeans.limits import limits

KINDS = ("algorithms", "starts", "custom")
OTHERS = ("b", "c")
BASELINE = "batch"  # k-means, which an algorithm with another aim is shown beside
UNSET = "auto"  # among the changes, a setting that is left to the data whatever run A has
# The settings in which a run may differ, each with an algorithm that has it.
OWN_SETTINGS = {
    name: row.name
    for row in ALGORITHMS.values()
    for name in row.settings
    if name in ("order", *MAIN_SETTINGS) or not row.has_start
}
Changes = dict[str, Any]


@dataclass(frozen=True)
class _OwnSetting:
    param: SettingParam

    def read(self, text: str) -> Any:
        value = self.param.read(text)
        return UNSET if value is None else value


def fields() -> dict[str, Param]:
    """What may differ. A link spells the second run's k as ``b.k``."""
    return {
        "algorithm": Choice(ALGORITHMS),
        "k": Number(1, limits().max_k),
        "init": Choice(STARTS),
        "seed": SEED,
        **{name: _OwnSetting(setting_param(row, name)) for name, row in OWN_SETTINGS.items()},
    }


def is_like_k_means(row: Algorithm) -> bool:
    """Whether it moves centers to lower a sum of distances, so that J_c is a fair judge of it."""
    return row.has_start and row.compared_by == "ratio"


def read_changes(query: Query, first: Experiment) -> tuple[str, list[Changes]]:
    """The kind of comparison, and how each further run differs from the first."""
    kind = query.get("compare", Choice(KINDS), "algorithms")
    if kind == "algorithms" and not is_like_k_means(first.row):
        return kind, [{"algorithm": BASELINE}]
    if kind == "algorithms":
        core = [name for name, entry in ALGORITHMS.items() if entry.core]
        # ISODATA need not start from k centers, and the others keep as many as they start from.
        size = first.start_size
        k = {} if first.needs_k_centers or size == first.k else {"k": size}
        return kind, [{"algorithm": name, **k} for name in core if name != first.algorithm][:2]
    if kind == "starts":
        return kind, [another_start(first, step) for step in (1, 2)]
    changes = []
    for run in OTHERS[: query.get("runs", Number(2, 3), 2) - 1]:
        values = {name: query.get(f"{run}.{name}", param, None) for name, param in fields().items()}
        changes.append({name: value for name, value in values.items() if value is not None})
    return kind, changes


def another_start(first: Experiment, step: int) -> Changes:
    """From a later seed. k-means stands in for an algorithm that has no start."""
    algorithm = {} if first.row.has_start else {"algorithm": BASELINE}
    init = {} if first.start_method.is_random else {"init": "random"}
    return {**algorithm, **init, "seed": (first.seed + step) % int(SEED.high)}


def spell_changes(changes: list[Changes]) -> dict[str, Any]:
    """The options of a custom comparison. None removes an option."""
    options: dict[str, Any] = {f"{run}.{name}": None for run in OTHERS for name in fields()}
    for run, changed in zip(OTHERS, changes, strict=False):
        options |= {f"{run}.{name}": value for name, value in changed.items()}
    return {"compare": "custom", "runs": len(changes) + 1, **options}


def stale_lengths(before: Experiment, after: Experiment) -> set[str]:
    """The options of runs B and C, such as ε, that other data or another scale makes void."""
    spaces = {(one.source.name, one.source.scale, one.source.dim) for one in (before, after)}
    return {f"{run}.{name}" for run in OTHERS for name in LENGTHS if len(spaces) > 1}


def apply(first: Experiment, changes: Changes) -> Experiment:
    own = {name: changes[name] for name in ("k", "init", "seed") if name in changes}
    size = size_of_start(first.init)
    if size and own.get("k", first.k) not in (first.k, size):
        own.setdefault("init", "random")  # the given start is for another k
    given = ((name, value) for name, value in changes.items() if name in OWN_SETTINGS)
    settings = {name: None if value == UNSET else value for name, value in given}
    return first.using(changes.get("algorithm"), **settings).restarted_with(**own)
