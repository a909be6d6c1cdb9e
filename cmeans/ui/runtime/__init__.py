"""What every page runs on: its state and controls, jobs, the cache, tab data and the mount."""
