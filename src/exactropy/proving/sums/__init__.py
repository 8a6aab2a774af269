"""Formulas about unknown distributions: their meaning, their normal form, and concrete cases."""
