"""The sidebar's panels: the data, the algorithm and the start."""
