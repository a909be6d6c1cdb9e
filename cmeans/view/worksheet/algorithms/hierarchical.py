"""Hierarchical clustering: the nearest two clusters merge, and the distance matrix shrinks."""

import math
from collections.abc import Iterator

import numpy as np

from cmeans.data.dataset import Dataset
from cmeans.engine import Joined, Step
from cmeans.text import Words, number
from cmeans.view.markup import Html, tag
from cmeans.view.worksheet.explanation import Explanation, Phase
from cmeans.view.worksheet.linkages import (
    LINKAGES,
    Linkage,
    distances,
    nearest_pairs,
    terms_needed,
)
from cmeans.view.worksheet.lists import member_lists, names_of, titled
from cmeans.view.worksheet.sentences import LISTED_UP_TO, start_title
from cmeans.view.worksheet.sheet import Block, Formulas, Sheet, cheapest, tex
from cmeans.view.worksheet.story import Story, stage_at

WHOLE_UP_TO = 10  # clusters in a distance matrix, which then fits across a printed page
NEAREST = 5  # pairs, or entries of the new row, where there are more clusters
_MOST_TERMS = 400_000_000  # that are worked through between two key presses


def pseudocode(sheet: Sheet) -> dict[str, bool]:
    is_merge = sheet.step.phase == "merge"
    return {
        "singletons": not is_merge,
        "nearest": is_merge,
        "new_row": is_merge,
        "enough": sheet.has_converged,
    }


def _name(dataset: Dataset, state: Step, cluster: int, t: Words, short: bool = False) -> str:
    """A small cluster goes by its members, as in a textbook."""
    if (size := int(state.sizes[cluster])) > LISTED_UP_TO:
        return t(f"captions.group.{'short' if short else 'many'}", number=cluster + 1, size=size)
    members = np.flatnonzero(state.labels == cluster)
    return t("captions.group.few", names=names_of(dataset, members, LISTED_UP_TO))


def _in_row_order(state: Step, clusters: np.ndarray | list[int]) -> list[int]:
    """By their first members."""
    return sorted(map(int, clusters), key=lambda j: int((state.labels == j).argmax()))


def alone(story: Story, step: Step) -> str:
    return story.t("captions.alone", count=story.dataset.n)


def merge_title(story: Story, step: Step) -> str:
    return story.t("captions.title.merge", number=step.iteration, count=len(step.sizes))


def merged(story: Story, step: Step) -> str:
    event: Joined = step.event
    before = story.step_before(step)
    pair = _in_row_order(before, [event.kept, event.gone])
    first, second = (_name(story.dataset, before, j, story.t) for j in pair)
    linkage = stage_at(story.history, step.index).settings["linkage"]
    values = {"first": first, "second": second, "distance": event.distance, "rise": event.rise}
    return story.t(f"captions.merge.{linkage}", **values)


def start(sheet: Sheet) -> Iterator[Block]:
    step, X = sheet.step, sheet.dataset.X
    if len(X) == 1:
        yield sheet.introduce(0)
        return
    sample = sheet.picked or 0
    gaps = np.sqrt(sheet.metric.measure(X - X[sample]))
    gaps[sample] = np.inf
    other = int(gaps.argmin())
    first, second = names_of(sheet.dataset, [sample, other], 2)
    yield sheet.say("worksheet.start", first=first, second=second)
    worked = sheet.distance(sample, step, step.labels[other])
    yield Formulas([rf"D = \sqrt{{{worked}}} = {tex(gaps[other])}"])
    following = sheet.history[1].event if len(sheet.history) > 1 else None
    is_merge = isinstance(following, Joined)
    yield from _least(sheet, step, following if is_merge else None, "start")


def merge(sheet: Sheet) -> Iterator[Block]:
    event: Joined = sheet.step.event
    before, linkage = sheet.before, _linkage(sheet)
    p, q = _in_row_order(before, [event.kept, event.gone])
    yield from _least(sheet, before, event, "before")
    first, second = (_name(sheet.dataset, before, j, sheet.t) for j in (p, q))
    yield sheet.say("worksheet.merging", first=first, second=second)
    a, b = before.sizes[[p, q]].tolist()
    gap = tex(event.rise * (a + b) / (a * b))
    rule = r"\frac{n_p n_q}{n_p + n_q} \lVert z_p - z_q \rVert^2"
    yield Formulas(
        [
            rf"D_{{pq}} = {linkage.meaning} = \boxed{{{tex(event.distance)}}}",
            rf"\Delta J_c = {rule} = \frac{{{a} \times {b}}}{{{a + b}}} \times {gap}"
            f" = {tex(event.rise)}",
        ]
    )
    if len(before.sizes) > 2 and _is_affordable(sheet, before, np.array([p, q])):
        yield sheet.say("worksheet.new_row")
        yield Formulas([f"D_{{rs}} = {linkage.rule}"])
        yield _new_row(sheet, p, q)
    everything = np.arange(len(sheet.step.sizes))
    if 1 < len(everything) <= WHOLE_UP_TO and _is_affordable(sheet, sheet.step, everything):
        yield _matrix(sheet, sheet.step, sheet.t("worksheet.table.after"), new=event.kept)


