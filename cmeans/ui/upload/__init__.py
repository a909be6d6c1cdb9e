"""Bringing a table, and choosing its samples."""
