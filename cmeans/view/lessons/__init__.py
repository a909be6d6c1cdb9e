"""What each lesson runs, computes and asks."""

from cmeans.view.lessons.course import LESSONS, PLACES, Place, lesson_spec, run_labels
from cmeans.view.lessons.slide import Slide

__all__ = ["LESSONS", "PLACES", "Place", "Slide", "lesson_spec", "run_labels"]
