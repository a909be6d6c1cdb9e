"""The catalogs: one folder a language, one TOML file a topic.

The key ``engine.k_too_large`` is the entry ``k_too_large`` of ``<language>/engine.toml``.
Entries are ``str.format`` templates.

All that is particular to one algorithm is in ``<language>/algorithms/<name>.toml``. Such a file
adds to several topics, so it spells out whole keys. Those that begin with the algorithm's name hold
for it alone: where fuzzy is spoken of, ``fuzzy.captions.update.moved`` takes the place of
``captions.update.moved`` (see `Words.about`).
"""

from __future__ import annotations

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from cmeans.text.numbers import number

LANGUAGES = ("en", "zh")
FOLDER = Path(__file__).parent


def _flatten(prefix: str, table: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, entry in table.items():
        if isinstance(entry, str):
            yield prefix + name, entry
        else:
            yield from _flatten(f"{prefix}{name}.", entry)


@cache
def catalog(lang: str) -> Mapping[str, str]:
    """All templates of one language, by key."""
    entries: dict[str, str] = {}
    folder = FOLDER / lang
    for path in sorted(folder.glob("*.toml")) + sorted(folder.glob("algorithms/*.toml")):
        topic = f"{path.stem}." if path.parent == folder else ""
        for key, template in _flatten(topic, tomllib.loads(path.read_text(encoding="utf-8"))):
            if key in entries:
                raise ValueError(f"{path} defines {key}, which another file has defined already")
            entries[key] = template
    return entries


@cache
def _catalog_about(lang: str, algorithm: str) -> Mapping[str, str]:
    general, prefix = catalog(lang), f"{algorithm}."
    own = {key.removeprefix(prefix): general[key] for key in general if key.startswith(prefix)}
    # A sentence that is replaced takes its singular form with it.
    return {key: general[key] for key in general if key.removesuffix("_one") not in own} | own


class Words:
    """Speaks one language: ``t("engine.k_too_large", k=9, n=5)``.

    Floats are rounded for reading, lists are joined, and a `Message` is translated in place.
    An entry ``key_one``, where there is one, replaces ``key`` when ``count`` is 1.
    The result is plain text; whoever puts it into HTML or Markdown escapes it.
    """

    def __init__(self, lang: str, algorithm: str | None = None) -> None:
        self.lang = lang
        self.html_lang = "zh-CN" if lang == "zh" else lang
        self._entries = _catalog_about(lang, algorithm) if algorithm else catalog(lang)

    def about(self, algorithm: str) -> Words:
        """The same language, with that algorithm's own entries in place of the general ones."""
        return Words(self.lang, algorithm)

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


@cache
def section(lang: str, prefix: str) -> dict[str, str]:
    """Templates for the browser to show, without their prefix."""
    entries = catalog(lang).items()
    return {key.removeprefix(prefix): text for key, text in entries if key.startswith(prefix)}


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


def joined(items: Sequence[object]) -> str:
    """A list as a sentence has it: "1, 2 and 3"."""
    *most, last = items
    if most:
        return Message("common.joined", most=most, last=last)
    return last if isinstance(last, Message) else str(last)


class InputError(ValueError):
    """A refusal that names its cause and the cure. `message` can be shown in any language."""

    def __init__(self, key: str, /, **values: Any) -> None:
        self.message = key if isinstance(key, Message) else Message(key, **values)
        super().__init__(self.message)

    @property
    def key(self) -> str:
        return self.message.key
