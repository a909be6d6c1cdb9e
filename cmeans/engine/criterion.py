"""J_c, kept up to date by differences for as long as that is accurate."""

from cmeans.engine.distances import squared_distance
from cmeans.engine.jit import helper, inline
from cmeans.engine.state import Run
from cmeans.engine.tape import spend

_ROUNDING = 2.0**-52
_ACCURACY = 2e-10
# Up to this many values, J_c is always summed afresh, so that a textbook's 26.5 is 26.5.
_FEW = 128


@helper
def sum_jc(run: Run) -> None:
    jc = 0.0
    for i in range(run.n):
        if run.labels[i] >= 0:
            jc += squared_distance(run.X[i], run.centers[run.labels[i]], run.d)
    run.jc, run.jc_error = jc, 0.0
    spend(run, run.n * (run.d + 2))


@inline
def lower_jc(run: Run, gain: float, scale: float) -> None:
    """Subtract `gain`, whose own rounding error is relative to `scale`."""
    before = run.jc
    run.jc -= gain
    run.jc_error += _ROUNDING * (before + 2 * scale)
    if not run.jc_error <= _ACCURACY * run.jc or run.n * run.d <= _FEW:
        sum_jc(run)
    if gain >= 0:
        run.jc = min(run.jc, before)
