"""What every report ends with: the link and the Python that give the same numbers."""

from __future__ import annotations

import html
import textwrap

from cmeans.view.markup import Html, tag
from cmeans.view.report.paper import Paper
from cmeans.view.report.setup import Context

CODE_COLUMNS = 78
LONGEST_CODE = 6_000  # characters; a start that the user gave can be as long as the data


def reproduce_section(paper: Paper, context: Context, code: str) -> None:
    t, link = context.t, context.link
    paper.section(t("report.reproduce"))
    if link is None:
        paper.say(t("report.no_link"))
    else:
        is_upload = context.source.name == "upload"
        paper.say(t("report.upload_link" if is_upload else "report.link"), style="cm-lead-in")
        paper.add(tag("p", tag("a", _verbatim(link), href=link), class_="cm-link"))
        paper.say(t("report.local_link") * context.is_local, style="cm-note")
    if len(code) > LONGEST_CODE:
        paper.say(t("report.no_code"))
    else:
        paper.say(t("report.code"), style="cm-lead-in")
        paper.add(tag("pre", _verbatim("\n".join(map(_wrapped, code.splitlines())))))


def _wrapped(line: str) -> str:
    """A long line is a call or a list, so it may break at the spaces within its brackets."""
    if "#" in line or ", " not in line:
        return line
    indent = " " * (4 + len(line) - len(line.lstrip()))
    return textwrap.fill(
        line, CODE_COLUMNS, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def _verbatim(text: str) -> Html:
    """A J_c in it is not typeset."""
    return Html(html.escape(text))
