"""Which words are symbols with a subscript, such as J_c. The browser gets the same patterns.

Each pattern has two groups, the letter and the subscript, and means the same in JavaScript.
"""

import re
from collections.abc import Iterable

from cmeans.text import catalog


def _whole_word(pattern: str) -> re.Pattern[str]:
    # Not \b, because Chinese puts no space around a symbol and Python counts it as letters.
    return re.compile(rf"(?<![A-Za-z0-9_]){pattern}(?![A-Za-z0-9_])")


def pattern_for(sentences: Iterable[str]) -> re.Pattern[str]:
    """Matches the criteria (J_…, N_…) and transfer costs (ρ_…) that the sentences use, no others.

    So a new criterion is typeset once it has its words, and a user's column J_x stays as it is.
    """
    used = _whole_word("[JNρ]_[A-Za-z0-9]+").findall("\n".join(sentences))
    return _whole_word(f"(?=(.)_([A-Za-z0-9]+))(?:{'|'.join(sorted(set(used)))})")


SYMBOL = pattern_for(catalog("en").values())
# Lessons show no text of the user's, so there any letter may have indices: z_j, u_ji, Γ_j.
INDEXED_LETTER = _whole_word("([A-Za-zΓω])_([ij]+)")


def subscripts(markup: str) -> str:
    return SYMBOL.sub(r"<i>\1</i><sub>\2</sub>", markup)
