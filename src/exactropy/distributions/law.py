"""What finite distributions, named families and densities have in common."""

from __future__ import annotations

from exactropy.exact.value import Value


class Law:
    """A probability distribution of any kind."""

    #: Whether it has masses, rather than a density.
    is_discrete = True

    def numbers(self) -> list[Value]:
        """The values, besides a table's masses, from which it was made."""
        return []
