"""Identities and inequalities proved by algebra, calculus and the classical lemmas."""
