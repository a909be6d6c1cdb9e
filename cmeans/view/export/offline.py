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

# Safari is held by lookbehind and DecompressionStream, Chrome by color-mix(), and Firefox by
# ariaLabel. The page's last script asks for these, in a syntax that any browser reads.
OLDEST_BROWSERS = ("Safari 16.4", "Chrome 111", "Edge 111", "Firefox 119")
_PAGE = """<!doctype html>
<html lang="{lang}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
{title}
<style>
:root {{ --st-text-color: #1c2230; --st-background-color: #fff; --st-primary-color: #3558d4; }}
@media (prefers-color-scheme: dark) {{
  :root {{ --st-text-color: #e8ebf2; --st-background-color: #11141b; }}
}}
:root {{ color-scheme: light dark; font-family: system-ui, sans-serif; }}
body {{ margin: 12px 3vw; color: var(--st-text-color); background: var(--st-background-color); }}
h1 {{ margin: 0 0 8px; font-size: 1.1rem; }}
dl {{ display: grid; grid-template-columns: auto 1fr; overflow-wrap: anywhere; }}
details {{ margin-top: 12px; }}
</style>
<h1>{heading}</h1>
<main></main>
{settings}
<script>{script}</script>
{too_old}
<script>
if (window.cmeans && window.DecompressionStream && "ariaLabel" in document.body
    && CSS.supports("color", "color-mix(in srgb, red, blue)")) {{
  document.getElementById("too-old").remove();
  cmeans.mount(document.querySelector("main"), cmeans.fromBase64("{payload}"));
}}
</script>
</html>
"""


def offline_page(spec: Spec, experiment: Experiment, n: int, t: Words) -> bytes:
    name = t(f"data.name.{experiment.source.name}").rstrip("…")
    pairs = to_query(experiment).items()
    entries = [part for key, value in pairs for part in (tag("dt", key), tag("dd", value))]
    browsers = t("common.comma").join(OLDEST_BROWSERS)
    return _PAGE.format(
        lang=t.html_lang,
        title=tag("title", t("shell.title")),
        heading=text(f"{t('shell.title')} · {name} · {describe(experiment, t, n)}"),
        settings=tag("details", tag("summary", t("share.settings")), tag("dl", *entries)),
        # Either of these would end or derail the script element.
        script=re.sub(r"<(?=/script|!--)", r"\\x3c", bundle.script(), flags=re.IGNORECASE),
        # It stays unless a script removes it, so a preview that runs none shows it too.
        too_old=tag("p", t("share.old_browser", browsers=browsers), id="too-old"),
        payload=base64.b64encode(pack(spec)).decode(),
    ).encode()
