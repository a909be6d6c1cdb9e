"""Writes the specs as TypeScript declarations, against which the lint checks the JavaScript."""

import pkgutil
from collections.abc import Iterator, Sequence
from importlib import import_module
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import numpy as np

from cmeans.view import palette, specs
from cmeans.view.bundle import WEB

_PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null"}


def spell(hint: Any) -> str:
    """A Python type as the browser gets it from packing.py."""
    origin, parts = get_origin(hint), get_args(hint)
    if hint is Any:
        return "unknown"
    if is_typeddict(hint):
        return hint.__name__
    if origin in (Union, UnionType):
        return " | ".join(map(spell, parts))
    if origin is Literal:
        return " | ".join(f'"{value}"' for value in parts)
    if origin in (list, Sequence):
        return f"Array<{spell(parts[0])}>"
    if origin is tuple:
        return f"[{', '.join(map(spell, parts))}]"
    if origin is dict:
        return f"Record<string, {spell(parts[1])}>"
    if origin is None:
        return _PLAIN[hint]
    return f"{np.dtype(element_type(hint)).name.capitalize()}Array"


def element_type(array: Any) -> type:
    """np.int16 from ``NDArray[np.int16]``, which some versions of NumPy wrap in a dtype."""
    last = get_args(array)[-1]
    return element_type(last) if get_args(last) else last


def declare(names: dict[str, Any]) -> Iterator[str]:
    """A declaration for each TypedDict and each union among these."""
    for name, hint in names.items():
        if is_typeddict(hint):
            fields = [
                f"  {key}{'?' if key in hint.__optional_keys__ else ''}: {spell(field)};\n"
                for key, field in get_type_hints(hint).items()
            ]
            yield f"type {name} = {{\n{''.join(fields)}}};\n"
        elif get_origin(hint) in (Union, UnionType):
            yield f"type {name} = {spell(hint)};\n"


def main() -> None:
    names = vars(palette) | vars(specs)
    for module in pkgutil.iter_modules(specs.__path__):
        names |= vars(import_module(f"{specs.__name__}.{module.name}"))
    notice = "// Written from cmeans/view/specs by `python3 lab.py lint`. Edit the Python.\n"
    (WEB / "specs.d.ts").write_text(notice + "".join(declare(names)), "utf-8")


if __name__ == "__main__":
    main()
