"""What a player needs to show, during a drag, where the run would end."""

from typing import TypedDict


class PreviewOffer(TypedDict):
    path: str  # of the route, from the app's root
