"""The Starts page's cards, charts and tables."""
