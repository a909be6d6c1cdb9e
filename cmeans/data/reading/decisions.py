"""What the reader decided, so that each decision can be shown in a line and overruled."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cmeans.text import InputError, Message

ROW_KEYS = ("first_row", "header", "last_row")
KEYS = ("sheet", "encoding", "separator", "samples", *ROW_KEYS, "decimal", "totals")


@dataclass(frozen=True)
class Decision:
    key: str  # the keyword of `read_table` that overrules it
    value: Any
    options: Sequence[Any]
    message: Message
    question: Message | None = None  # what is unclear, where the file allows another reading
    answers: Sequence[Any] = ()  # the values that the question offers


class Decisions:
    """The caller's overrides, and the record of one reading."""

    def __init__(self, overrides: Mapping[str, Any]) -> None:
        for key in overrides.keys() - set(KEYS):
            raise InputError("reading.unknown_setting", value=key, choices=KEYS)
        self._overrides = {key: value for key, value in overrides.items() if value is not None}
        self.made: dict[str, Decision] = {}
        self.notes: list[Message] = []

    def given(self, key: str, options: Sequence[Any] | None = None, guess: Any = None) -> Any:
        """The caller's choice, or else the guess."""
        value = self._overrides.get(key, guess)
        if options is None or key not in self._overrides:
            return value
        if value not in options:
            span = isinstance(options, range)
            choices = f"{options[0]}–{options[-1]}" if span else [repr(one) for one in options]
            raise InputError("reading.bad_setting", name=key, value=repr(value), choices=choices)
        return options[options.index(value)]

    def record(self, key: str, value: Any, options: Sequence[Any], message: Message) -> None:
        self.made[key] = Decision(key, value, options, message)

    def ask(self, key: str, quoted: str, answers: Sequence[Any]) -> None:
        """Mark a decision as a question for the user, unless the caller made it."""
        if key not in self._overrides:
            question = Message(f"reading.unclear.{key}", value=excerpt(quoted))
            self.made[key] = replace(self.made[key], question=question, answers=answers)


def excerpt(text: str, length: int = 40) -> str:
    """A user's text, short enough to quote in a sentence."""
    text = " ".join(text[: 4 * length].split())
    return text if len(text) <= length else text[: length - 1] + "…"
