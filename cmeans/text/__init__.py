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
from cmeans.text.numbers import apart, digits_apart, number, percent

__all__ = [
    "LANGUAGES",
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
    "words",
]