def _linkage(sheet: Sheet) -> Linkage:
    return LINKAGES[sheet.settings["linkage"]]


def _is_affordable(sheet: Sheet, state: Step, clusters: np.ndarray) -> bool:
    return terms_needed(_linkage(sheet), state, clusters) <= _MOST_TERMS


def _least(sheet: Sheet, state: Step, event: Joined | None, title: str) -> Iterator[Html]:
    """The distances among which the least is found. Of tied pairs, that which merges is marked."""
    t, k = sheet.t, len(state.sizes)
    if not _is_affordable(sheet, state, np.arange(k)):
        yield sheet.say("worksheet.too_large")
        return
    pairs = nearest_pairs(_linkage(sheet), sheet.dataset.X, state, NEAREST)
    if event is not None:
        chosen = (event.distance, event.kept, event.gone)
        pairs = [chosen, *(pair for pair in pairs if {*pair[1:]} != {*chosen[1:]})][:NEAREST]
    names = [
        [_name(sheet.dataset, state, j, t) for j in _in_row_order(state, two)] for _, *two in pairs
    ]
    if k <= WHOLE_UP_TO:
        yield _matrix(sheet, state, t(f"worksheet.table.{title}"), least={*pairs[0][1:]})
    else:
        least, *others = (number(pair[0]) for pair in pairs)
        rows = [*map(list, zip(map(t.show, names), [tag("mark", least), *others], strict=True))]
        caption = t("worksheet.table.pairs", count=k, most=WHOLE_UP_TO)
        yield titled(caption, [t("worksheet.pair"), "D"], rows)
    if event is not None and len(pairs) > 1 and math.isclose(pairs[0][0], pairs[1][0]):
        yield sheet.say("worksheet.tie", first=names[0][0], second=names[0][1])


def _matrix(
    sheet: Sheet, state: Step, title: str, least: set[int] | None = None, new: int = -1
) -> Html:
    """Its lower half."""
    clusters = np.arange(len(state.sizes))
    values = distances(_linkage(sheet), sheet.dataset.X, state, clusters)
    order = _in_row_order(state, clusters)
    names = [_name(sheet.dataset, state, j, sheet.t, short=True) for j in order]

    def entry(i: int, j: int) -> str:
        value = number(float(values[i, j]))
        return (
            tag("mark", value) if {i, j} == least else tag("b", value) if new in (i, j) else value
        )

    rows = [
        [names[at], *(entry(i, j) for j in order[:at]), 0, *[""] * (len(order) - at - 1)]
        for at, i in enumerate(order)
    ]
    return titled(title, ["D", *names], rows)


def _new_row(sheet: Sheet, p: int, q: int) -> Html:
    event: Joined = sheet.step.event
    t, before, linkage, X = sheet.t, sheet.before, _linkage(sheet), sheet.dataset.X
    from_p, from_q = distances(linkage, X, before, np.array([p, q]))
    [new] = distances(linkage, X, sheet.step, np.array([event.kept]))
    new[event.kept] = np.inf
    others = len(new) - 1
    shown = cheapest(new, most=others if others < WHOLE_UP_TO else NEAREST)
    (a, b), rows = before.sizes[[p, q]].tolist(), []
    for s in _in_row_order(before, shown):
        c = int(before.sizes[s])
        sizes = {"p": a, "q": b, "r": a + b, "s": c, "p_s": a + c, "q_s": b + c, "r_s": a + b + c}
        old = {"ps": float(from_p[s]), "qs": float(from_q[s]), "pq": event.distance}
        worked = linkage.worked.format(**sizes, **{name: number(old[name]) for name in old})
        result = tag("div", f"{worked} = ", tag("b", number(float(new[s]))), class_="cm-words")
        rows.append([_name(sheet.dataset, before, s, t), result])
    key = "row" if len(shown) == others else "some_of_row"
    title = t(f"worksheet.table.{key}", count=len(shown), others=others)
    head = tag("div", "D", tag("sub", "rs"), class_="cm-words")
    return titled(title, [t("worksheet.other"), head], rows)


EXPLANATION = Explanation(
    pseudocode=pseudocode,
    phases={
        "start": Phase(title=start_title, caption=alone, writer=start, by_nearest_center=False),
        "merge": Phase(title=merge_title, caption=merged, writer=merge, by_nearest_center=False),
    },
    state=member_lists,
)
