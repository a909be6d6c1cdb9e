"""What the player needs to show a photo's pixels, and samples that are small pictures."""

from typing import Literal, TypedDict

import numpy as np
from numpy.typing import NDArray


class PhotoSpec(TypedDict):
    """It is sent once for all runs and steps: a pixel has the color of its sample's cluster."""

    width: int
    height: int
    original: str  # as a data URL
    colors: NDArray[np.uint8]  # each sample's red, green and blue
    samples: NDArray[np.uint8]  # each pixel's sample, deflated: all high bytes, then all low ones
    alpha: NDArray[np.uint8] | None


class TilesSpec(TypedDict):
    """Small gray pictures, one after another. 0 is paper, and 255 full ink."""

    width: int
    height: int
    ink: NDArray[np.uint8]


class PhotoAside(TypedDict):
    kind: Literal["photo"]
    isLandscape: bool
    words: dict[str, str]


class DigitsAside(TypedDict):
    kind: Literal["digits"]
    words: dict[str, str]
    tiles: TilesSpec  # each picture that some frame has, once
    frames: list[list[int]]  # for each frame from step 0: a cluster's id, its tile, the next id, …
    most: int  # pictures in a frame; with more clusters, those of the largest
    hasCenters: bool  # or else the pictures are only the clusters' means
