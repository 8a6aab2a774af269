"""The reports of `exactropy check`."""
