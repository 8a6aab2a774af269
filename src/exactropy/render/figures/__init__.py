"""Figures, drawn with Matplotlib. Floats place the ink; every label is exact or certified."""
