"""The arithmetic of one step, as one would write it by hand, and the pseudocode beside it."""

from collections.abc import Callable, Iterator

from cmeans.view.worksheet import batch, events, visits
from cmeans.view.worksheet.pseudocode import pseudocode
from cmeans.view.worksheet.sheet import Block, Formulas, Sheet
from cmeans.view.worksheet.tables import matrices

__all__ = ["Block", "Formulas", "Sheet", "arithmetic", "matrices", "pseudocode"]

_WRITERS: dict[str, Callable[[Sheet], Iterator[Block]]] = {
    "start": batch.start,
    "assign": batch.assign,
    "update": batch.update,
    "move": visits.visit,
    "stay": visits.visit,
    "sweep": visits.sweep,
    "swap": events.swap,
    "delete": events.delete,
    "split": events.split,
    "merge": events.merge,
}


def arithmetic(sheet: Sheet) -> list[Block]:
    return list(_WRITERS[sheet.step.phase](sheet))
