"""Reports: one printable HTML page about a run, a comparison, many starts, or the choice of k."""
