"""The measures behind Choose k. `curves` gathers them into curves."""
