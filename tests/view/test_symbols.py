import json
import re

import pytest

from cmeans.text import LANGUAGES, catalog
from cmeans.ui.runtime.widgets import md
from cmeans.view import bundle, figures, markup
from cmeans.view.symbols import INDEXED_LETTER, SYMBOL, pattern_for


@pytest.mark.parametrize("symbol", ["J_c", "J_m", "J_L", "J_1", "ρ_ii", "ρ_ij", "ρ_il"])
def test_a_symbol_is_typeset_in_html_plotly_and_markdown(symbol):
    letter, subscript = symbol.split("_")
    html = f"使<i>{letter}</i><sub>{subscript}</sub>下降"
    assert markup.text(f"使{symbol}下降") == figures.literal(f"使{symbol}下降") == html
    assert md(f"使{symbol}下降") == f"使${letter}_{{{subscript}}}$下降"


@pytest.mark.parametrize(
    "name", ["my_x", "x_i", "J_x", "J_10", "J_cost", "DJ_c", "my_J_c", "J_c_2", "J_ii", "ρ_c"]
)
def test_a_name_that_only_looks_like_a_symbol_stays_text(name):
    assert markup.text(name) == figures.literal(name) == name
    assert md(name) == name.replace("_", "\\_")


def test_a_new_criterion_needs_only_its_words():
    pattern = pattern_for([*catalog("en").values(), "Sum of quartic errors J_q4"])
    assert pattern.findall("J_q4 < J_c, J_q, J_x") == [("J", "q4"), ("J", "c")]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_lesson_is_left_with_an_underscore(lang):
    texts = [text for key, text in catalog(lang).items() if key.startswith("lessons.")]
    prose = re.sub(r"\{.*?\}", "", "\n".join(texts))
    assert "u_ji" in prose
    assert re.findall(r".?_.?", INDEXED_LETTER.sub("", SYMBOL.sub("", prose))) == []


def test_the_browser_gets_the_same_patterns():
    sent = dict(re.findall(r"^const (\w+) = (\".*\");$", bundle.own_script(), re.MULTILINE))
    assert json.loads(sent["SYMBOL"]) == SYMBOL.pattern
    assert json.loads(sent["INDEXED_LETTER"]) == INDEXED_LETTER.pattern
