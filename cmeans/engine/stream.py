"""Random numbers that are a pure function of (seed, run, purpose, position).

A link must give the same run for years, so no library's generator is used. The mixing
function is that of Steele, Lea and Flood's SplitMix64.
"""

import hashlib
from typing import Any

import numpy as np

from cmeans.engine.jit import Struct, inline

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inline
def bits(key: Any, position: Any) -> Any:
    """The 64 bits at `position` of the stream `key`. Both are uint64, or arrays of it."""
    z = key + (position + np.uint64(1)) * _GOLDEN
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inline
def uniform(key: Any, run: Any, position: Any) -> Any:
    """The number in [0, 1) at `position` of one run's stream."""
    return (bits(bits(key, run), position) >> np.uint64(11)) * 2.0**-53


class Stream(Struct):
    """The numbers of one run, drawn one after another by compiled code."""

    key: int
    run: int
    position: int


@inline
def rewind(stream: Stream, run: int) -> None:
    stream.run, stream.position = run, 0


@inline
def draw(stream: Stream) -> float:
    """The next number in [0, 1)."""
    stream.position += 1
    return uniform(np.uint64(stream.key), np.uint64(stream.run), np.uint64(stream.position - 1))


@inline
def draw_index(stream: Stream, count: int) -> int:
    return int(draw(stream) * count)


def stream_key(seed: int, purpose: str) -> int:
    """A key of 63 bits, so that it fits a signed integer too."""
    digest = hashlib.sha256(f"{int(seed)}:{purpose}".encode()).digest()
    return int.from_bytes(digest[:8], "big") >> 1


def uniforms(seed: int, run: int, purpose: str, size: int | tuple[int, ...]) -> np.ndarray:
    """An array of numbers in [0, 1). A longer one begins with the shorter one."""
    # Arrays of one element, because NumPy warns when a scalar wraps around.
    key, runs = np.array([[stream_key(seed, purpose)], [run]], dtype=np.uint64)
    return uniform(key, runs, np.arange(np.prod(size), dtype=np.uint64)).reshape(size)


def shuffled_rows(n: int, seed: int, purpose: str) -> np.ndarray:
    """The indices below `n`, in random order."""
    return np.argsort(uniforms(seed, 0, purpose, n), kind="stable")


def sample_rows(n: int, size: int, seed: int, purpose: str) -> np.ndarray:
    """`size` distinct indices below `n`, sorted; all of them if there are no more than that."""
    return np.arange(n) if size >= n else np.sort(shuffled_rows(n, seed, purpose)[:size])
