"""Sequential: each sample in turn goes to its nearest center, and the means follow at once."""

from cmeans.view.worksheet.explanation import ASSIGN, START, UPDATE, Explanation, sweep_phases
from cmeans.view.worksheet.sheet import Sheet


def pseudocode(sheet: Sheet) -> dict[str, bool]:
    phase = sheet.step.phase
    joins = phase == "move" and sheet.step.event.source is None
    # A later stage begins with a partition, so it has no first pass to make.
    if sheet.settings["first_pass"] == "online" and sheet.stage.first_step == 0:
        first_pass = {"join": joins}
    else:
        first_pass = {"assign": phase == "assign", "update": phase == "update"}
    return {
        "start": phase == "start",
        **first_pass,
        "nearest": phase in ("move", "stay") and not joins,
        "relocate": phase == "move" and not joins,
        "sweep": phase == "sweep",
    }


EXPLANATION = Explanation(
    pseudocode=pseudocode,
    phases={"start": START, "assign": ASSIGN, "update": UPDATE, **sweep_phases("sequential")},
)
