"""The suggested k in words, with the reasons for it."""

from __future__ import annotations

from cmeans.analysis.choose_k.curves import MEASURES, Curves
from cmeans.analysis.choose_k.suggestion import CRISP, VOTERS, Suggestion
from cmeans.text import Message, Words
from cmeans.view.markup import Html, tag


def suggestion_box(
    suggestion: Suggestion, curves: Curves, t: Words, *, working: bool = False
) -> Html:
    why = t("common.space").join(map(t.show, reasons(suggestion, curves)))
    rule = tag("p", t("choose_k.verdict.rule"))
    return tag(
        "div",
        tag("h2", t.show(verdict_title(suggestion, curves, working=working))),
        tag("p", why),
        tag("details", tag("summary", t("choose_k.verdict.how")), rule),
        class_="cm-suggestion",
        role="status",
        **{"data-k": str(suggestion.k or ""), "data-reason": suggestion.reason},
    )


def verdict_title(suggestion: Suggestion, curves: Curves, *, working: bool = False) -> Message:
    title = "found" if suggestion.k else "none"
    if suggestion.reason == "unfinished":
        title = "working" if working else "cut_short"
    return Message(f"choose_k.verdict.{title}", k=suggestion.k, top=curves.top)


def reasons(suggestion: Suggestion, curves: Curves) -> list[Message]:
    k, reason = suggestion.k, suggestion.reason
    sentences = [Message(f"choose_k.verdict.{reason}", k=k, top=curves.top)]
    if reason in ("elbow", "majority", "scattered"):
        sentences += _votes(suggestion)
    if curves.finest < curves.top:
        sentences.append(Message("choose_k.verdict.steps", k=curves.finest))
    if suggestion.tiny:
        sentences.append(Message("choose_k.verdict.tiny", count=suggestion.tiny))
    others = {suggestion.choices.get(name) for name in MEASURES if name not in CRISP} - {k, None}
    if k and others:
        sentences.append(Message("choose_k.verdict.fuzzy", ks=sorted(filter(None, others))))
    return sentences


def _votes(suggestion: Suggestion) -> list[Message]:
    """Who chose what, beginning with the suggestion."""
    votes: dict[int, list[Message]] = {}
    for name in CRISP if suggestion.reason == "elbow" else VOTERS:
        if k := suggestion.choices[name]:
            votes.setdefault(k, []).append(Message(f"choose_k.name.{name}"))
    order = sorted(votes, key=lambda k: (k != suggestion.k, -len(votes[k]), k))
    return [Message("choose_k.verdict.vote", k=k, measures=votes[k]) for k in order]
