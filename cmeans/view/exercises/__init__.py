"""An exercise on screen and on paper: its statement and picture, the form, the marked answers."""

from cmeans.view.exercises.form import form
from cmeans.view.exercises.problem import picture, statement, title
from cmeans.view.exercises.record import hand_in

__all__ = ["form", "hand_in", "picture", "statement", "title"]
