"""Entropies, divergences, likelihoods and codes, each written as its definition."""
