"""Named families, each given by its log density as a combination of statistics."""
