"""Exact information theory: closed forms, certified digits and checked proofs."""
