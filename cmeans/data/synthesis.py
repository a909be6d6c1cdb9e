"""Random samples that are the same on every machine and with every library version."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cmeans.engine.stream import uniforms
from cmeans.text import InputError

LARGEST = 1e100


@dataclass(frozen=True)
class Gaussian:
    size: int
    mean: tuple[float, ...]
    covariance: tuple[tuple[float, ...], ...]

    @classmethod
    def from_row(cls, row: Sequence[float]) -> Gaussian:
        """From its size, its mean and its covariance row by row."""
        d = math.isqrt(len(row) - 1)
        covariance = np.reshape(row[1 + d :], (d, d)).tolist()
        return cls(round(row[0]), tuple(row[1 : 1 + d]), tuple(map(tuple, covariance)))

    @classmethod
    def upright(cls, size: int, mean: Sequence[float], variance: float | list[float]) -> Gaussian:
        """One with uncorrelated features."""
        matrix = np.eye(len(mean)) * variance
        return cls(size, tuple(map(float, mean)), tuple(map(tuple, matrix.tolist())))


def uniform(seed: int, purpose: str, n: int, d: int) -> np.ndarray:
    return uniforms(seed, 0, f"data {purpose}", n * d).reshape(n, d)


def normal(seed: int, purpose: str, n: int, d: int) -> np.ndarray:
    """n × d standard normal values (Box and Muller). A larger n only adds rows."""
    pairs = uniform(seed, purpose, n * d, 2)
    radius = np.sqrt(-2 * np.log1p(-pairs[:, 0]))
    return (radius * np.cos(2 * np.pi * pairs[:, 1])).reshape(n, d)


def square_root(gaussian: Gaussian, cluster: int) -> np.ndarray:
    """The symmetric root of the covariance. It exists for singular matrices, and is unique."""
    matrix = np.array(gaussian.covariance, dtype=float)
    if gaussian.size < 1:
        raise InputError("data.size", cluster=cluster + 1, value=gaussian.size)
    if not (np.abs([*gaussian.mean, *matrix.flat]) < LARGEST).all():
        raise InputError("data.not_finite", cluster=cluster + 1)
    margin = 1e-12 * np.abs(matrix).max()
    if np.abs(matrix - matrix.T).max() > margin:
        raise InputError("data.not_symmetric", cluster=cluster + 1)
    values, vectors = np.linalg.eigh(matrix)
    if values[0] < -margin:
        raise InputError("data.negative_eigenvalue", cluster=cluster + 1, value=float(values[0]))
    return (vectors * np.sqrt(np.where(values > margin, values, 0.0))) @ vectors.T


def draw(gaussians: Sequence[Gaussian], seed: int) -> list[np.ndarray]:
    """The samples of each Gaussian. Changing one of them leaves the others' samples alone."""
    groups = []
    for cluster, gaussian in enumerate(gaussians):
        root = square_root(gaussian, cluster)
        noise = normal(seed, f"cluster {cluster}", gaussian.size, len(root)) @ root
        groups.append(gaussian.mean + round_off(noise, np.abs(root).max()))
    return groups


def round_off(values: np.ndarray, spread: float) -> np.ndarray:
    """Round far below the spread, which drops the last bits in which machines differ."""
    return values.round(3 - math.floor(math.log10(spread) + 1e-9)) if spread > 0 else values


def split_sizes(n: int, weights: Sequence[float]) -> list[int]:
    """Split n in proportion, with at least one for each part."""
    spare = n - len(weights)
    if spare < 0:
        raise InputError("data.too_few_samples", n=n, clusters=len(weights))
    edges = np.rint(np.cumsum([0, *weights]) / sum(weights) * spare).astype(int)
    return (np.diff(edges) + 1).tolist()


def blobs(n: int, dim: int, clusters: int, spread: float, seed: int) -> tuple[Gaussian, ...]:
    """Round clusters, set well apart at spread 1 by Mitchell's best-candidate sampling."""
    candidates = uniform(seed, "means", 12 * clusters, dim).reshape(clusters, 12, dim)
    means, least_gap = candidates[0, :1], 1.0
    for choice in candidates[1:]:
        gaps = np.linalg.norm(choice[:, None] - means, axis=2).min(axis=1)
        means = np.vstack([means, choice[gaps.argmax()]])
        least_gap = min(least_gap, gaps.max())
    means = ((means - means.mean(axis=0)) * 6 / least_gap).round(1) + 0.0
    sizes = split_sizes(n, [1] * clusters)
    variance = round(spread**2, 8)
    return tuple(Gaussian.upright(*pair, variance) for pair in zip(sizes, means, strict=True))


def outliers(samples: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Points two and a half to four times as far out as the farthest sample."""
    middle = samples.mean(axis=0)
    reach = float(np.linalg.norm(samples - middle, axis=1).max()) or 1.0
    direction = normal(seed, "outlier directions", count, samples.shape[1])
    direction /= np.linalg.norm(direction, axis=1, keepdims=True)
    distance = reach * (2.5 + 1.5 * uniform(seed, "outlier distances", count, 1))
    return round_off(middle + direction * distance, reach)
