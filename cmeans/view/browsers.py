"""The oldest browsers that work, and the script that says so to a visitor with an older one."""

import json
from pathlib import Path

from cmeans.text import LANGUAGES, words

# The first releases that have all that browsers.js looks for.
OLDEST = {"chrome": "112", "firefox": "121", "safari": "17"}


def script() -> str:
    """It carries every language, because it runs before the server has chosen one."""
    notes = {
        lang: {
            "lang": words(lang).html_lang,
            "text": words(lang)("shell.old_browser", **OLDEST),
            "close": words(lang)("shell.close"),
        }
        for lang in LANGUAGES
    }
    code = Path(__file__).with_suffix(".js").read_text("utf-8")
    return f"(function () {{\n{code}lendToArray();\ntellIfOld({json.dumps(notes)});\n}})();"
