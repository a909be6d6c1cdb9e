"""A run as one HTML file that plays offline."""

from __future__ import annotations

import base64
import re

from cmeans.experiment import Experiment, to_query
from cmeans.text import Words
from cmeans.view import bundle
from cmeans.view.describe import describe
from cmeans.view.markup import tag, text
from cmeans.view.packing import pack
from cmeans.view.specs import Spec

_PAGE = """<!doctype html>
<html lang="{lang}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
{title}
<style>
:root {{ color-scheme: light dark; font-family: system-ui, sans-serif; }}
body {{ margin: 12px 3vw; background: light-dark(#fff, #11141b); }}
h1 {{ margin: 0 0 8px; font-size: 1.1rem; }}
dl {{ display: grid; grid-template-columns: auto 1fr; overflow-wrap: anywhere; }}
details {{ margin-top: 12px; }}
</style>
<h1>{heading}</h1>
<main></main>
{settings}
<script>{script}</script>
<script>cmeans.mount(document.querySelector("main"), cmeans.fromBase64("{payload}"));</script>
</html>
"""


def offline_page(spec: Spec, experiment: Experiment, n: int, t: Words) -> bytes:
    name = t(f"data.name.{experiment.source.name}").rstrip("…")
    pairs = to_query(experiment).items()
    entries = [part for key, value in pairs for part in (tag("dt", key), tag("dd", value))]
    return _PAGE.format(
        lang=t.html_lang,
        title=tag("title", t("shell.title")),
        heading=text(f"{t('shell.title')} · {name} · {describe(experiment, t, n)}"),
        settings=tag("details", tag("summary", t("share.settings")), tag("dl", *entries)),
        # Either of these would end or derail the script element.
        script=re.sub(r"<(?=/script|!--)", r"\\x3c", bundle.script(), flags=re.IGNORECASE),
        payload=base64.b64encode(pack(spec)).decode(),
    ).encode()
