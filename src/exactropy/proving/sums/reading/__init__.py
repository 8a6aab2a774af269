"""From formulas as authors write them to terms in which nothing is left implicit."""
