"""The measures behind Choose k. `analysis.choosing` gathers them into curves."""
