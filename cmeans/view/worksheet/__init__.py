"""The arithmetic of one step, as one would write it by hand, and the pseudocode beside it."""

from cmeans.view.markup import Html
from cmeans.view.worksheet.algorithms import explanation_of, phase_of
from cmeans.view.worksheet.sheet import Block, Formulas, Sheet

__all__ = ["Block", "Formulas", "Sheet", "arithmetic", "code_lines", "pseudocode", "state"]


def arithmetic(sheet: Sheet) -> list[Block]:
    return list(phase_of(sheet.step).writer(sheet))


def state(sheet: Sheet) -> Html:
    """How things stand after the step: the matrices U and P, or what takes their place."""
    return explanation_of(sheet.step.algorithm).state(sheet)


def code_lines(sheet: Sheet) -> list[tuple[str, bool]]:
    """The pseudocode, with TeX between dollar signs, and whether this step carries out each line.

    All of it comes from the catalog, so it holds no text of a user's.
    """
    lines = explanation_of(sheet.step.algorithm).pseudocode(sheet).items()
    return [(sheet.t(f"worksheet.code.{key}"), is_lit) for key, is_lit in lines]


def pseudocode(sheet: Sheet) -> str:
    """As a Markdown list, in which the lines of this step are marked."""
    lines = (f"<mark>{words}</mark>" if is_lit else words for words, is_lit in code_lines(sheet))
    return "\n".join(f"1. {line}" for line in lines)
