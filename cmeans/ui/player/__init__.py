"""The player on a page, and what a visitor does in it."""
