"""One file for each rule, in the words of the lecture. Begin with `batch.py`."""
