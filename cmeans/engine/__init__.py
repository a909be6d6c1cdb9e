"""The clustering engine."""
