"""Exercises to work by hand: making them, and marking the answers against the engine's run."""

from cmeans.analysis.exercises.exercise import METHODS, Exercise, Question
from cmeans.analysis.exercises.making import TEXTBOOK, Assignment, from_run, from_table
from cmeans.analysis.exercises.marking import Answer, Mark, Marked, mark

__all__ = [
    "METHODS",
    "TEXTBOOK",
    "Answer",
    "Assignment",
    "Exercise",
    "Mark",
    "Marked",
    "Question",
    "from_run",
    "from_table",
    "mark",
]
