"""The reasons for which a run ends. Compiled code knows each by its number."""

STOP_REASONS = ("converged", "tol", "jc_tol", "max_iter", "empty", "cycle", "time")
CONVERGED, TOL, JC_TOL, MAX_ITER, EMPTY, CYCLE, TIME = range(len(STOP_REASONS))
GO_ON = -1  # no reason to stop yet
