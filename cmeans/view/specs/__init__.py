"""The shape of everything that passes between Python and the browser.

mypy checks the code that builds these, and typescript.py declares them for the JavaScript that
reads them. So a field that is renamed on one side alone fails the lint.
"""

from cmeans.view.specs.exercises import AnswersSpec
from cmeans.view.specs.export import ExportSpec, StudioSpec
from cmeans.view.specs.lessons import CourseSpec, LessonSpec
from cmeans.view.specs.player import CompanionSpec, PlayerSpec
from cmeans.view.specs.sidebar import BarSpec, DataSpec, ExitSpec, MenusSpec
from cmeans.view.specs.widgets import (
    ChartSpec,
    FollowSpec,
    GallerySpec,
    MapSpec,
    RevealSpec,
    ShareSpec,
    StepperSpec,
)

# What can be mounted. Its "kind" picks a widget in web/main.js.
Spec = (
    PlayerSpec
    | CompanionSpec
    | BarSpec
    | DataSpec
    | MenusSpec
    | ExitSpec
    | LessonSpec
    | CourseSpec
    | AnswersSpec
    | ChartSpec
    | GallerySpec
    | MapSpec
    | RevealSpec
    | ShareSpec
    | ExportSpec
    | StudioSpec
    | StepperSpec
    | FollowSpec
)
