"""What English and Chinese prose says about the formulas in it."""
