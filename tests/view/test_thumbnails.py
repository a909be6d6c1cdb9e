import base64
import json
import re

import numpy as np

import cmeans
from cmeans.view.sidebar import thumbnails


def test_the_pictures_are_those_of_todays_data():
    """If this fails, run ``python -m cmeans.view.sidebar.thumbnails``."""
    assert thumbnails.FILE.read_text("utf-8") == thumbnails.script()


def test_a_picture_is_its_samples_equally_scaled_with_y_upward():
    [line] = re.findall(r'"five-points": (.*),', thumbnails.script())
    dots = np.frombuffer(base64.b64decode(*json.loads(line)), np.uint8).reshape(-1, 2)
    # The samples span 5 by 2, and the picture 60 by 60.
    assert dots.tolist() == [[12 * x, 42 - 12 * y] for x, y in cmeans.example("five-points")]
