"""A run to take away: one HTML file that plays offline, and the Python that reproduces it."""

from __future__ import annotations

import base64
import re
from urllib.parse import urlencode

from cmeans.data.dataset import Dataset
from cmeans.engine import Partition, Rows
from cmeans.experiment import Experiment, to_query
from cmeans.text import Words
from cmeans.view import bundle
from cmeans.view.describe import describe
from cmeans.view.markup import tag, text
from cmeans.view.packing import pack
from cmeans.view.specs import Spec

INLINE_UP_TO = 60  # numbers in a data set that is written out in the code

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


def python_code(experiment: Experiment, dataset: Dataset, t: Words) -> str:
    """A program that gives the same history. Large uploaded data comes from a file beside it."""
    if dataset.X.size <= INLINE_UP_TO:
        data = f"X = {dataset.X.tolist()}"
    elif experiment.source.name == "upload":
        data = f'import numpy as np\n\nX = np.load("samples.npy")  # {t("share.samples_comment")}'
    else:
        query = to_query(experiment)
        source = dict(list(query.items())[1 : list(query).index("k")])
        data = f'X = cmeans.example("{urlencode(source)}")'
    first, *rest = experiment.stages
    init = experiment.init
    start = f"cmeans.{init!r}" if isinstance(init, Rows | Partition) else repr(init)
    arguments = [f"k={experiment.k}", f"algorithm={first.algorithm!r}"]
    arguments += [f"init={start}"]
    arguments += [f"seed={experiment.seed}", f"run={experiment.run}", *_keywords(first.settings)]
    lines = ["import cmeans", "" if data.startswith("X") else None, data]
    lines.append(f"history = cmeans.fit(X, {', '.join(arguments)})")
    for stage in rest:
        arguments = [repr(stage.algorithm), f"seed={experiment.seed}", *_keywords(stage.settings)]
        lines.append(f"history = history.then({', '.join(arguments)})")
    lines.append("print(history.jc, history.n_iter, history.stop_reason)")
    return "\n".join(line for line in lines if line is not None)


def _keywords(settings: dict[str, object]) -> list[str]:
    return [f"{name}={value!r}" for name, value in settings.items() if value is not None]
