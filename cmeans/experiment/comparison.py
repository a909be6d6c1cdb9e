"""The two or three runs of the Compare page. Each is the page's experiment with some changes."""

from __future__ import annotations

from typing import Any

from cmeans.engine import ALGORITHMS, SETTINGS, STARTS
from cmeans.experiment.link import SEED, Query
from cmeans.experiment.model import Experiment, size_of_start
from cmeans.experiment.params import Choice, Number, Param
from cmeans.limits import limits

KINDS = ("algorithms", "starts", "custom")
OTHERS = ("b", "c")
Changes = dict[str, Any]


def fields() -> dict[str, Param]:
    """What may differ. A link spells the second run's k as ``b.k``."""
    return {
        "algorithm": Choice(ALGORITHMS),
        "k": Number(1, limits().max_k),
        "init": Choice(STARTS),
        "seed": SEED,
        "order": Choice(SETTINGS["order"].choices),
    }


def read_changes(query: Query, first: Experiment) -> tuple[str, list[Changes]]:
    """The kind of comparison, and how each further run differs from the first."""
    kind = query.get("compare", Choice(KINDS), "algorithms")
    if kind == "algorithms":
        core = [name for name, entry in ALGORITHMS.items() if entry.core]
        # ISODATA need not start from k centers, and the others keep as many as they start from.
        size = first.start_size
        k = {} if first.needs_k_centers or size == first.k else {"k": size}
        return kind, [{"algorithm": name, **k} for name in core if name != first.algorithm][:2]
    if kind == "starts":
        init = {} if first.start_method.is_random else {"init": "random"}
        return kind, [{**init, "seed": (first.seed + step) % int(SEED.high)} for step in (1, 2)]
    changes = []
    for run in OTHERS[: query.get("runs", Number(2, 3), 2) - 1]:
        values = {name: query.get(f"{run}.{name}", param, None) for name, param in fields().items()}
        changes.append({name: value for name, value in values.items() if value is not None})
    return kind, changes


def spell_changes(changes: list[Changes]) -> dict[str, Any]:
    """The options of a custom comparison. None removes an option."""
    options: dict[str, Any] = {f"{run}.{name}": None for run in OTHERS for name in fields()}
    for run, changed in zip(OTHERS, changes, strict=False):
        options |= {f"{run}.{name}": value for name, value in changed.items()}
    return {"compare": "custom", "runs": len(changes) + 1, **options}


def apply(first: Experiment, changes: Changes) -> Experiment:
    own = {name: changes[name] for name in ("k", "init", "seed") if name in changes}
    size = size_of_start(first.init)
    if size and own.get("k", first.k) not in (first.k, size):
        own.setdefault("init", "random")  # the given start is for another k
    order = {"order": changes["order"]} if "order" in changes else {}
    return first.using(changes.get("algorithm"), **order).restarted_with(**own)
