"""The Streamlit side: the shell, widgets, caches and the mount of the player."""
