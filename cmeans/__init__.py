"""C-means Lab: clustering, recorded one step at a time."""

from cmeans.text import InputError

__all__ = ["InputError"]
