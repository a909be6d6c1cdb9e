"""The Export menu. It saves the page's pictures by itself, and a page adds the files it offers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import streamlit as st

from cmeans.ui.runtime import delivery
from cmeans.ui.runtime.delivery import Make
from cmeans.ui.runtime.mount import mount
from cmeans.ui.shell import Page
from cmeans.view.export.album import MOST_PICTURES
from cmeans.view.player.spec import section
from cmeans.view.specs.export import ExportSpec, FileOrdered, OfferSpec

KEY = "export-menu"


@dataclass(frozen=True)
class Offer:
    """A file in the menu. Its words are `export.offer.<name>`: a label and a hint."""

    name: str
    file_name: str
    make: Make  # runs as a job, off the page's thread
    needs: float = 0  # the most memory that `make` takes, in bytes


@dataclass(frozen=True)
class PlayerOffer:
    """A file that depends on where the player stands, or on a range of its steps."""

    name: str
    file_name: str
    maker: Callable[[FileOrdered], Make]
    needs: float = 0
    steps: int = 0  # in the run, if the file takes a range of them


def export_menu(
    page: Page, offers: Sequence[Offer | PlayerOffer] = (), *, has_folded_charts: bool = False
) -> None:
    t = page.t

    def entry(offer: Offer | PlayerOffer) -> OfferSpec:
        return {
            "name": offer.name,
            "group": "run" if isinstance(offer, PlayerOffer) else "document",
            "label": t(f"export.offer.{offer.name}.label"),
            "hint": t(f"export.offer.{offer.name}.hint"),
            "hasSteps": isinstance(offer, PlayerOffer) and offer.steps > 0,
        }

    asked: FileOrdered | None = delivery.take_request(KEY)
    for offer in offers:
        if asked is not None and asked["name"] == offer.name:
            make = offer.maker(asked) if isinstance(offer, PlayerOffer) else offer.make
            delivery.order(offer.file_name, make, offer.needs)
    spec: ExportSpec = {
        "kind": "export",
        "words": section(t.lang, "export.ui.") | {"in_app": t("player.ui.in_app")},
        "offers": [*map(entry, offers)],
        "steps": max((one.steps for one in offers if isinstance(one, PlayerOffer)), default=0),
        "mostPictures": MOST_PICTURES,
        "more": t("export.folded_charts") if has_folded_charts else "",
    }
    with st.container(key="cm-export"):
        mount(spec, KEY, lambda event: delivery.request(KEY, event))
