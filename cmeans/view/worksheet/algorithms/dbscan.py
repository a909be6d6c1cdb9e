"""DBSCAN: neighborhoods are counted, and clusters grow through their core samples."""

from collections.abc import Iterator, Sequence

import numpy as np

from cmeans.engine import Step, Wave
from cmeans.text import MOST_DIGITS, apart, number
from cmeans.view.markup import Html, tag
from cmeans.view.worksheet.explanation import Explanation, Phase
from cmeans.view.worksheet.lists import member_lists, names_of, titled
from cmeans.view.worksheet.sentences import start_title
from cmeans.view.worksheet.sheet import ALL_ROWS_UP_TO, CHOSEN_ROWS, Block, Formulas, Sheet, tex
from cmeans.view.worksheet.story import Story, stage_at
from cmeans.view.worksheet.tables import badge

_MOST_NEIGHBORS = 6  # that are listed for a sample of large data


def pseudocode(sheet: Sheet) -> dict[str, bool]:
    phase = sheet.step.phase
    return {
        "cores": phase == "start",
        "open": phase == "open",
        "grow": phase == "grow",
        "noise": sheet.has_converged,
    }


def counted(story: Story, step: Step) -> str:
    core = story.history.core
    if core is None or story.history.stop_reason != "converged":
        return story.t("captions.unvisited")
    return story.t("captions.cores", count=int(core.sum()), n=len(core))


def wave_title(story: Story, step: Step) -> str:
    wave: Wave = step.event
    key = "grow" if wave.number else "open"
    return story.t(f"captions.title.{key}", cluster=wave.cluster + 1, number=wave.number)


def opened(story: Story, step: Step) -> str:
    wave: Wave = step.event
    return story.t(
        "captions.open",
        sample=story.dataset.name(wave.opener),
        cluster=wave.cluster + 1,
        count=int(story.history.neighbor_counts([wave.opener])[0]),
        min_samples=stage_at(story.history, step.index).settings["min_samples"],
    )


def grown(story: Story, step: Step) -> str:
    wave: Wave = step.event
    t, count = story.t, len(wave.samples)
    key = "cores" if wave.cores == count else "mixed" if wave.cores else "borders"
    values = {"size": wave.size, "cores": wave.cores, "borders": count - wave.cores}
    said = [t(f"captions.grow.{key}", count=count, **values)]
    if wave.cores and "open" in story.history.phases[step.index + 1 : step.index + 2]:
        said.append(t("captions.complete"))
    return t("common.space").join(said)


def start(sheet: Sheet) -> Iterator[Block]:
    n = sheet.dataset.n
    yield from _one_sample(sheet, sheet.picked or 0)
    yield _samples(sheet, range(n), "all")


def wave(sheet: Sheet) -> Iterator[Block]:
    samples = sheet.step.event.samples
    yield from _one_sample(sheet, samples[0] if sheet.picked is None else sheet.picked)
    yield _samples(sheet, samples, "wave")
    if sheet.has_converged:
        yield _samples(sheet, range(sheet.dataset.n), "all")


def _one_sample(sheet: Sheet, sample: int) -> Iterator[Block]:
    """Its nearest samples, their count, and what that makes it."""
    neighbors, least = sheet.history.neighbors_of(sample), sheet.settings["min_samples"]
    yield sheet.introduce(sample)
    yield _nearest(sheet, sample, neighbors)
    sign = r"\ge" if len(neighbors) >= least else "<"
    rule = rf"\{{y \colon \lVert x - y \rVert \le {tex(sheet.settings['eps'], 12)}\}}"
    count = rf"\lvert N_\varepsilon(x) \rvert = \lvert {rule} \rvert = {len(neighbors)}"
    yield Formulas([rf"{count} {sign} \operatorname{{MinPts}} = {least}"])
    kind, label = _kind(sheet, sample, len(neighbors)), sheet.step.labels[sample]
    if kind == "border":
        name = sheet.dataset.name(_reached_from(sheet, sample, neighbors, sheet.step))
        yield sheet.say("worksheet.is.border", name=name, cluster=label + 1)
    else:
        key = "core" if kind == "core" else "noise" if kind == "noise" else "waiting"
        yield sheet.say(f"worksheet.is.{key}")


