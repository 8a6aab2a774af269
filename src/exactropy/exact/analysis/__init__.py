"""Integrals and series: closed forms from a table, and otherwise rigorous enclosures."""
