"""Documents: find their formulas, follow their context, and judge each step."""
