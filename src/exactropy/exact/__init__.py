"""Real numbers held exactly: arithmetic, comparison, certified digits, linear programs."""
