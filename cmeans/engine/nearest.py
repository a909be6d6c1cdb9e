"""Finds each sample's nearest center while computing few distances, and few of those exactly.

Each tile of samples keeps a margin for each center: how much farther that center is, at the
least, than a sample's nearest. Moving centers eat into the margins (after Elkan, "Using the
triangle inequality to accelerate k-means"). Centers with none left are the tile's contenders,
and only they are measured. That is done in float32, with a bound on its error; a sample that
the bound leaves in doubt gets the plain search. So the answer is always the exact one.
"""

from cmeans.engine.distances import INF, first_tied, squared_distance, tile_distances_to_two
from cmeans.engine.jit import Singles, helper, inline
from cmeans.engine.jit.lanes import (
    WIDE,
    first_lane,
    fma,
    greater,
    least,
    less_mask,
    lesser,
    load,
    magnitude,
    most,
    root,
    singles,
    store,
    where_less,
)
from cmeans.engine.rough import (
    ALL_LANES,
    FAR,
    ROUGH,
    TINY,
    relative_error,
    rough_root,
)
from cmeans.engine.state import Run
from cmeans.engine.tape import spend
from cmeans.engine.tiles import BLUR, NEAREST, SURENESS, arrange, scan_cost


@helper
def nearest_center(run: Run, i: int) -> int:
    """The plain search."""
    best = INF
    for j in range(run.k):
        run.costs[j] = squared_distance(run.X[i], run.centers[j], run.d)
        best = min(best, run.costs[j])
    spend(run, run.k * (run.d + 4))
    return first_tied(run.costs, best)


@helper
def find_nearest(run: Run) -> None:
    """Bring `run.nearest` up to date, however the centers have moved since the last call."""
    _note_shifts(run, arrange(run))
    for t in range(run.tile_count):
        count = _list_contenders(run, t)
        if count:
            _scan(run, t, count)
            run.effort += scan_cost(run, count)
            spend(run, scan_cost(run, count) // 2)
    spend(run, run.tile_count * (8 + run.k // 4))


@inline
def next_misplaced(run: Run, begin: int) -> int:
    """The first sample from `begin` on whose label is not its nearest center, or else n or more."""
    wanted = -1 << (begin & (WIDE - 1))
    for first in range(begin & -WIDE, run.n, WIDE):
        differing = less_mask(0, magnitude(load(run.labels, first) - load(run.nearest, first)))
        if differing & wanted:
            return first + first_lane(differing & wanted)
        wanted = -1
    return run.n


@helper
def _note_shifts(run: Run, all_moved: bool) -> None:
    for j in range(run.k):
        center, seen = run.centers[j], run.seen_centers[j]
        shift = root(squared_distance(center, seen, run.d)) * run.scale
        run.shifts[j] = 0.0
        if shift > 0 or all_moved:
            run.shifts[j] = min(shift * (1 + 2 * ROUGH) + TINY, 4 * FAR)
            for f in range(run.d):
                seen[f], run.single_centers[j][f] = center[f], center[f] * run.scale


@inline
def _list_contenders(run: Run, t: int) -> int:
    """Charge tile t for the shifts. Returns the number of contenders, or 0 if all is as it was."""
    margins, shifts, contenders = run.margins[t], run.shifts, run.contenders
    # A sample's nearest center has no margin, so this is the most that one can have receded.
    receded = singles(0.0)
    for first in range(0, run.k, WIDE):
        receded = greater(receded, where_less(0, load(margins, first), 0, load(shifts, first)))
    own, count, moved = most(receded), 0, 0
    for first in range(0, run.k, WIDE):
        left = load(margins, first) * (1 - ROUGH) - (load(shifts, first) + own)
        store(margins, first, left)
        spent = less_mask(0, left) ^ ALL_LANES
        moved |= spent & less_mask(0, load(shifts, first))
        while spent:
            contenders[count] = first + first_lane(spent)
            count, spent = count + 1, spent & (spent - 1)
    return count if count > 1 and moved else 0


@inline
def _measure(run: Run, tile: Singles, count: int) -> None:
    """Put the tile's distances to its contenders into `run.scanned`."""
    contenders, centers = run.contenders, run.single_centers
    contenders[count] = contenders[0]
    for place in range(0, count, 2):
        a, b = centers[contenders[place]], centers[contenders[place + 1]]
        to_a, to_b = tile_distances_to_two(tile, a, b, run.d)
        store(run.scanned, place * WIDE, rough_root(to_a))
        store(run.scanned, (place + 1) * WIDE, rough_root(to_b))


@inline
def _scan(run: Run, t: int, count: int) -> None:
    """Find the nearest contender for each sample of tile t, and renew the contenders' margins."""
    tile, margins, d = run.sample_tiles[t], run.margins[t], run.d
    _measure(run, tile, count)
    best, second, nearest = singles(INF), singles(INF), singles(0.0)
    for place in range(count):
        distances = load(run.scanned, place * WIDE)
        nearest = where_less(distances, best, run.contenders[place], nearest)
        second = lesser(second, greater(best, distances))
        best = lesser(best, distances)

    error = relative_error(d)
    beaten = fma(best, 1 + error, 2 * load(tile, (d + BLUR) * WIDE))
    for place in range(count):
        margins[run.contenders[place]] = least(
            load(run.scanned, place * WIDE) * (1 - error) - beaten
        )
    store(tile, (d + SURENESS) * WIDE, 1 - best / second)

    nearest = where_less(beaten, second * (1 - error), nearest, -1)
    known = (d + NEAREST) * WIDE
    news = less_mask(0, magnitude(nearest - load(tile, known))) | less_mask(nearest, 0)
    store(tile, known, nearest)
    while news:
        lane = first_lane(news)
        i, j = run.tiled[t * WIDE + lane], int(tile[known + lane])
        run.nearest[i] = j if j >= 0 else nearest_center(run, i)
        news &= news - 1
