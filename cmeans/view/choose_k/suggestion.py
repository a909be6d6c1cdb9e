"""The suggested k in words, with the reasons for it."""

from __future__ import annotations

from cmeans.analysis.choose_k.curves import MEASURES, Curves
from cmeans.analysis.choose_k.suggestion import CRISP, VOTERS, Suggestion
from cmeans.text import Words
from cmeans.view.markup import Html, tag


def suggestion_box(
    suggestion: Suggestion, curves: Curves, t: Words, *, working: bool = False
) -> Html:
    k, reason, top = suggestion.k, suggestion.reason, curves.top
    title = "found" if k else "none"
    if reason == "unfinished":
        title = "working" if working else "cut_short"
    sentences = [t(f"choose_k.verdict.{reason}", k=k, top=top)]
    if reason in ("elbow", "majority", "scattered"):
        sentences += _votes(suggestion, t)
    if curves.finest < top:
        sentences.append(t("choose_k.verdict.steps", k=curves.finest))
    if suggestion.tiny:
        sentences.append(t("choose_k.verdict.tiny", count=suggestion.tiny))
    others = {suggestion.choices.get(name) for name in MEASURES if name not in CRISP} - {k, None}
    if k and others:
        sentences.append(t("choose_k.verdict.fuzzy", ks=sorted(filter(None, others))))
    rule = tag("p", t("choose_k.verdict.rule"))
    return tag(
        "div",
        tag("h2", t(f"choose_k.verdict.{title}", k=k, top=top)),
        tag("p", t("common.space").join(sentences)),
        tag("details", tag("summary", t("choose_k.verdict.how")), rule),
        class_="cm-suggestion",
        role="status",
        **{"data-k": str(k or ""), "data-reason": reason},
    )


def _votes(suggestion: Suggestion, t: Words) -> list[str]:
    """Who chose what, beginning with the suggestion."""
    votes: dict[int, list[str]] = {}
    for name in CRISP if suggestion.reason == "elbow" else VOTERS:
        if k := suggestion.choices[name]:
            votes.setdefault(k, []).append(t(f"choose_k.name.{name}"))
    order = sorted(votes, key=lambda k: (k != suggestion.k, -len(votes[k]), k))
    return [t("choose_k.verdict.vote", k=k, measures=votes[k]) for k in order]
