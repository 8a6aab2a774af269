import itertools
import math

import pytest

from exactropy import Distribution, LimitExceeded, Value, ln
from exactropy.measures.codes.typical import TypicalSet


@pytest.mark.parametrize("masses", [[0.6, 0.4], [0.5, 0.2, 0.3], [0.2, 0, 0.6, 0.2], [1]])
@pytest.mark.parametrize("nats", [0.013, 0.17, 5])
def test_counting_types_agrees_with_listing_sequences(masses, nats):
    possible = [mass for mass in masses if mass]
    entropy = -sum(mass * math.log(mass) for mass in possible)
    chances = map(math.prod, itertools.product(possible, repeat=6))
    typical = [chance for chance in chances if abs(-math.log(chance) / 6 - entropy) <= nats]
    found = TypicalSet(Distribution(masses), 6, Value(nats))
    assert found.size == len(typical)
    assert float(found.probability) == pytest.approx(sum(typical))


def test_a_sequence_exactly_on_the_boundary_is_typical():
    p = Distribution([0.5, 0.25, 0.25])
    assert TypicalSet(p, 2, ln(2) / 2).size == 9
    assert TypicalSet(p, 2, ln(2) / 2 - Value("1e-60")).size == 4 == TypicalSet(p, 2, Value(0)).size


def test_too_many_types_are_refused():
    with pytest.raises(LimitExceeded):
        TypicalSet(Distribution.from_counts(range(1, 9)), 100, Value(1))
