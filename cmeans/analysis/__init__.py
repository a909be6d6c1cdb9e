"""Questions about runs: scores, outcomes, the verdict, choosing k and marking answers."""
