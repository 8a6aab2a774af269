"""Lagrange multipliers for any objective, over scalars or indexed variables of any length."""
