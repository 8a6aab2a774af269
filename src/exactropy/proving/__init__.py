"""Proofs with certificates, and counterexamples."""
