"""Swap: converge, move one center far away, and keep that if J_c ends lower."""

from collections.abc import Iterator

from cmeans.engine import Step, Swapped
from cmeans.text import apart
from cmeans.view.worksheet.explanation import (
    ASSIGN,
    START,
    UPDATE,
    Explanation,
    Phase,
    sweep_phases,
)
from cmeans.view.worksheet.iterations import distance_table
from cmeans.view.worksheet.sheet import Block, Formulas, Sheet, center, numeral, tex
from cmeans.view.worksheet.story import Story, last_steps


def pseudocode(sheet: Sheet) -> dict[str, bool]:
    phase = sheet.step.phase
    return {
        "start": phase == "start",
        "descend": phase in ("assign", "update"),
        "polish": phase in ("move", "sweep"),
        "swap": phase == "swap",
        "give_up": sheet.has_converged,
    }


def swap_title(story: Story, step: Step) -> str:
    return story.t("captions.title.swap", number=story.steps_of("swap").index(step.index) + 1)


def swapped(story: Story, step: Step) -> str:
    """A swap is judged by where the descent after it ends, and not by the jump itself."""
    event: Swapped = step.event
    t, jcs = story.t, story.history.jcs
    ends = [*(later - 1 for later in story.steps_of("swap")), *last_steps(story.history)]
    before, after = apart(jcs[step.index - 1], jcs[min(end for end in ends if end >= step.index)])
    jump = t("captions.swapped.jump", center=step.ids[event.center] + 1, count=event.tried)
    way = "rises" if step.jc > jcs[step.index - 1] else "falls"
    return t("common.space").join([jump, t(f"captions.swapped.{way}", before=before, after=after)])


def swap(sheet: Sheet) -> Iterator[Block]:
    before, step, j = sheet.before, sheet.step, sheet.step.event.center
    yield sheet.say("worksheet.swap", center=numeral(step, j))
    old, new = sheet.point(before.centers[j]), sheet.point(step.centers[j])
    jcs = rf"J_c\colon {tex(before.jc, 6)} \to {tex(step.jc, 6)}"
    yield Formulas([rf"{center(step, j)}\colon {old} \to {new}", jcs])
    yield distance_table(sheet, "rearranged")


EXPLANATION = Explanation(
    pseudocode=pseudocode,
    phases={
        "start": START,
        "assign": ASSIGN,
        "update": UPDATE,
        **sweep_phases("swap"),
        "swap": Phase(title=swap_title, caption=swapped, writer=swap, by_nearest_center=True),
    },
)
