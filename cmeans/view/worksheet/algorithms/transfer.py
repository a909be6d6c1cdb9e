"""Transfer: each sample in turn moves if that lowers J_c, which its values of ρ tell."""

from cmeans.view.worksheet.explanation import ASSIGN, START, UPDATE, Explanation, sweep_phases
from cmeans.view.worksheet.sheet import Sheet


def pseudocode(sheet: Sheet) -> dict[str, bool]:
    phase = sheet.step.phase
    return {
        "start": phase == "start",
        "assign": phase == "assign",
        "update": phase == "update",
        "rho": phase in ("move", "stay"),
        "transfer": phase == "move",
        "sweep": phase == "sweep",
    }


EXPLANATION = Explanation(
    pseudocode=pseudocode,
    phases={"start": START, "assign": ASSIGN, "update": UPDATE, **sweep_phases("transfer")},
)
