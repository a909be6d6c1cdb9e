"""How all visitors share the server: its cores, its memory and its cache."""
