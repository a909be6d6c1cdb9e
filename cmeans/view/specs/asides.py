"""The pictures that stand beside a run's plot, and change with its steps."""

from typing import Literal, TypedDict


class NoAside(TypedDict):
    kind: Literal["none"]


# Its "kind" picks a painter in web/asides/asides.js.
AsideSpec = NoAside
