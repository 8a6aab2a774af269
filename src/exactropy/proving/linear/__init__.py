"""Claims that are linear in entropies and mutual informations."""
