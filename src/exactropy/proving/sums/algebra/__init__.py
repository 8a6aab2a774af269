"""A normal form for sums that is valid for every finite alphabet."""
