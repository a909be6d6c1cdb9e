"""What every page runs on: its state, its controls, jobs, the cache and the component's mount."""
