"""The repainted photo, as a file to save."""

from __future__ import annotations

from functools import partial

from cmeans.text import Words
from cmeans.ui.export.menu import Offer
from cmeans.ui.player.shown import Shown
from cmeans.ui.runtime.delivery import download_button
from cmeans.view.export.repainting import memory_to_repaint, repainted_png


def photo_offers(shown: Shown, t: Words) -> list[Offer]:
    """One for a photo, unless its run has found no cluster."""
    dataset, history = shown.dataset, shown.history
    if dataset.photo is None or (history.labels < 0).all():
        return []
    make = partial(repainted_png, dataset, history, t)
    return [Offer("photo", "cmeans-photo.png", make, memory_to_repaint(dataset.photo, history))]


def photo_button(shown: Shown, t: Words) -> None:
    for offer in photo_offers(shown, t):
        download_button(t("export.offer.photo.label"), offer.file_name, offer.make, offer.needs)
