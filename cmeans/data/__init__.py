"""Data: synthesis, the built-in sets, and reading and preparing tables."""
