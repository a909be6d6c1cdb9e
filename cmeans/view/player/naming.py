"""The clusters' names in a player's spec."""

from __future__ import annotations

import json
import zlib
from collections.abc import Sequence

from cmeans.text import Words
from cmeans.view.names import Names, cluster_name
from cmeans.view.packing import pack


def shown_names(names: Names, t: Words) -> list[str]:
    """For a `RunSpec`."""
    return [name and cluster_name(names, cluster, t) for cluster, name in enumerate(names)]


def renamed(packed: bytes, names: Sequence[Names], t: Words) -> bytes:
    """A packed player with other names for each run. Making its frames anew could take seconds."""
    spec = json.loads(zlib.decompress(packed))
    for run, own in zip(spec["runs"], names, strict=True):
        run["names"] = shown_names(own, t)
    return pack(spec)
