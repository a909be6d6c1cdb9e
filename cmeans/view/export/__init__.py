"""What a visitor takes away: tables, the offline player, and Python code."""
