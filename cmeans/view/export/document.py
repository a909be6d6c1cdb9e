"""An HTML document that stands alone: it asks for no other file, and for no server."""

from __future__ import annotations

import base64
import html
import re
from pathlib import Path

from cmeans.text import Words
from cmeans.view import bundle
from cmeans.view.markup import Html, tag, text
from cmeans.view.packing import pack
from cmeans.view.specs import Spec

# Safari is held by lookbehind and DecompressionStream, Chrome by color-mix(), and Firefox by
# ariaLabel. The page's last script asks for these, in a syntax that any browser reads.
OLDEST_BROWSERS = ("Safari 16.4", "Chrome 111", "Edge 111", "Firefox 119")
SCREEN_STYLES = Path(__file__).with_name("screen.css").read_text("utf-8")
PRINT_STYLES = Path(__file__).with_name("print.css").read_text("utf-8")

_DOCUMENT = """<!doctype html>
<html lang="{lang}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{styles}</style>
<body>
{body}
{scripts}</body>
</html>
"""
_SCRIPTS = """<script>{script}</script>
{too_old}
<script>
if (window.cmeans && window.DecompressionStream && "ariaLabel" in document.body
    && CSS.supports("color", "color-mix(in srgb, red, blue)")) {{
  document.getElementById("too-old").remove();
  document.querySelectorAll("[data-spec]").forEach(function (host) {{
    cmeans.mount(host, cmeans.fromBase64(host.dataset.spec));
    host.removeAttribute("data-spec");
  }});
}}
</script>
"""


def document(title: str, styles: str, *body: object, t: Words, script: bool = False) -> bytes:
    """All of `body` that is not `Html` stays text. A `widget` in it needs the `script`."""
    return _DOCUMENT.format(
        lang=t.html_lang,
        title=html.escape(title),
        styles=styles,
        body="\n".join(map(text, body)),
        scripts=_scripts(t) if script else "",
    ).encode()


def widget(spec: Spec, **attributes: str) -> Html:
    """The element in which the script draws a spec."""
    return tag("main", **attributes, **{"data-spec": base64.b64encode(pack(spec)).decode()})


def _scripts(t: Words) -> str:
    browsers = t("common.comma").join(OLDEST_BROWSERS)
    return _SCRIPTS.format(
        # Either of these would end or derail the script element.
        script=re.sub(r"<(?=/script|!--)", r"\\x3c", bundle.script(), flags=re.IGNORECASE),
        # It stays unless a script removes it, so a preview that runs none shows it too.
        too_old=tag("p", t("share.old_browser", browsers=browsers), id="too-old"),
    )
