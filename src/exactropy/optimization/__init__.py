"""Lagrangians, maximum entropy, capacity and rate-distortion."""
