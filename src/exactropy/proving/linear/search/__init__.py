"""The search for proofs. It uses floats freely: nothing it finds counts until it is verified."""
