"""The buttons that share a link and download files."""
