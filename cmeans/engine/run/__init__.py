"""A compiled run: its state, and the verbs in which the rules are written."""
