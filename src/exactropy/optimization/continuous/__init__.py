"""Maximum entropy on intervals, half-lines, the line and infinite sets of integers."""
