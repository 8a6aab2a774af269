"""Capacity and rate-distortion: closed forms where they exist, and matching bounds elsewhere."""
