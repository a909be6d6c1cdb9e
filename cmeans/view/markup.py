"""Small pieces of HTML in which all text stays text."""

import html
from collections.abc import Iterable, Sequence

from cmeans.view.palette import css_color
from cmeans.view.symbols import subscripts


class Html(str):
    """Markup that is already safe."""


def text(content: object) -> Html:
    return content if isinstance(content, Html) else Html(subscripts(html.escape(str(content))))


def tag(name: str, *content: object, **attributes: str) -> Html:
    """``tag("td", "a < b", class_="near")``"""
    pairs = "".join(f' {k.rstrip("_")}="{html.escape(v)}"' for k, v in attributes.items() if v)
    return Html(f"<{name}{pairs}>{''.join(map(text, content))}</{name}>")


def swatch(cluster: int, label: object) -> Html:
    return tag("span", tag("span", "● ", style=f"color:{css_color(cluster)}"), label)


def explained(name: object, value: object, meaning: object) -> Html:
    """A figure that explains itself on a tap. Put these in a ``cm-figures`` element."""
    summary = tag("summary", tag("small", name), tag("b", value))
    return tag("details", summary, tag("p", meaning))


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> Html:
    """The first cell of each row is its heading."""
    head = tag("tr", *(tag("th", cell, scope="col") for cell in header))
    body = (
        tag("tr", tag("th", first, scope="row"), *(tag("td", cell) for cell in rest))
        for first, *rest in rows
    )
    whole = tag("table", tag("thead", head), tag("tbody", *body))
    return tag("div", whole, class_="cm-table", tabindex="0")  # so that the keys can scroll it
