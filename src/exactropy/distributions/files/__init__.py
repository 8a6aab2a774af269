"""Users' data files: CSV, TSV, JSON and NumPy arrays, read exactly."""
