"""Finite, joint and named distributions, channels and Markov chains."""
