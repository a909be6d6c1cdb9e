"""Finds each sample's nearest center while computing few of the distances.

A sample's margin is how much nearer its own center is than any other. Moving centers eat
into it, and only a sample whose margin is used up is looked at again (after Hamerly, "Making
k-means even faster"). Such samples are taken cluster by cluster, WIDTH at a time, and are
measured only against the centers that the triangle inequality leaves in reach.
"""

from cmeans.engine.clusters import relabel
from cmeans.engine.criterion import lower_jc
from cmeans.engine.distances import (
    INF,
    SLACK,
    TIE,
    fill,
    first_tied,
    squared_distance,
    tile_distances,
)
from cmeans.engine.jit import helper, inline
from cmeans.engine.jit.lanes import (
    WIDTH,
    fma,
    gather,
    greater,
    lesser,
    most,
    pick_rows,
    root,
    spread,
    store,
    where_less,
)
from cmeans.engine.state import Run
from cmeans.engine.tape import record_change, spend

# A center over twice as far from a sample's own center as the sample is cannot be nearer.
# Looking a little farther leaves the sample a margin.
_REACH = 2.5


@helper
def forget_margins(run: Run) -> None:
    fill(run.margins, -INF, run.n)
    fill(run.drift, 0.0, run.k)


@helper
def shrink_margins(run: Run) -> None:
    """Allow for the centers having moved by `run.shifts`.

    Margins are stored with their cluster's drift added, so one sum serves all its members.
    """
    largest = second = 0.0
    for j in range(run.k):
        second = max(second, min(largest, run.shifts[j]))
        largest = max(largest, run.shifts[j])
    for j in range(run.k):
        other = second if run.shifts[j] == largest else largest
        run.drift[j] = (run.drift[j] + run.shifts[j] + other) * (1 + SLACK)


@helper
def nearest_center(run: Run, i: int, excluded: int) -> int:
    """The plain search, which also leaves the squared distances in `run.costs`."""
    best = INF
    for j in range(run.k):
        run.costs[j] = INF if j == excluded else squared_distance(run.X[i], run.centers[j], run.d)
        best = min(best, run.costs[j])
    spend(run, run.k * (run.d + 4))
    return first_tied(run.costs, best)


@helper
def _queue_doubtful(run: Run) -> None:
    """Queue the samples whose margin is used up. Each cluster's part fills whole tiles."""
    labels, doubtful, ends = run.labels, run.doubtful, run.queue_ends
    count = 0
    for i in range(run.n):
        doubtful[count] = i
        count += run.margins[i] <= run.drift[labels[i]]
    fill(ends, 0, run.k)
    for place in range(count):
        ends[labels[doubtful[place]]] += 1
    begin = 0
    for j in range(run.k):
        ends[j], begin = begin, begin + ((ends[j] + WIDTH - 1) & -WIDTH)
    for place in range(count):
        i = doubtful[place]
        end = ends[labels[i]]
        run.queue[end], ends[labels[i]] = i, end + 1
    spend(run, run.n + 3 * count)


@helper
def _list_neighbors(run: Run, home: int, reach: float) -> tuple[int, float]:
    """List the other centers within `reach` of `home`; also return how near the rest come."""
    count, beyond = 0, INF
    for j in range(run.k):
        gap = run.shifts[j]
        run.neighbors[count] = j
        count += (gap <= reach) & (j != home)
        beyond = lesser(beyond, where_less(reach, gap, gap, INF))
    return count, beyond


@inline
def _reassign(run: Run, home: int, begin: int, end: int, d: int) -> tuple[int, float, float]:
    """Assign queue[begin:end], which lie near the center `home`.

    Returns how many changed, and their summed squared distances before and after.
    """
    queue, tile, lanes, center = run.queue, run.tile, run.lanes, run.centers[home]
    for j in range(run.k):
        run.shifts[j] = root(squared_distance(center, run.centers[j], d))
    for place in range(end, (end + WIDTH - 1) & -WIDTH):
        queue[place] = queue[end - 1]
    changed, before, after = 0, 0.0, 0.0
    count, listed, beyond = 0, -1.0, INF
    for first in range(begin, end, WIDTH):
        rows, own = pick_rows(run.X, queue, first), spread(0.0)
        for f in range(d):
            values = gather(rows, f)
            store(tile, f * WIDTH, values)
            gaps = values - center[f]
            own = fma(gaps, gaps, own)
        radii = root(own)
        if _REACH * most(radii) > listed:
            listed = _REACH * most(radii)
            count, beyond = _list_neighbors(run, home, listed)

        best, second, nearest = own, spread(INF), spread(home)
        for place in range(count):
            j = run.neighbors[place]
            distances = tile_distances(tile, run.centers[j], d)
            nearest = where_less(distances, best, j, nearest)
            second = lesser(second, greater(best, distances))
            best = lesser(best, distances)
        margins = lesser(root(second), beyond - radii) * (1 - SLACK) - root(best) * (1 + SLACK)
        store(lanes, 0, where_less(best * (1 + 2 * TIE), second, nearest, -1))
        store(lanes, WIDTH, margins)
        store(lanes, 2 * WIDTH, own)
        store(lanes, 3 * WIDTH, best)

        for lane in range(min(WIDTH, end - first)):
            i, target = queue[first + lane], int(lanes[lane])
            if target < 0:
                target = nearest_center(run, i, -1)
            run.margins[i] = lanes[WIDTH + lane] + run.drift[target]
            if target != run.labels[i]:
                relabel(run, i, target)
                record_change(run, i, target)
                changed += 1
                before += lanes[2 * WIDTH + lane]
                after += lanes[3 * WIDTH + lane]
        spend(run, (count + 16) * (d + 3))
    return changed, before, after


@helper
def join_nearest(run: Run) -> int:
    """Give every sample the label of its nearest center, and return how many changed."""
    fresh = run.labels[0] < 0
    if fresh:
        for i in range(run.n):
            run.queue[i] = i
        fill(run.drift, 0.0, run.k)
        fill(run.queue_ends, run.n, run.k)
    else:
        _queue_doubtful(run)
    changed, before, after, begin = 0, 0.0, 0.0, 0
    for home in range(run.k):
        end = run.queue_ends[home]
        if begin < end:
            # With the number of features known, the plane gets code of its own.
            if run.d == 2:
                part = _reassign(run, home, begin, end, 2)
            else:
                part = _reassign(run, home, begin, end, run.d)
            changed, before, after = changed + part[0], before + part[1], after + part[2]
            begin = (end + WIDTH - 1) & -WIDTH
    if fresh:
        run.jc, run.jc_error = after, 0.0
    elif changed:
        lower_jc(run, before - after, before * root(changed + run.d))
    return changed
