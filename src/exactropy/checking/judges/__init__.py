"""Deciding one step, with the evaluator, the prover and the Lagrange calculus."""
