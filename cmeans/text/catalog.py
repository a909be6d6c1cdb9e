"""The catalogs: one folder a language, one TOML file a topic.

The key ``engine.k_too_large`` is the entry ``k_too_large`` of ``<language>/engine.toml``.
Entries are ``str.format`` templates.
"""

from __future__ import annotations

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from cmeans.text.numbers import number

LANGUAGES = ("en", "zh")


def _flatten(prefix: str, table: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, entry in table.items():
        if isinstance(entry, str):
            yield f"{prefix}.{name}", entry
        else:
            yield from _flatten(f"{prefix}.{name}", entry)


@cache
def catalog(lang: str) -> Mapping[str, str]:
    """All templates of one language, by key."""
    entries: dict[str, str] = {}
    for path in sorted((Path(__file__).parent / lang).glob("*.toml")):
        entries.update(_flatten(path.stem, tomllib.loads(path.read_text(encoding="utf-8"))))
    return entries


class Words:
    """Speaks one language: ``t("engine.k_too_large", k=9, n=5)``.

    Floats are rounded for reading, lists are joined, and a `Message` is translated in place.
    An entry ``key_one``, where there is one, replaces ``key`` when ``count`` is 1.
    The result is plain text; whoever puts it into HTML or Markdown escapes it.
    """

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.html_lang = "zh-CN" if lang == "zh" else lang
        self._entries = catalog(lang)

    def __call__(self, key: str, /, **values: Any) -> str:
        template = self._entries[key]
        if values.get("count") == 1:
            template = self._entries.get(f"{key}_one", template)
        return template.format_map({name: self.show(value) for name, value in values.items()})

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def show(self, value: Any) -> Any:
        """A value as it reads in a sentence."""
        if isinstance(value, Message):
            return self(value.key, **value.values)
        if isinstance(value, float):
            return number(value)
        if isinstance(value, list | tuple):
            return self._entries["common.comma"].join(str(self.show(item)) for item in value)
        return value


@cache
def words(lang: str) -> Words:
    return Words(lang)


class Message(str):
    """A sentence whose language is not chosen yet. As a string, it is the English one."""

    key: str
    values: dict[str, Any]

    def __new__(cls, key: str, /, **values: Any) -> Message:
        message = super().__new__(cls, words("en")(key, **values))
        message.key, message.values = key, values
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.key,), self.values


class InputError(ValueError):
    """A refusal that names its cause and the cure. `message` can be shown in any language."""

    def __init__(self, key: str, /, **values: Any) -> None:
        self.message = key if isinstance(key, Message) else Message(key, **values)
        super().__init__(self.message)

    @property
    def key(self) -> str:
        return self.message.key
