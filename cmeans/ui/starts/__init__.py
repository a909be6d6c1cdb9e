"""The parts of the Starts page."""
