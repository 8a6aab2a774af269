"""Formulas as trees: lexers, the parser, printers and derivations. No arithmetic."""
