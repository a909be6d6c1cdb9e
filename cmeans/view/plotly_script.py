"""Plotly.js from the `plotly` package, without the kinds of plot that are never drawn here.

Maps and forty other kinds are half of its bytes, and of the time that a phone needs to start it.
Its file is a row of modules, each a function that the others call by name, and the last one
registers every kind. So that list is shortened, and the modules that nothing calls are left out.
"""

from __future__ import annotations

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import pairwise

TRACES = ("bar", "heatmap", "scattergl")  # "scatter" is part of Plotly's core
LATE = "scatter3d"  # takes twice as long to start as all the rest, so it waits for its first plot

_REGISTER = """{plotly}.register([{traces}]);
{plotly}.react = ((react) => (node, data, ...rest) => {{
  if (data.some((trace) => trace.type === "{late}")) {plotly}.register({late_module}());
  return react(node, data, ...rest);
}})({plotly}.react)"""

_NAME = r"[A-Za-z_$][\w$]*"
_LAST_MODULE = re.compile(
    rf"var {_NAME}=(?P<wrapper>{_NAME})\([^;]*;"
    rf"(?P<call>(?P<plotly>{_NAME})\.register\(\[(?P<list>[\w$(),]+)\]\))"
)
_CALLED = re.compile(rf"(?<![\w$.])({_NAME})\(\)")
_GIVEN_A_FUNCTION = re.compile(rf"[ ,]({_NAME})=({_NAME})\(\(\)=>\{{")
_KIND = re.compile(r'moduleType:"\w+",name:"(\w+)"')


def whole() -> str:
    return (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")


def trimmed(script: str) -> str:
    """The script with our kinds of plot alone, or all of it if it is not laid out as expected."""
    try:
        return _trim(script)
    except LookupError:
        logging.getLogger(__name__).warning("This release of Plotly.js is sent whole.")
        return script


def _trim(script: str) -> str:
    last = _LAST_MODULE.search(script, script.rfind("});var "))
    if last is None:
        raise LookupError
    starts = list(re.finditer(rf"\}}\);var ({_NAME})={re.escape(last['wrapper'])}\(", script))
    # A part is known by its place in the row. The first holds what all share.
    cuts = [0, *(start.start() + len("});") for start in starts)]
    parts = [script[begin:end] for begin, end in pairwise(cuts)]
    homes = _between(parts) | {start[1]: at for at, start in enumerate(starts[:-1], 1)}

    def called_in(code: str) -> list[int]:
        return [homes[name] for name in _CALLED.findall(code) if name in homes]

    calls = [called_in(part) for part in parts]

    def kind_of(module: str) -> str:
        kinds = (_KIND.search(parts[at]) for at in _reached([homes[module]], calls))
        return next((kind[1] for kind in kinds if kind), "")

    modules = {kind_of(module): module for module in _CALLED.findall(last["list"])}
    register = _REGISTER.format(
        plotly=last["plotly"],
        traces=",".join(f"{modules[trace]}()" for trace in TRACES),
        late=LATE,
        late_module=modules[LATE],
    )
    ending = script[cuts[-1] : last.start("call")] + register + script[last.end("call") :]
    return "".join(parts[at] for at in sorted(_reached([0, *called_in(ending)], calls))) + ending


def _between(parts: list[str]) -> dict[str, int]:
    """Modules in the newer style lie between the others, each with a function that starts it.

    Those functions have a wrapper of their own, which is the commonest in this form.
    """
    found = [(at, one) for at, part in enumerate(parts) for one in _GIVEN_A_FUNCTION.finditer(part)]
    commonest = Counter(one[2] for _, one in found).most_common(1)[0][0]
    return {one[1]: at for at, one in found if one[2] == commonest}


def _reached(first: Iterable[int], calls: list[list[int]]) -> Iterator[int]:
    """These parts and all that they call, the nearest first."""
    queue = list(dict.fromkeys(first))
    seen = set(queue)
    for at in queue:
        yield at
        queue += [called for called in dict.fromkeys(calls[at]) if called not in seen]
        seen.update(calls[at])
