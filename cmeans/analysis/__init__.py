"""Questions about runs: scores, outcomes, diagnosis, choosing k and marking answers."""
