"""Each algorithm in a few lines, with those of the present step lit."""

from cmeans.view.player.captions import last_steps
from cmeans.view.worksheet.sheet import Sheet

# A line is an entry of `worksheet.code`, followed by the phases that light it.
# "end" is the last step of a stage, and "join" a visit in the online first pass.
_SWEEPS = ("rho move stay", "transfer move", "sweep sweep")
_NEAREST = ("nearest move stay", "relocate move", "sweep sweep")
_LINES = {
    "batch": ("start start", "assign assign", "stop end", "update update", "repeat"),
    "medians": ("start start", "city_block assign", "stop end", "median update", "repeat"),
    "fuzzy": ("start start", "memberships assign", "settled end", "weighted update", "repeat"),
    "sequential": ("start start", "assign assign", "update update", *_NEAREST),
    "online": ("start start", "join join", *_NEAREST),
    "transfer": ("start start", "assign assign", "update update", *_SWEEPS),
    "swap": (
        "start start",
        "descend assign update",
        "polish move stay sweep",
        "swap swap",
        "give_up end",
    ),
    "isodata": (
        "start start",
        "assign assign",
        "delete delete",
        "update update",
        "split split",
        "merge merge",
        "unchanged end",
    ),
}


def pseudocode(sheet: Sheet) -> str:
    """A Markdown list with TeX and <mark>. All of it comes from the catalog."""
    step, ends = sheet.step, last_steps(sheet.history)
    online = sheet.settings.get("first_pass") == "online" and step.index <= ends[0]
    joins = step.phase == "move" and step.event.source is None
    lit = {"join" if joins else step.phase}
    for stage, end in zip(sheet.history.stages, ends, strict=True):
        if stage.stop_reason == "converged" and step.index == end:
            lit.add("end")
    lines = []
    for line in _LINES["online" if online else step.algorithm]:
        key, *phases = line.split()
        words = sheet.t(f"worksheet.code.{key}")
        lines.append(f"1. <mark>{words}</mark>" if lit & set(phases) else f"1. {words}")
    return "\n".join(lines)
