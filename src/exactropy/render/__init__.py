"""Whole reports and figures."""
