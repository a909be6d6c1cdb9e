"""The Streamlit side: the shell around every page, the parts of the pages, and their runtime."""
