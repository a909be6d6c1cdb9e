"""Plotly.js from the `plotly` package, without the kinds of plot that are never drawn here.

Maps and forty other kinds are half of its bytes, and of the time that a phone needs to start it.
Its file is a row of modules, each a function that the others call by name, and the last one
registers every kind. So that list is shortened, and the modules that nothing names are left out.
"""

from __future__ import annotations

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import pairwise

TRACES = ("bar", "heatmap", "scatter3d", "scattergl")  # "scatter" is part of Plotly's core

_NAME = r"[A-Za-z_$][\w$]*"
# The last module: the function that wraps every module, and the list of kinds.
_LAST = re.compile(rf"var {_NAME}=({_NAME})\([^;]*;{_NAME}\.register\(\[([\w$(),]+)\]\)")
_CALLED = re.compile(rf"(?<![\w$.])({_NAME})\(\)")
# A module in the newer style has no function around it, and lies between two of the others.
# It is known by the function that starts it.
_STARTER = re.compile(rf'[ ,]({_NAME})=({_NAME})\(\(\)=>\{{')
_KIND = re.compile(r'moduleType:"\w+",name:"(\w+)"')


def whole() -> str:
    return (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")


def trimmed(script: str) -> str:
    """The script with `TRACES` alone, or all of it if it is not laid out as expected."""
    try:
        return _trim(script)
    except (LookupError, ValueError):
        logging.getLogger(__name__).warning("This release of Plotly.js is sent whole.")
        return script


def _trim(script: str) -> str:
    last = _LAST.search(script, script.rfind("});var "))
    if last is None:
        raise LookupError
    starts = list(re.finditer(rf"\}}\);var ({_NAME})={re.escape(last[1])}\(", script))
    # A part is named by its place in the row. The first holds what all share, the last the list.
    cuts = [0, *(start.start() + len("});") for start in starts)]
    parts = [script[begin:end] for begin, end in pairwise(cuts)]
    starters = [(at, *found) for at, part in enumerate(parts) for found in _STARTER.findall(part)]
    [(wrapper, _)] = Counter(wrapper for _, _, wrapper in starters).most_common(1)
    homes = {name: at for at, name, other in starters if other == wrapper}
    homes |= {start[1]: at for at, start in enumerate(starts[:-1], 1)}
    calls = [[homes[name] for name in _CALLED.findall(part) if name in homes] for part in parts]

    def kind_of(entry: str) -> str:
        kinds = (_KIND.search(parts[at]) for at in _reached([homes[entry]], calls))
        return next((kind[1] for kind in kinds if kind), "")

    entries = {kind_of(entry): entry for entry in _CALLED.findall(last[2])}
    wanted = ",".join(f"{entries[trace]}()" for trace in TRACES)
    ending = script[cuts[-1] : last.start(2)] + wanted + script[last.end(2) :]
    needed = [0, *(homes[name] for name in _CALLED.findall(ending) if name in homes)]
    return "".join(parts[at] for at in sorted(_reached(needed, calls))) + ending


def _reached(first: Iterable[int], calls: list[list[int]]) -> Iterator[int]:
    """These parts and all that they call, the nearest first."""
    queue = list(dict.fromkeys(first))
    seen = set(queue)
    for at in queue:
        yield at
        queue += [called for called in dict.fromkeys(calls[at]) if called not in seen]
        seen.update(calls[at])
