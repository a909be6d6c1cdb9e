"""What many starts show: their outcomes, their odds, the methods compared, and the basin map."""
