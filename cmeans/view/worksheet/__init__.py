"""The arithmetic of one step, as one would write it by hand, and the pseudocode beside it."""

from cmeans.view.worksheet.algorithms import explanation_of, phase_of
from cmeans.view.worksheet.sheet import Block, Formulas, Sheet
from cmeans.view.worksheet.tables import matrices

__all__ = ["Block", "Formulas", "Sheet", "arithmetic", "matrices", "pseudocode"]


def arithmetic(sheet: Sheet) -> list[Block]:
    return list(phase_of(sheet.step).writer(sheet))


def pseudocode(sheet: Sheet) -> str:
    """A Markdown list with TeX, in which the lines of this step are marked.

    All of it comes from the catalog, so it holds no text of a user's.
    """
    lines = []
    for key, is_lit in explanation_of(sheet.step.algorithm).pseudocode(sheet).items():
        words = sheet.t(f"worksheet.code.{key}")
        lines.append(f"1. <mark>{words}</mark>" if is_lit else f"1. {words}")
    return "\n".join(lines)
