"""Every word that a user reads, in English and Simplified Chinese."""

from cmeans.text.catalog import (
    LANGUAGES,
    InputError,
    Message,
    Words,
    catalog,
    joined,
    section,
    words,
)
from cmeans.text.numbers import MOST_DIGITS, apart, digits_apart, number, percent, small_percent

__all__ = [
    "LANGUAGES",
    "MOST_DIGITS",
    "InputError",
    "Message",
    "Words",
    "apart",
    "catalog",
    "digits_apart",
    "joined",
    "number",
    "percent",
    "section",
    "small_percent",
    "words",
]