def _kind(sheet: Sheet, sample: int, count: int) -> str:
    """As far as it is known at this step."""
    if count >= sheet.settings["min_samples"]:
        return "core"
    return "border" if sheet.step.labels[sample] >= 0 else "noise" if sheet.has_converged else ""


def _reached_from(sheet: Sheet, sample: int, neighbors: np.ndarray, state: Step) -> int:
    """The first core sample among its neighbors that `state` has in its cluster."""
    core = sheet.history.core
    assert core is not None
    is_source = core[neighbors] & (state.labels[neighbors] == sheet.step.labels[sample])
    return int(neighbors[is_source.argmax()])


def _nearest(sheet: Sheet, sample: int, neighbors: np.ndarray) -> Html:
    from scipy.spatial.distance import cdist

    t, X, eps = sheet.t, sheet.dataset.X, sheet.settings["eps"]
    [gaps] = cdist(X[[sample]], X)
    inside = neighbors[np.lexsort((neighbors != sample, gaps[neighbors]))]

    def row(other: int, place: str) -> list[object]:
        distance = apart(float(gaps[other]), eps)[0]
        return [sheet.dataset.name(other), sheet.plain_point(X[other]), distance, place]

    rows = [row(other, tag("mark", t("worksheet.within"))) for other in inside[:_MOST_NEIGHBORS]]
    rows += [["…", "", "", ""]] * (len(inside) > _MOST_NEIGHBORS)
    gaps[inside] = np.inf
    if len(inside) < len(X):
        rows.append(row(int(gaps.argmin()), t("worksheet.beyond")))
    header = [t("worksheet.samples"), t("worksheet.place"), t("worksheet.gap"), ""]
    return titled(t("worksheet.table.nearest", eps=number(eps, MOST_DIGITS)), header, rows)


def _samples(sheet: Sheet, samples: Sequence[int], title: str) -> Html:
    """A row for each: its neighborhood, the count, its kind, and where it belongs."""
    t, dataset, step, least = sheet.t, sheet.dataset, sheet.step, sheet.settings["min_samples"]
    is_small, is_growth = dataset.n <= ALL_ROWS_UP_TO, title == "wave" and step.phase == "grow"
    shown, rows = samples[: ALL_ROWS_UP_TO if is_small else CHOSEN_ROWS], []
    for sample in shown:
        neighbors = sheet.history.neighbors_of(sample)
        count, label = len(neighbors), step.labels[sample]
        kind = _kind(sheet, sample, count)
        row: list[object] = [
            dataset.name(sample),
            f"{count:,} {'≥' if kind == 'core' else '<'} {least}",
            t(f"result.kind.{kind}") if kind else t("worksheet.not_core"),
            badge(step, label) if label >= 0 else "",
        ]
        if is_growth:
            row.append(dataset.name(_reached_from(sheet, sample, neighbors, sheet.before)))
        names = names_of(dataset, neighbors, ALL_ROWS_UP_TO if is_small else _MOST_NEIGHBORS)
        rows.append([*row, tag("div", t.show(names), class_="cm-words")])
    header = [t(f"worksheet.{key}") for key in ("samples", "count", "kind")]
    header += [t("downloads.cluster"), *[t("worksheet.reached_from")] * is_growth]
    notes = [t(f"worksheet.table.{title}", min_samples=least)]
    notes += [t("worksheet.table.some", n=len(samples), count=len(shown))] * (shown != samples)
    last = tag("div", t("worksheet.neighborhood"), class_="cm-words")
    return titled(t("common.space").join(notes), [*header, last], rows)


EXPLANATION = Explanation(
    pseudocode=pseudocode,
    phases={
        "start": Phase(title=start_title, caption=counted, writer=start, by_nearest_center=False),
        "open": Phase(title=wave_title, caption=opened, writer=wave, by_nearest_center=False),
        "grow": Phase(title=wave_title, caption=grown, writer=wave, by_nearest_center=False),
    },
    state=member_lists,
)
