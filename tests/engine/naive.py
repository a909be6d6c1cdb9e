"""The core algorithms as a textbook states them: fresh means, every distance, no bounds.

Each yields (phase, labels, centers, numbers) for every step after the start.
"""

import math

import numpy as np

TIE = 1e-12


def distances(x, centers):
    return ((centers - x) ** 2).sum(axis=1)


def least(values):
    return int(np.flatnonzero(values <= values.min() * (1 + TIE))[0])


def means(X, labels, centers):
    result = centers.copy()
    for j in set(labels.tolist()) - {-1}:
        members = X[labels == j]
        # Measured from a member, so that the mean of equal samples is exactly that sample.
        result[j] = members[0] + [math.fsum(c) / len(members) for c in (members - members[0]).T]
    return result


def jc(X, labels, centers):
    placed = labels >= 0
    return float(((X[placed] - centers[labels[placed]]) ** 2).sum())


def nearest(X, centers):
    return np.array([least(distances(x, centers)) for x in X])


def batch(X, centers, empty="keep"):
    labels = np.full(len(X), -1)
    while True:
        before, labels = labels, nearest(X, centers)
        yield "assign", labels, centers, {"changed": (before != labels).sum()}
        if (before == labels).all():
            return
        old, centers = centers, means(X, labels, centers)
        gone = [j for j in range(len(centers)) if j not in labels]
        far, rows = ((X - centers[labels]) ** 2).sum(axis=1), []
        for j in gone if empty == "farthest" else []:
            rows.append(int(np.flatnonzero(far >= far.max() * (1 - TIE))[0]))
            centers[j] = X[rows[-1]]
            far[(centers[j] == X).all(axis=1)] = -1
        shift = np.linalg.norm(centers - old, axis=1).max()
        numbers = {"shift": shift, "empty": tuple(gone), "relocated": tuple(rows)}
        yield "update", labels, centers, numbers
        if gone and empty == "stop":
            return


def online(X, centers, rows, order):
    labels = np.full(len(X), -1)
    for i in [*rows, *(i for i in order if i not in rows)]:
        labels = labels.copy()
        labels[i] = rows.index(i) if i in rows else least(distances(X[i], centers))
        centers = means(X, labels, centers)
        yield "move", labels, centers, {"sample": i, "source": None, "target": labels[i]}
    yield "sweep", labels, centers, {"moves": len(X)}


def costs(x, own, labels, centers, weighted):
    sizes, rho = np.bincount(labels, minlength=len(centers)), distances(x, centers)
    stay = rho[own]
    if weighted:
        stay, rho = stay * sizes[own] / max(sizes[own] - 1, 1), rho * sizes / (sizes + 1)
    rho[own] = np.inf
    return (stay if sizes[own] > 1 else 0.0), rho, sizes


def sweeps(X, centers, weighted, order, by_clusters=False, stays=False, online_rows=None):
    if online_rows is None:
        steps = batch(X, centers)
        opening = [next(steps), next(steps)]
    else:
        opening = list(online(X, centers, online_rows, order))
    yield from opening
    _, labels, centers, _ = opening[-1]
    members = [np.flatnonzero(labels == j).tolist() for j in range(len(centers))]
    moves = None
    while moves != 0:
        moves = 0
        for i in (i for part in members for i in part.copy()) if by_clusters else order:
            own = labels[i]
            stay, rho, sizes = costs(X[i], own, labels, centers, weighted)
            to = least(rho)
            numbers = {"sample": i, "source": own, "stay": stay, "n_source": sizes[own]}
            if len(centers) > 1:
                numbers |= {"target": to, "go": rho[to], "n_target": sizes[to]}
            if rho[to] < stay * (1 - TIE):
                labels = labels.copy()
                labels[i], moves = to, moves + 1
                members[own].remove(i)
                members[to].append(i)
                centers = means(X, labels, centers)
                yield "move", labels, centers, numbers
            elif stays:
                yield "stay", labels, centers, numbers
        yield "sweep", labels, centers, {"moves": moves}
