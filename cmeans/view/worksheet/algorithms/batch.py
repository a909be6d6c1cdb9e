"""k-means (batch): assign all samples, then update all centers."""

from cmeans.view.worksheet.explanation import ASSIGN, START, UPDATE, Explanation
from cmeans.view.worksheet.sheet import Sheet


def pseudocode(sheet: Sheet) -> dict[str, bool]:
    phase = sheet.step.phase
    return {
        "start": phase == "start",
        "assign": phase == "assign",
        "stop": sheet.has_converged,
        "update": phase == "update",
        "repeat": False,
    }


EXPLANATION = Explanation(
    pseudocode=pseudocode, phases={"start": START, "assign": ASSIGN, "update": UPDATE}
)
