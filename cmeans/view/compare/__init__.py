"""Runs side by side, and the sentence that judges them."""
