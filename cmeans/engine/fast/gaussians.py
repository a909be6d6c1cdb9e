"""The densities of k Gaussians, for a *chunk* of four tiles of samples at a time.

With four tiles in hand, each number of a covariance that is fetched serves 32 samples.
In a chunk, the entry 4f + t holds feature f of tile t.
"""

import math

import numpy as np

from cmeans.engine.jit import Floats, LaneMatrix, LaneRow, Matrix, Struct, helper, inline
from cmeans.engine.jit.lanes import WIDTH, Lanes, doubles, fma, load, most, root, total
from cmeans.engine.jit.powers import logarithm

TILES = 4
CHUNK = TILES * WIDTH
Four = tuple[Lanes, Lanes, Lanes, Lanes]
_LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2


class Gaussians(Struct):
    k: int
    d: int
    is_full: bool  # or else only the diagonals of the covariances are held
    weights: Floats
    centers: Matrix
    covariances: Matrix  # a row for each; see `entry`. A constant feature has only zeros
    # What `factor` works out from those.
    roots: Matrix  # Cholesky's L with L Lᵀ = Σ, but with 1 / L_ff on the diagonal
    log_peaks: Floats  # ln N(z_j | z_j, Σ_j)
    log_weights: Floats
    # The samples, and for each tile in hand its numbers for each Gaussian.
    chunks: LaneMatrix
    log_densities: LaneMatrix  # ln N(x | z_j, Σ_j)
    squares: LaneMatrix  # ‖x − z_j‖²
    memberships: LaneMatrix
    whitened: LaneRow  # room for L⁻¹(x − z), as a chunk

    def prepare(
        self, X: np.ndarray, centers: np.ndarray, weights: np.ndarray, covariances: np.ndarray
    ) -> None:
        (n, d), k = X.shape, len(centers)
        self.set(k=k, d=d, is_full=covariances.ndim == 3, weights=weights, centers=centers)
        self.covariances = covariances.reshape(k, -1)
        in_hand = dict.fromkeys(("log_densities", "squares", "memberships"), (TILES, k))
        self.reserve(np.empty, roots=self.covariances.shape, log_peaks=k, log_weights=k, **in_hand)
        self.reserve(np.empty, chunks=(-(-n // CHUNK), TILES * d), whitened=TILES * d)
        chunks, (whole, rest) = self.chunks.reshape(-1, d, CHUNK), divmod(n, CHUNK)
        chunks[:whole] = X[: n - rest].reshape(whole, CHUNK, d).transpose(0, 2, 1)
        if rest:  # the last sample repeats
            chunks[whole], chunks[whole, :, :rest] = X[-1, :, None], X[n - rest :].T


@inline
def entry(gaussians: Gaussians, f: int, g: int) -> int:
    """Where Σ_fg lies in a row of `covariances`."""
    return f * gaussians.d + g if gaussians.is_full else f


@inline
def first_partner(gaussians: Gaussians, f: int) -> int:
    """Σ_fg is held for g from this up to f."""
    return 0 if gaussians.is_full else f


@helper
def _log(value: float) -> float:
    return most(logarithm(doubles(value))) if value > 0 else -np.inf


@inline
def _dot(values: Floats, first: int, second: int, count: int) -> float:
    lanes, whole = doubles(0.0), count & -WIDTH
    for at in range(0, whole, WIDTH):
        lanes = fma(load(values, first + at), load(values, second + at), lanes)
    result = total(lanes)
    for at in range(whole, count):
        result += values[first + at] * values[second + at]
    return result


@helper
def factor(gaussians: Gaussians) -> None:
    """Work out what the densities need from the weights and the covariances."""
    for j in range(gaussians.k):
        covariance, L, log_peak = gaussians.covariances[j], gaussians.roots[j], 0.0
        for f in range(gaussians.d):
            row, diagonal = entry(gaussians, f, 0), entry(gaussians, f, f)
            variance = left = covariance[diagonal]
            for g in range(first_partner(gaussians, f), f):
                other = entry(gaussians, g, 0)
                L[row + g] = value = (covariance[row + g] - _dot(L, row, other, g)) * L[other + g]
                left -= value * value
            L[diagonal] = 0.0
            if variance > 0:
                L[diagonal] = 1 / root(max(left, variance * 1e-15))
                log_peak += _log(L[diagonal]) - _LOG_ROOT_TWO_PI
        gaussians.log_peaks[j], gaussians.log_weights[j] = log_peak, _log(gaussians.weights[j])


@inline
def four_of(chunk: LaneRow, f: int) -> Four:
    return chunk[TILES * f], chunk[TILES * f + 1], chunk[TILES * f + 2], chunk[TILES * f + 3]


@inline
def put_four(chunk: LaneRow, f: int, values: Four) -> None:
    chunk[TILES * f], chunk[TILES * f + 1], chunk[TILES * f + 2], chunk[TILES * f + 3] = values


@inline
def gaps_to(chunk: LaneRow, f: int, value: float) -> Four:
    a, b, c, d = four_of(chunk, f)
    return a - value, b - value, c - value, d - value


@inline
def _add(x: Four, y: Four) -> Four:
    return x[0] + y[0], x[1] + y[1], x[2] + y[2], x[3] + y[3]


@inline
def add_squares(x: Four, sums: Four) -> Four:
    a, b, c, d = x
    return fma(a, a, sums[0]), fma(b, b, sums[1]), fma(c, c, sums[2]), fma(d, d, sums[3])


@inline
def _add_times(x: Four, times: float, sums: Four) -> Four:
    a, b, c, d = sums
    return fma(x[0], times, a), fma(x[1], times, b), fma(x[2], times, c), fma(x[3], times, d)


@inline
def _measure_full(gaussians: Gaussians, chunk: LaneRow, j: int) -> tuple[Four, Four]:
    """‖x − z‖², and ‖y‖² for y = L⁻¹(x − z): y_f = (x_f − z_f − Σ_{g < f} L_fg · y_g) / L_ff.

    The long loop holds one sum of four tiles, which is all that fits the CPU's registers.
    """
    center, L, d, zero = gaussians.centers[j], gaussians.roots[j], gaussians.d, doubles(0.0)
    whitened = gaussians.whitened
    for f in range(d):
        y, scale = gaps_to(chunk, f, center[f]), L[f * d + f]
        for g in range(f):
            y = _add_times(four_of(whitened, g), -L[f * d + g], y)
        put_four(whitened, f, (y[0] * scale, y[1] * scale, y[2] * scale, y[3] * scale))
    squares = lengths = (zero, zero, zero, zero)
    for f in range(d):
        squares = add_squares(gaps_to(chunk, f, center[f]), squares)
        lengths = add_squares(four_of(whitened, f), lengths)
    return squares, lengths


@inline
def _measure_diagonal(gaussians: Gaussians, chunk: LaneRow, j: int) -> tuple[Four, Four]:
    center, L, zero = gaussians.centers[j], gaussians.roots[j], doubles(0.0)
    squares = lengths = (zero, zero, zero, zero)
    for f in range(gaussians.d):
        a, b, c, d = gaps_to(chunk, f, center[f])
        terms = a * a, b * b, c * c, d * d
        squares, lengths = _add(terms, squares), _add_times(terms, L[f] * L[f], lengths)
    return squares, lengths


@helper
def measure_chunk(gaussians: Gaussians, chunk: LaneRow) -> None:
    """Fill in `log_densities` and `squares`. The exponent of a Gaussian is −½ ‖L⁻¹(x − z)‖²."""
    for j in range(gaussians.k):
        if gaussians.is_full:
            squares, lengths = _measure_full(gaussians, chunk, j)
        else:
            squares, lengths = _measure_diagonal(gaussians, chunk, j)
        for t in range(TILES):
            gaussians.squares[t][j] = squares[t]
            gaussians.log_densities[t][j] = fma(lengths[t], -0.5, gaussians.log_peaks[j])
