"""A run as one HTML file that plays offline."""

from __future__ import annotations

from collections.abc import Mapping

from cmeans.text import Words
from cmeans.view.export.document import SCREEN_STYLES, document, widget
from cmeans.view.markup import tag
from cmeans.view.specs import Spec


def offline_page(spec: Spec, heading: str, settings: Mapping[str, str], t: Words) -> bytes:
    """The player under a heading, with the settings that made its run in a fold."""
    title = f"{t('shell.title')} · {heading}"
    entries = [
        part for key, value in settings.items() for part in (tag("dt", key), tag("dd", value))
    ]
    fold = tag("details", tag("summary", t("share.settings")), tag("dl", *entries))
    body = [tag("h1", title), widget(spec), *([fold] if settings else [])]
    return document(title, SCREEN_STYLES, *body, t=t, script=True)


def fitted_page(spec: Spec, title: str, t: Words) -> bytes:
    """The player alone, as large as the window or the frame that shows it."""
    return document(title, SCREEN_STYLES, widget(spec, class_="cm-fitted"), t=t, script=True)
