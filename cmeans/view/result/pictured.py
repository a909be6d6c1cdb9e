"""Result's pieces for data whose centers can be seen: a photo's palette, and digits as pictures."""

from __future__ import annotations

import io

import numpy as np
from PIL import Image

from cmeans.analysis.profiles import Profile
from cmeans.data.dataset import Dataset, Photo, Tile
from cmeans.engine import History, Step
from cmeans.text import Words, percent
from cmeans.view.export.repainting import PhotoPalette
from cmeans.view.markup import Html, table, tag
from cmeans.view.names import Names, cluster_name
from cmeans.view.paints import as_ink, data_url, hex_codes
from cmeans.view.result.tables import share_text

MOST_LISTED = 100  # colors
CENTER_ZOOM, MEMBER_ZOOM = 11, 4


def savings(dataset: Dataset, photo: Photo, history: History, t: Words) -> Html:
    """What the palette saves, and how the PNG is painted."""
    palette = PhotoPalette.of(dataset, history)
    if not len(palette.colors):
        return Html("")
    if not palette.is_whole:
        return tag("p", t("photo.keeps_own"), class_="cm-savings")
    before, after = palette.sizes(photo)
    facts = {"count": len(palette.colors), "bits": palette.bits, "before": before, "after": after}
    saved = percent(1 - after / before, 1)
    lead = t("photo.bits" if after < before else "photo.no_saving", saved=saved, **facts)
    how = t("photo.by_centers" if palette.by_centers else "photo.by_samples")
    rest = t("common.space").join(["", t("photo.uncompressed"), how])
    return tag("p", tag("b", lead), rest, class_="cm-savings")


def palette_table(end: Step, names: Names, t: Words) -> Html:
    """The largest cluster first."""
    filled = np.flatnonzero(end.sizes)
    order = filled[np.argsort(-end.sizes[filled], kind="stable")][:MOST_LISTED]
    rows = [
        [
            cluster_name(names, int(end.ids[j]), t),
            _image(Image.new("RGB", (64, 20), code), code),
            tag("code", code),
            share_text(end.sizes[j] / len(end.labels)),
        ]
        for j, code in zip(order, hex_codes(end.centers[order]), strict=True)
    ]
    header = ["", t("photo.color"), t("photo.hex"), t("photo.share")]
    rest = [tag("p", t("photo.more_colors", count=MOST_LISTED))] * (len(filled) > MOST_LISTED)
    whole = tag("section", tag("b", t("photo.palette")), table(header, rows), *rest)
    return whole if rows else Html("")


def portrait(dataset: Dataset, tile: Tile, end: Step, found: Profile, j: int, t: Words) -> Html:
    """For a cluster's card: its center, beside its most and least typical members."""

    def picture(point: np.ndarray, zoom: int, name: str) -> Html:
        ink = as_ink(dataset, tile, point[None]).reshape(tile.height, tile.width)
        return _image(Image.fromarray((255 - ink).repeat(zoom, 0).repeat(zoom, 1)), name)

    rows = []
    members = {"result.card.typical": found.typical[j], "result.card.atypical": found.atypical[j]}
    for key, samples in members.items():
        if len(samples):
            shown = (picture(dataset.X[i], MEMBER_ZOOM, dataset.name(i)) for i in samples.tolist())
            rows.append(tag("div", tag("small", t(key)), tag("div", *shown)))
    center = picture(end.centers[j], CENTER_ZOOM, t("digits.center"))
    return tag("div", center, tag("div", *rows), class_="cm-portrait")


def _image(image: Image.Image, name: str) -> Html:
    """An image prints, and goes into a word processor, where a colored box would not."""
    file = io.BytesIO()
    image.save(file, "PNG")
    facts = {"width": str(image.width), "height": str(image.height), "alt": name, "title": name}
    whole = tag("img", src=data_url(file.getvalue()), class_="cm-pixels", **facts)
    return Html(whole.removesuffix("</img>"))
