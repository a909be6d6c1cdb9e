"""What the form of an exercise is sent, and what it sends back."""

from typing import Literal, TypedDict

from cmeans.view.specs.widgets import ChartSpec


class AnswerSpec(TypedDict):
    """An `Answer`, as the form holds it."""

    labels: list[int | None]
    values: list[str]
    sample: int | None
    target: int | None


class QuestionSpec(TypedDict):
    title: str
    given: list[str]  # a line for each cluster
    labels: list[int | None]  # before the step that is asked for
    ask: str
    stays: bool  # whether it asks why no sample moves
    blank: AnswerSpec


class MarkSpec(TypedDict):
    """A `Mark` in words, with the answer that earned it."""

    status: str
    place: str
    lines: list[str]
    answer: AnswerSpec


class DoneSpec(TypedDict):
    """A question that was answered rightly."""

    title: str
    lines: list[str]


class FormSpec(TypedDict):
    kind: Literal["answers"]
    words: dict[str, str]
    method: str
    samples: list[tuple[str, str]]  # the name and the coordinates of each
    features: list[str]
    colors: list[str]
    position: int  # how many questions are done
    done: list[DoneSpec]
    question: QuestionSpec | None  # None once the exercise is solved
    mark: MarkSpec | None  # of the last try


class AnswersSpec(FormSpec):
    id: str
    serial: int  # of the last `WorkReported` that Python has seen
    handIn: str | None  # the page that the student downloads
    fileName: str
    shown: bool  # whether the solution is on the page
    withheld: bool  # whether the link keeps it back until the exercise is solved
    solutionStep: int


class AttemptReported(TypedDict):
    """What was done between one Start over and the next."""

    tries: list[AnswerSpec]
    seen: int | None  # how many questions were done when the solution was asked for


class WorkReported(AttemptReported):
    id: str
    serial: int  # counts the changes
    earlier: list[AttemptReported]


class NamedPoint(TypedDict):
    name: str
    point: list[float]
    radius: float  # of its marker, in pixels
    needed: bool  # whether its name shows even where room is short


class PictureSpec(ChartSpec):
    """The problem's chart, with the names that the browser finds room for."""

    samples: list[NamedPoint]
    centers: list[NamedPoint]
