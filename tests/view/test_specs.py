"""mypy cannot see into NumPy's arrays, so real specs are held against their types here."""

from collections.abc import Sequence
from types import UnionType
from typing import (
    Any,
    Literal,
    NotRequired,
    TypedDict,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)  # fmt: skip

import numpy as np
import pytest
from numpy.typing import NDArray

from cmeans.engine import ALGORITHMS
from cmeans.experiment import Query, from_query
from cmeans.text import words
from cmeans.view.gallery import Card, gallery
from cmeans.view.lessons import PLACES, lesson_spec
from cmeans.view.player.curve import Ghost
from cmeans.view.player.spec import ShownRun, player
from cmeans.view.projection import project
from cmeans.view.specs.lessons import LessonSpec
from cmeans.view.specs.player import PlayerSpec
from cmeans.view.specs.typescript import declare, element_type
from cmeans.view.specs.widgets import GallerySpec


def misfits(value, hint, path=""):
    """The path of each part of a value that is not of its type."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return min((misfits(value, part, path) for part in parts), key=len)
    if is_typeddict(hint) and isinstance(value, dict):
        fields = get_type_hints(hint)
        odd = (value.keys() - fields.keys()) | (hint.__required_keys__ - value.keys())
        inner = [misfits(value[key], fields[key], f"{path}.{key}") for key in value.keys() - odd]
        return sorted({f"{path}.{key}" for key in odd}.union(*inner))
    if origin in (list, tuple, Sequence) and isinstance(value, list | tuple):
        return sorted(set().union(*(misfits(item, parts[0], path) for item in value)))
    if origin is Literal:
        fits = value in parts
    elif isinstance(value, np.ndarray):
        fits = bool(parts) and value.ndim == 1 and value.dtype == element_type(hint)
    else:
        plain = value.item() if isinstance(value, np.generic) else value
        kind = {float: int | float, Any: object}.get(hint, origin or hint)
        fits = (
            not is_typeddict(hint)
            and isinstance(kind, type | UnionType)
            and isinstance(plain, kind)
        )
    return [] if fits else [path]


class Inner(TypedDict):
    labels: NDArray[np.int16] | None


class Outer(TypedDict):
    kind: Literal["a", "b"]
    parts: list[Inner]
    pair: NotRequired[tuple[str, str]]
    words: NotRequired[dict[str, float]]


def test_a_wrong_array_and_a_renamed_field_are_found():
    good, bad = ({"labels": np.zeros(2, kind)} for kind in (np.int16, np.int64))
    assert misfits({"kind": "a", "parts": [good, {"labels": None}]}, Outer) == []
    assert misfits({"sort": "a", "parts": [bad]}, Outer) == [".kind", ".parts.labels", ".sort"]


def test_types_are_declared_as_the_browser_gets_them():
    code = "".join(declare({"Inner": Inner, "Outer": Outer, "Either": Inner | Outer, "np": np}))
    assert " ".join(code.split()) == (
        "type Inner = { labels: Int16Array | null; }; "
        'type Outer = { kind: "a" | "b"; parts: Array<Inner>; pair?: [string, string]; '
        "words?: Record<string, number>; }; "
        "type Either = Inner | Outer;"
    )


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_players_spec_is_of_its_type(algorithm):
    experiment = from_query(Query({"data": "iris", "algorithm": algorithm}))
    dataset = experiment.source.load()
    history, projection = experiment.record(dataset), project(dataset)
    run, ghosts = ShownRun(experiment, history), [Ghost.of(experiment, history)]
    for runs, more in (([], {}), ([run], {"ghosts": ghosts}), ([run, run], {"disputed": [3]})):
        assert misfits(player(dataset, projection, runs, words("en"), **more), PlayerSpec) == []


def test_the_specs_of_a_large_sample_are_of_their_types():
    experiment = from_query(Query({"data": "blobs", "n": "30000"}))
    dataset = experiment.source.load()
    history, projection = experiment.record(dataset), project(dataset)
    spec = player(dataset, projection, [ShownRun(experiment, history)], words("en"))
    assert misfits(spec, PlayerSpec) == []
    cards = [Card(0, history.labels, history.centers)]
    assert misfits(gallery(projection, cards, label=""), GallerySpec) == []


def test_a_slides_spec_is_of_its_type():
    place, t = next(place for place in PLACES if place.name == "notation"), words("en")
    slide = place.slide(t)
    spec = lesson_spec(place, slide, project(slide.trials[0].dataset), t)
    assert spec["lesson"]["proof"] is not None
    assert misfits(spec, LessonSpec) == []
