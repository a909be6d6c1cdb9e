"""The generated examples. Each takes a size and a seed, and returns the samples class by class."""

import numpy as np

from cmeans.data.synthesis import Gaussian, draw, normal, round_off, split_sizes, uniform

Groups = list[np.ndarray]


def _mixture(
    sizes: list[int], means: list[list[float]], variances: list[float | list[float]], seed: int
) -> Groups:
    parts = zip(sizes, means, variances, strict=True)
    return draw([Gaussian.upright(*part) for part in parts], seed)


def gaussians_2d(n: int, seed: int) -> Groups:
    return _mixture(split_sizes(n, [1] * 3), [[0, 2], [2, 3], [1.5, 2]], [0.1] * 3, seed)


def gaussians_3d(n: int, seed: int) -> Groups:
    means: list[list[float]] = [[0, 0, 0], [4, 4, 4], [-4, 4, -4]]
    return _mixture(split_sizes(n, [1] * 3), means, [3, [0, 3, 3], 3], seed)


def unequal_sizes(n: int, seed: int) -> Groups:
    return _mixture(
        split_sizes(n, [24, 1, 1]), [[0, 0], [5, 1.2], [5, -1.2]], [1.4, 0.1, 0.1], seed
    )


def unequal_spreads(n: int, seed: int) -> Groups:
    means: list[list[float]] = [[0, 0], [-3.4, 3.4], [3.4, 3.4]]
    return _mixture(split_sizes(n, [2, 1, 1]), means, [3, 0.15, 0.15], seed)


def stretched(n: int, seed: int) -> Groups:
    covariance = ((4.0, 2.3), (2.3, 1.4))
    parts = zip(split_sizes(n, [1] * 3), (-2.2, 0.0, 2.2), strict=True)
    return draw([Gaussian(size, (0.0, y), covariance) for size, y in parts], seed)


def overlap(n: int, seed: int) -> Groups:
    return _mixture(split_sizes(n, [1] * 3), [[-1.2, 0], [1.2, 0], [0, 2.1]], [1] * 3, seed)


def grid(n: int, seed: int) -> Groups:
    means = [[7.0 * column, 7.0 * row] for row in range(4) for column in range(4)]
    return _mixture(split_sizes(n, [1] * 16), means, [1] * 16, seed)


def _arc(size: int, radius: float, turn: float, seed: int, purpose: str) -> np.ndarray:
    angle = 2 * np.pi * turn * uniform(seed, f"{purpose} angles", size, 1)
    arc = radius * np.hstack([np.cos(angle), np.sin(angle)])
    return round_off(arc + 0.25 * normal(seed, purpose, size, 2), radius)


def rings(n: int, seed: int) -> Groups:
    inner, outer = split_sizes(n, [1, 2])
    return [_arc(inner, 1.5, 1, seed, "inner"), _arc(outer, 5, 1, seed, "outer")]


def moons(n: int, seed: int) -> Groups:
    upper, lower = split_sizes(n, [1, 1])
    return [_arc(upper, 4, 0.5, seed, "upper"), (4, 2) - _arc(lower, 4, 0.5, seed, "lower")]


def noise(n: int, seed: int) -> Groups:
    return [round_off(10 * uniform(seed, "noise", n, 2), 1)]
