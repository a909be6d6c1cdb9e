"""A program's choice of language."""

from typing import Any

from cmeans.engine.settings import check_name
from cmeans.text import LANGUAGES, InputError, Words, words


def words_of(lang: Any) -> Words:
    return words(check_name("lang", lang, LANGUAGES))


def translate(sentence: str | Exception, lang: str) -> str:
    """A note, a refusal or a warning from here, in "en" or "zh". Other text stays as it is."""
    if isinstance(sentence, InputError | Warning) and sentence.args:
        sentence = sentence.args[0]
    return str(words_of(lang).show(sentence))
