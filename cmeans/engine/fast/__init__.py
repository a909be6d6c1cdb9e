"""What makes the rules quick and keeps their sums exact. None of it changes a step."""
