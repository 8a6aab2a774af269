from fractions import Fraction

import numpy as np
import pytest

from exactropy.exact.shortest_decimals import shortest_decimals

RANDOM = np.random.default_rng(0)
EDGES = np.concatenate([2.0 ** np.arange(-40, 60), 10.0 ** np.arange(-10, 20), [0, 5e-324, 1e300]])


@pytest.mark.parametrize(
    "floats",
    [
        RANDOM.normal(size=5000),
        RANDOM.normal(size=5000).round(3),
        RANDOM.normal(size=5000) * 10.0 ** RANDOM.integers(-9, 18, 5000),
        RANDOM.integers(1, 2**50, 5000) / 2.0 ** RANDOM.integers(0, 12, 5000),
        np.concatenate([EDGES, np.nextafter(EDGES, 0), -np.nextafter(EDGES, np.inf)]),
    ],
    ids=["full", "short", "scaled", "ties", "edges"],
)
def test_each_float_means_what_repr_prints(floats):
    numerators, denominator = shortest_decimals(floats)
    found = [Fraction(numerator, denominator) for numerator in numerators]
    assert found == [Fraction(repr(number)) for number in floats.tolist()]
