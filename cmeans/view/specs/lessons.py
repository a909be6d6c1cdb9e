"""What a lesson's slide adds to the player."""

from typing import Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

from cmeans.view.specs.player import Playable
from cmeans.view.specs.widgets import ChartSpec


class ChoiceSpec(TypedDict):
    text: str
    why: str
    right: bool


class TableSpec(TypedDict):
    kind: Literal["table"]
    label: str
    head: list[str]
    rows: list[list[str]]  # the first cell of each is its heading


class QuizSpec(TypedDict):
    heading: str
    lead: str
    question: str
    choices: list[ChoiceSpec]  # none, if the slide is a task
    point: str  # what to remember, shown with the answer


class ContentsSpec(TypedDict):
    """Slides are numbered through the whole course."""

    at: int  # this slide
    lessons: list[int]  # the lesson of each slide
    titles: list[str]  # of the lessons
    words: dict[str, str]


class CureSpec(TypedDict):
    slide: int
    text: str  # of the button that leads there


class SlideSpec(QuizSpec, ContentsSpec):
    """The other fields are explained in `Slide`."""

    opens: int
    hold: int
    end: int
    plays: bool
    proof: ChartSpec | TableSpec | None
    cure: CureSpec | None


class LessonSpec(Playable):
    kind: Literal["lesson"]
    lesson: SlideSpec


class PackedSlide(TypedDict):
    place: str  # as a link spells it
    packed: NDArray[np.uint8]  # its `LessonSpec`


class CourseSpec(TypedDict):
    kind: Literal["course"]
    slides: list[PackedSlide]
