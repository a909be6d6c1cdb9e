"""A lesson's slide on its page: where the URL points, the player, and links to other pages."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, cast

import streamlit as st

from cmeans.data.examples import Points, as_points
from cmeans.experiment.params import Matrix, Number
from cmeans.text import Words
from cmeans.ui.capacity.cache import cached
from cmeans.ui.player.drawing import moved_centers
from cmeans.ui.player.position import Position
from cmeans.ui.player.preview import offer_preview
from cmeans.ui.player.shown import Shown
from cmeans.ui.runtime import jobs, state
from cmeans.ui.runtime.mount import mount
from cmeans.ui.runtime.widgets import md
from cmeans.ui.shell import Page, link_to
from cmeans.view.lessons import LESSONS, PLACES, Place, Slide, lesson_spec, run_labels
from cmeans.view.packing import pack
from cmeans.view.player.spec import player_id
from cmeans.view.projection import project
from cmeans.view.specs.player import PlayerEvent, PositionSpec
from cmeans.view.specs.preview import PreviewOffer

DECIMALS = 2  # of the centers that the user has moved, so that the link stays short


@dataclass(frozen=True)
class Prepared:
    """A slide with its runs made and its player packed, which all visitors share."""

    place: Place
    slide: Slide
    shown: Shown  # the slide's first run
    packed: bytes

    @property
    def id(self) -> str:
        return player_id(self.shown.dataset, [trial.experiment for trial in self.slide.trials])


@dataclass(frozen=True)
class Centers:
    """A start in the plane, as a link spells it."""

    k: int

    def read(self, text: str) -> Points:
        centers = Matrix(self.k).read(text)
        if len(centers) != self.k or len(centers[0]) != 2:
            raise ValueError(text)
        return centers


def show_slide(page: Page) -> Prepared | None:
    """Plays the slide that the URL names. None while a server that has just started compiles."""
    t = page.t
    lesson = page.option("lesson", Number(0, len(LESSONS) - 1), 0)
    place = Place(lesson, page.option("part", Number(1, len(LESSONS[lesson])), 1))
    question = ("lesson", place, t.lang)
    job = jobs.ask("lesson", question, lambda _: _prepare(place, place.slide(t), t), size=0)
    with page.notices:
        jobs.show(job, t)
    if job.value is None:
        return None
    prepared = job.value
    moved = prepared.slide.moved
    if moved and (centers := page.option("placed", Centers(prepared.shown.history.k), None)):
        key: tuple[Any, ...] = (*question, centers)
        prepared = cached(key, lambda: _prepare(place, moved(centers), t))
    packed, position = prepared.packed, replace(Position.read(page.query), view=None)
    if position != Position():
        options = {name: value for name, value in position.options.items() if value is not None}
        key = (*question, prepared.id, position)
        packed = cached(key, lambda: _pack(place, prepared.slide, prepared.shown, t, **options))
    mount(packed, "lesson-player", lambda event: _act(event, prepared.shown))
    return prepared


def _prepare(place: Place, slide: Slide, t: Words) -> Prepared:
    first = slide.trials[0]
    projection = project(first.dataset, slide.axes)
    shown = Shown(first.dataset, projection, first.experiment, first.history)
    return Prepared(place, slide, shown, _pack(place, slide, shown, t))


def _pack(place: Place, slide: Slide, shown: Shown, t: Words, **position: Any) -> bytes:
    return pack(lesson_spec(place, slide, shown.projection, t) | cast(PositionSpec, position))


def _act(event: PlayerEvent, shown: Shown) -> None:
    if event["kind"] == "turn" and event["slide"] in range(len(PLACES)):
        place = PLACES[event["slide"]]
        state.change(lesson=place.lesson, part=place.part, placed=None)
    elif (event["kind"] == "place" or event["kind"] == "drag") and event["run"] == shown.id:
        centers = moved_centers(event, shown.projection, lambda: shown.history)
        if centers is not None:
            state.change(placed=as_points(centers.round(DECIMALS)))


def slide_preview(prepared: Prepared, t: Words) -> PreviewOffer | None:
    return offer_preview(prepared.shown, t, decimals=DECIMALS) if prepared.slide.moved else None


def slide_links(page: Page, prepared: Prepared) -> None:
    """Each run in Watch, at the step of the question, and the page that goes on from here."""
    t, slide = page.t, prepared.slide
    look = {"step": slide.hold or None, "view": slide.view, "axes": slide.axes or None}
    with st.container(horizontal=True):
        for trial, name in zip(slide.trials, run_labels(prepared.place, slide, t), strict=True):
            label = t("lessons.link.named", run=name) if name else t("lessons.link.watch")
            query = page.link(trial.experiment, **look)
            link_to("watch", md(label), query)
        if slide.page:
            query = page.link(prepared.shown.experiment.restarted_with(), axes=None, view=None)
            label = md(t(f"lessons.link.{slide.page}"))
            link_to(slide.page, label, query)
