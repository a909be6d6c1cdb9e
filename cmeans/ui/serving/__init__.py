"""The server around the pages: what a browser fetches first, and what follows a new release."""
