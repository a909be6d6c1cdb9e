"""The heading above each of the page's charts, and the notes below it."""

from __future__ import annotations

from cmeans.analysis.choose_k.suggestion import Suggestion
from cmeans.text import Words
from cmeans.view.markup import Html, tag
from cmeans.view.projection import Projection


def heading(title: str, badge: str, read: str, explanation: str, tone: str = "") -> Html:
    """Above a chart: its name, which explains itself on a tap, and how to read it."""
    mark = [tag("mark", badge, **{"data-tone": tone})] if badge else []
    summary = tag("summary", tag("b", title), *mark)
    details = tag("details", summary, tag("p", explanation))
    return tag("div", details, tag("small", read), class_="cm-measure")


def measure_heading(measure: str, suggestion: Suggestion, t: Words) -> Html:
    choice, badge = suggestion.choices.get(measure), ""
    if measure in suggestion.choices:
        badge = t("choose_k.choice", k=choice) if choice else t("choose_k.no_elbow")
    tone = "" if not suggestion.k else "good" if choice == suggestion.k else "bad"
    name, read, why = (t(f"choose_k.{part}.{measure}") for part in ("name", "read", "explain"))
    return heading(name, badge, read, why, tone)


def sample_note(size: int, n: int, t: Words) -> str:
    return t("choose_k.sampled", size=f"{size:,}", n=f"{n:,}") if size < n else ""


def projection_notes(projection: Projection, t: Words) -> list[str]:
    """Without the note on how many samples the player draws: these pictures draw fewer."""
    return [t.show(note) for note in projection.notes if note.key != "player.sampled"]
