"""The report that each page offers in the Export menu."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from cmeans.analysis.choose_k.curves import Curves
from cmeans.analysis.choose_k.suggestion import Suggestion
from cmeans.data.dataset import Dataset
from cmeans.limits import MB
from cmeans.ui import runs
from cmeans.ui.export.menu import Offer
from cmeans.ui.export.share import address, is_local, shared_query
from cmeans.ui.player.position import Position, spell_colors
from cmeans.ui.runtime import state
from cmeans.ui.shell import Page
from cmeans.ui.upload import actions
from cmeans.view.export.album import Album
from cmeans.view.export.progress import Progress
from cmeans.view.player.frames import memory_for_frames
from cmeans.view.player.spec import ShownRun
from cmeans.view.report.choose_k import choose_k_report
from cmeans.view.report.compare import compare_report
from cmeans.view.report.run import run_report
from cmeans.view.report.setup import Context
from cmeans.view.report.starts import Study, starts_report
from cmeans.view.specs.player import VerdictSpec

PICTURES_NEED = 20 * MB


def run_report_offer(page: Page, dataset: Dataset, run: ShownRun, position: Position, verdict: VerdictSpec | None) -> Offer:
    context = _context(page, dataset, position, colors=spell_colors(run.colors))
    return _offer("run", partial(run_report, context, run, verdict=verdict["text"] if verdict else ""), _needs(context, [run]))


def compare_report_offer(
    page: Page, dataset: Dataset, shown: Sequence[ShownRun], position: Position, kind: str
) -> Offer:
    context = _context(page, dataset, position, compare=kind)
    return _offer("compare", partial(compare_report, context, shown), _needs(context, shown))


def starts_report_offer(page: Page, dataset: Dataset, study: Study, needs: float) -> Offer:
    against = tuple(experiment.algorithm for experiment in study.repeated)
    options = {"restarts": study.asked, "success": study.success, "against": against}
    context = _context(page, dataset, Position(), unfold=("lineup",), **options)
    return _offer("starts", partial(starts_report, context, study), needs)


def choose_k_report_offer(
    page: Page, dataset: Dataset, curves: Curves, suggestion: Suggestion
) -> Offer:
    context = _context(page, dataset, Position(), max_k=curves.top)
    return _offer("choose-k", lambda _: choose_k_report(context, curves, suggestion), 0)


def _offer(about: str, make: Callable[[Progress], Album], needs: float) -> Offer:
    return Offer("report", f"cmeans-report-{about}.html", make, needs + PICTURES_NEED)


def _needs(context: Context, shown: Sequence[ShownRun]) -> float:
    n, drawn = context.dataset.n, len(context.projection.shown)
    frames = sum(memory_for_frames(run.history, n, drawn) for run in shown)
    return frames + runs.memory_of(context.dataset)


def _context(page: Page, dataset: Dataset, position: Position, **options: Any) -> Context:
    """The link names the report's language, and leaves out where the player happens to stand."""
    resting = Position(camera=position.camera).options
    query = shared_query(page, page.experiment, lang=page.t.lang, **resting, **options)
    link = address(page, query)
    is_too_long = any(text.startswith(state.HELD) for text in query.values())
    upload = actions.in_use() if page.experiment.source.name == "upload" else None
    return Context(
        dataset,
        page.experiment,
        runs.projection_of(dataset, runs.axes_of(page, dataset)),
        page.t,
        link=None if is_too_long else link,
        file_name=page.t.show(upload.title) if upload else "",
        is_local=is_local(link),
        camera=position.camera,
    )
