"""Derivatives, limits, expansions, convexity and extrema of formulas in parameters."""
