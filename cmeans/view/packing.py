"""What goes to the browser: deflated JSON, with arrays as typed bytes. See web/unpack.js."""

import base64
import json
import zlib
from typing import Any

import numpy as np

from cmeans.view.specs import Spec

_BROWSER_TYPES = ("u1", "i2", "u2", "i4", "f4", "f8")


def _encode(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if value.ndim > 1:
        return list(value)
    kind = value.dtype.str[1:]
    kind = kind if kind in _BROWSER_TYPES else "f8"
    return {"$array": kind, "bytes": base64.b64encode(value.astype(f"<{kind}").tobytes()).decode()}


def pack(spec: Spec) -> bytes:
    text = json.dumps(
        spec, default=_encode, ensure_ascii=False, allow_nan=False, separators=(",", ":")
    )
    return zlib.compress(text.encode(errors="replace"), 1)
