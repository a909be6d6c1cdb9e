"""The history of a run: how its steps are recorded, stored and read."""
