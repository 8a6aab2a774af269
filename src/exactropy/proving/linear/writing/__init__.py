"""From verified weights to a proof that a reader can follow."""
