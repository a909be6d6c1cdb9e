"""The lessons in order, and one slide as the browser gets it (web/lessons/lesson.js)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from cmeans.text import Words
from cmeans.view.lessons import (
    basics,
    density,
    failures,
    how_many,
    many_starts,
    merging,
    mixtures,
    traps,
    uses,
)
from cmeans.view.lessons.slide import Slide
from cmeans.view.player.spec import ShownRun, player, section
from cmeans.view.projection import Projection
from cmeans.view.specs.lessons import (
    ChoiceSpec,
    ContentsSpec,
    CureSpec,
    LessonSpec,
    QuizSpec,
    SlideSpec,
)
from cmeans.view.specs.player import Abilities

LESSONS: tuple[tuple[Callable[[Words], Slide], ...], ...] = (
    (basics.no_labels, basics.ingredients, basics.two_starts, basics.notation),
    (basics.assign, basics.update, basics.never_rises),
    (basics.matrix_u, basics.matrix_p, basics.threshold),
    (basics.spare_center, basics.three_or_four),
    (traps.bad_start, traps.break_it, traps.empty_cluster, traps.tie),
    (traps.one_move, traps.order),
    (traps.stuck, traps.next_transfer),
    (many_starts.iris, many_starts.stuck_less),
    (many_starts.random_starts, many_starts.spread_out, many_starts.repair),
    (failures.outlier, failures.units, failures.z_scores, failures.moons),
    (how_many.lowest, how_many.silhouette, how_many.noise),
    (uses.palette, uses.more_colors, uses.digits),
    (mixtures.shares, mixtures.ellipses, mixtures.trapped_too),
    (merging.nearest_pair, merging.chains, merging.no_way_back),
    (density.core_and_border, density.waves, density.one_radius),
)
CHOICES = ("a", "b", "c")


@dataclass(frozen=True)
class Place:
    """A slide's place in the course, numbered as in the URL: lessons from 0, parts from 1."""

    lesson: int
    part: int

    @property
    def name(self) -> str:
        return LESSONS[self.lesson][self.part - 1].__name__

    def slide(self, t: Words) -> Slide:
        return LESSONS[self.lesson][self.part - 1](t)


PLACES = tuple(
    Place(lesson, part + 1) for lesson, parts in enumerate(LESSONS) for part in range(len(parts))
)


def run_labels(place: Place, slide: Slide, t: Words) -> list[str]:
    """The headings of runs that stand side by side."""
    if len(slide.trials) == 1:
        return [""]
    return [
        t(f"lessons.{slide.name or place.name}.run{index + 1}")
        for index in range(len(slide.trials))
    ]


def lesson_spec(place: Place, slide: Slide, projection: Projection, t: Words) -> LessonSpec:
    labels = run_labels(place, slide, t)
    runs = [
        ShownRun(trial.experiment, trial.history, label)
        for trial, label in zip(slide.trials, labels, strict=True)
    ]
    first = slide.trials[0]
    spec = player(
        first.dataset,
        projection,
        runs,
        t,
        step=slide.opens,
        only=slide.steps if slide.brisk else (),
        view=slide.view,
        layout="compact",
    )
    if not slide.picks:
        spec["runs"] = [run | {"picks": []} for run in spec["runs"]]
    if not slide.asides:
        spec["runs"] = [run | {"asides": []} for run in spec["runs"]]
    lesson: SlideSpec = {
        **_quiz(place, slide, t),
        **_contents(place, t),
        "opens": slide.opens,
        "hold": slide.hold,
        "end": slide.last,
        "plays": slide.plays,
        "proof": slide.proof,
        "cure": _cure(place, slide, t),
    }
    movable = slide.moved is not None
    extras: Abilities = {"movable": movable, "k": first.history.k}
    return {**spec, **extras, "kind": "lesson", "lesson": lesson, "pick": 0}


def _quiz(place: Place, slide: Slide, t: Words) -> QuizSpec:
    def say(entry: str) -> str:
        return t(f"lessons.{slide.name or place.name}.{entry}", **slide.facts)

    choices: list[ChoiceSpec] = [
        {"text": say(choice), "why": say(f"why_{choice}"), "right": choice == slide.right}
        for choice in (CHOICES if slide.right else ())
    ]
    return {
        "heading": say("heading"),
        "lead": say("lead"),
        "question": say("question"),
        "choices": choices,
        "point": say("point"),
    }


def _cure(place: Place, slide: Slide, t: Words) -> CureSpec | None:
    if slide.cure is None:
        return None
    at = [each.name for each in PLACES].index(slide.cure.__name__)
    return {"slide": at, "text": t(f"lessons.{place.name}.cure")}


def _contents(place: Place, t: Words) -> ContentsSpec:
    """Slides are named by their index in PLACES, which is what the browser sends back."""
    return {
        "at": PLACES.index(place),
        "lessons": [each.lesson for each in PLACES],
        "titles": [t(f"lessons.title.{lesson}") for lesson in range(len(LESSONS))],
        "words": section(t.lang, "lessons.ui."),
    }
