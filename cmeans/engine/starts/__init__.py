"""The starting centers: the methods that choose them, and those that a caller gives."""
