"""Finite maximum entropy in words and formulas. Nothing here decides anything."""
