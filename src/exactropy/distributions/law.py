"""What finite distributions, named families and densities have in common."""


class Law:
    """A probability distribution of any kind."""
