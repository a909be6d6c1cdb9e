"""The worksheet's TeX as plain HTML, for a page that has no script and no font of its own.

MathML would look better in a browser, but word processors drop it from a page. So fractions are
written with a slash, and all else with letters, subscripts and superscripts.
"""

from __future__ import annotations

import html
import re
from collections import deque

from cmeans.view.markup import Html

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\d+(?:\.\d+)?|\S")
_RELATIONS = {"=": "=", "<": "&lt;", ">": "&gt;", r"\in": "∈", r"\ne": "≠", r"\le": "≤"}
_RELATIONS |= {r"\ge": "≥", r"\to": "→", r"\leftarrow": "←", r"\cdot": "·", r"\times": "×"}
_RELATIONS |= {r"\mid": "|"}
_SIGNS = {"+": "+", "-": "−"}
_SYMBOLS = {
    **{r"\rho": "<i>ρ</i>", r"\omega": "<i>ω</i>", r"\sigma": "<i>σ</i>", r"\sum": " Σ"},
    **{r"\lVert": " ‖", r"\rVert": "‖", r"\lvert": " |", r"\rvert": "|", r"\dots": "…"},
    **{r"\pi": "<i>π</i>", r"\gamma": "<i>γ</i>", r"\delta": "<i>δ</i>", r"\Delta": "Δ"},
    **{r"\varepsilon": "<i>ε</i>", r"\Sigma": "<span>Σ</span>", r"\quad": "\u2003"},
    **{r"\ln": " ln ", r"\min": " min", r"\max": " max", "&": ", ", r"\\": "; "},
    **{r"\colon": ": ", ",": ", ", r"\{": "{", r"\}": "}"},
    **dict.fromkeys((r"\big", r"\Big", r"\left", r"\right", r"\allowbreak", r"\,"), ""),
}
Tokens = deque[str]


def formula(tex: str) -> Html:
    return Html(f'<span class="cm-formula">{_row(deque(_TOKEN.findall(tex)))}</span>')


def with_formulas(line: str) -> Html:
    """A line of pseudocode from the catalog, in which TeX stands between dollar signs."""
    parts = (formula(p) if i % 2 else html.escape(p) for i, p in enumerate(line.split("$")))
    return Html("".join(parts).replace("&lt;br&gt;", "<br>"))


def _row(tokens: Tokens) -> str:
    """Up to the closing brace, or the end."""
    row = ""
    while tokens and (token := tokens.popleft()) != "}":
        if token in _SIGNS:
            is_unary = not row or row.endswith((" ", "(", "[", "{", " |", " ‖"))
            row += _SIGNS[token] if is_unary else f" {_SIGNS[token]} "
        elif token in _RELATIONS:
            is_alone = not row and tokens and tokens[0] == "}"  # as in 2{\times}10^6
            row += _RELATIONS[token] if is_alone else f" {_RELATIONS[token]} "
        elif token in ("_", "^"):
            name, is_sum = "sub" if token == "_" else "sup", row.endswith(("Σ", "min", "max"))
            row += f"<{name}>{_argument(tokens).replace(' ', '')}</{name}>" + " " * is_sum
        elif token in (r"\frac", r"\dfrac"):
            fraction = f"{_operand(_argument(tokens))}/{_operand(_argument(tokens))}"
            row += fraction if row.endswith("(") else f"({fraction})"
        else:
            row += _item(token, tokens)
    return re.sub(" +", " ", row).strip()


def _argument(tokens: Tokens) -> str:
    return _item(tokens.popleft(), tokens)


def _operand(part: str) -> str:
    return f"({part})" if " " in part or "×" in part else part


def _item(token: str, tokens: Tokens) -> str:
    if token == "{":
        return _row(tokens)
    if token == r"\boxed":
        return f"<b>{_argument(tokens)}</b>"
    if token == r"\operatorname":
        return re.sub("</?i>", "", _argument(tokens))
    if token == r"\sqrt":
        return f"√[{_argument(tokens)}]"
    if token in (r"\begin", r"\end"):  # of a matrix, which is written row by row
        _argument(tokens)
        return "[" if token == r"\begin" else "]"
    if token == r"\bar":
        return _argument(tokens).replace("</i>", "\u0304</i>")
    if token.startswith("\\") or token in _SYMBOLS:
        return _SYMBOLS[token]
    return f"<i>{token}</i>" if token.isalpha() else html.escape(token)
